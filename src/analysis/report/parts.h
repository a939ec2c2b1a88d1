/* What the sections of a report share. */
#ifndef ANALYSIS_REPORT_PARTS_H
#define ANALYSIS_REPORT_PARTS_H

#include "analysis/descriptor.h"
#include "analysis/devices.h"
#include "analysis/frames/choice.h"
#include "analysis/markup.h"
#include "analysis/report/chart.h"
#include "analysis/report/input.h"
#include "analysis/trend/findings.h"
#include "analysis/wording.h"

typedef struct {
  const report_input *input;
  /* Copies of the input's rows, whose device cell holds the name that the report uses. */
  row_list rows;
  row_list failed;
  named_row_lists devices;
  bool has_several_suites, shortens_chains;
  frame_choices frames;
  findings trends;
  arena *pool;
  text *page;     /* the body of the section being written */
  size_t figures; /* charts in this section, including those past MOST_FIGURES */
  text *answers;  /* this section's sentences at the top of the page */
  size_t answer_count;
  const char *footnote; /* to its answers; may be NULL */
} report;

/* A section that adds nothing to the page is left out. */
void add_device_summaries(report *self);
void add_histories(report *self);
void add_problems(report *self);
void add_frames(report *self);
void add_stages(report *self);
void add_models(report *self);
void add_memory_modes(report *self);
void add_throughput(report *self);
void add_device_speedups(report *self);
void add_rooflines(report *self);
void add_cache_levels(report *self);
void add_traces(report *self);
void add_results_table(report *self);

/* The most charts in one section. More would make the page slow in a browser. */
enum { MOST_FIGURES = 96 };

/* A question shows its first answers, and folds away the rest, so that the next question stays on
   the screen. */
enum { SHOWN_ANSWERS = 4, MOST_ANSWERS = MOST_FIGURES };

typedef enum { TONE_PLAIN, TONE_GOOD, TONE_DOUBT, TONE_BAD } answer_tone;

/* Adds an answer to the section's question: what it is about (or ""), the finding, which is
   stressed, and the rest of its sentences. */
void add_answer(report *self, answer_tone tone, const char *subject, const char *lead,
                const char *rest);

/* Opens a card, unless the section is full. */
bool open_figure(report *self, const char *title, const char *subtitle);
void close_figure(report *self);

/* Lists, at the foot of a card, those of its rows that failed, are unverified or have a warning. */
void add_caveats(report *self, row_list rows);

/* The cells that name a case, joined for a caption. Leaves out the device if there is only one, and
   a scope, cache or status that is the usual one unless it is in `contrasted`. */
const char *caption(const report *self, const row *record, column_set which, column_set contrasted);

/* The same, without the parameters that are at their default. */
const char *short_caption(const report *self, const row *record, column_set which);

/* The fastest row of each size that is a number, from the smallest size up. */
row_list rows_by_size(row_list rows, arena *pool);

/* A row's value against `x`, with a tooltip that starts with `name`. */
chart_point point_of_row(const row *record, double x, const char *name, arena *pool);

static inline bool probes_op(const row *record, const char *name) {
  return param_is(record, "op", name);
}

/* These sweeps are drawn by add_rooflines and add_cache_levels, so other sections leave them out.
 */
static inline bool has_own_section(const row *record) {
  return cell_is(record, COLUMN_BENCHMARK, "roofline") ||
         cell_is(record, COLUMN_BENCHMARK, "memory-latency");
}

#endif
