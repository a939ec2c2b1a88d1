/* What the sections of a report share. */
#ifndef ANALYSIS_REPORT_PARTS_H
#define ANALYSIS_REPORT_PARTS_H

#include "analysis/descriptor.h"
#include "analysis/devices.h"
#include "analysis/markup.h"
#include "analysis/report/chart.h"
#include "analysis/report/input.h"
#include "analysis/trend/findings.h"

typedef struct {
  const report_input *input;
  /* Copies of the input's rows, whose device cell holds the name that the report uses. */
  row_list rows;
  named_row_lists devices;
  findings trends;
  arena *pool;
  text *page;     /* the body of the section being written */
  size_t figures; /* charts in this section, including those past MOST_FIGURES */
} report;

/* A section that adds nothing to the page is left out. */
void add_device_summaries(report *self);
void add_histories(report *self);
void add_problems(report *self);
void add_memory_modes(report *self);
void add_throughput(report *self);
void add_device_speedups(report *self);
void add_rooflines(report *self);
void add_cache_levels(report *self);
void add_traces(report *self);
void add_results_table(report *self);

/* The most charts in one section. More would make the page slow in a browser. */
enum { MOST_FIGURES = 96 };

/* Opens a card, unless the section is full. */
bool open_figure(report *self, const char *title, const char *subtitle);
void close_figure(report *self);

/* The cells that name a case, joined for a caption. Leaves out the device if there is only one, and
   a scope, cache or status that is the usual one unless it is in `contrasted`. */
const char *caption(const report *self, const row *record, column_set which, column_set contrasted);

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
