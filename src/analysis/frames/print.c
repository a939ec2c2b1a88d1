/* Prints the tables of stages and of frames. */
#include "analysis/frames/print.h"

#include "analysis/compare/lateness.h"
#include "analysis/compare/row_measurement.h"
#include "analysis/descriptor.h"
#include "analysis/figures.h"
#include "analysis/frames/stages.h"
#include "analysis/wording.h"

#include <math.h>

bool print_stages(row_list rows, text_style style, arena *pool) {
  row_list chains = rows_for_stages(rows, pool);
  if (!chains.count)
    return false;
  const char **names = case_names(chains, ONLY(MEMORY), PIPELINE_SET, pool);
  print_table_title(style, "Stages of each chain");
  grid out = {style, .aligned = {.alignment = "llrr"}};
  grid_add_titles(&out, CLS_WORDS("case", "stage", "kernel ms", "share"));
  for (size_t at = 0; at < chains.count; at++) {
    stage_list stages = stages_of(chains.items[at], pool);
    const char *name = arena_format(pool, "%s%s", names[at], doubt_mark(chains.items[at]));
    for (const stage *each = stages.items; each < stages.items + stages.count; each++) {
      grid_add(&out, COLOUR_NONE, each == stages.items ? name : "");
      grid_add(&out, COLOUR_NONE, each->name);
      grid_add(&out, COLOUR_NONE, FIGURE(each->ms));
      grid_add(&out, COLOUR_NONE, percent_words(each->ms / stages.sum, pool));
    }
  }
  grid_print(&out);
  return true;
}

static void add_paced_figures(grid *out, const row *chosen, arena *pool) {
  grid_add(out, COLOUR_NONE, FIGURE(row_total(chosen).middle));
  grid_add(out, COLOUR_NONE,
           arena_format(pool, has_p99(chosen) ? "%s" : "max %s", FIGURE(tail_latency(chosen))));
  grid_add(out, COLOUR_NONE, percent_words(budget_share(chosen), pool));
  grid_add(out, row_keeps_up(chosen) ? COLOUR_NONE : COLOUR_RED,
           percent_words(row_number(chosen, COLUMN_LATE), pool));
}

static void add_unpaced_figures(grid *out, const row *chosen, arena *pool) {
  interval rate = row_measurement(chosen, OF_THROUGHPUT, NULL).estimate;
  grid_add(out, COLOUR_NONE, FIGURE(rate.middle));
  grid_add(out, COLOUR_NONE, interval_words(rate, pool));
  grid_add(out, COLOUR_NONE, FIGURE(row_total(chosen).middle));
  grid_add(out, COLOUR_NONE, has_p99(chosen) ? FIGURE(tail_latency(chosen)) : "");
}

enum { FIGURE_COUNT = 4 };

typedef struct {
  bool is_paced;
  const char *title, *figure_titles[FIGURE_COUNT + 1];
  void (*add_figures)(grid *out, const row *chosen, arena *pool);
  const char *footnote;
} frame_table;

static const frame_table tables[] = {
    {false,
     "Frames back to back",
     {"frames/s", "95% interval", "median ms", "p99 ms"},
     add_unpaced_figures,
     NULL},
    {true,
     "Paced frames",
     {"median ms", "p99 ms", "of budget", "late"},
     add_paced_figures,
     "Times run from when a frame is due until its output is read. The budget is the time between "
     "two frames."},
};

static void add_choice(grid *out, const frame_table *kind, const frame_choice *choice,
                       arena *pool) {
  const row *chosen = choice->chosen;
  if (!chosen) {
    bool has_failed = rows_where(choice->rows, row_has_failed, pool).count > 0;
    grid_add(out, COLOUR_RED, has_failed ? "none passed" : "none ran");
    for (int at = 0; at < FIGURE_COUNT + 1; at++)
      grid_add(out, COLOUR_NONE, "");
  } else {
    grid_add(out, row_keeps_up(chosen) ? COLOUR_GREEN : COLOUR_RED,
             arena_format(pool, "%s%s", row_keeps_up(chosen) ? "" : "none keeps up; nearest: ",
                          option_name(choice, chosen, pool)));
    kind->add_figures(out, chosen, pool);
    grid_add(out, COLOUR_NONE, FIGURE(row_number(chosen, COLUMN_HOST_CPU_MS)));
  }
  grid_add(out, COLOUR_YELLOW, choice_note(choice, pool));
}

static void print_table(const frame_table *kind, frame_choices choices, const char **names,
                        text_style style, arena *pool) {
  grid out = {style, .aligned = {.alignment = "llrrrrrl"}};
  size_t lines = 0;
  for (size_t at = 0; at < choices.count; at++) {
    if (row_is_paced(choices.firsts.items[at]) != kind->is_paced)
      continue;
    if (lines++ == 0) {
      print_table_title(style, kind->title);
      grid_add_titles(&out, CLS_WORDS("case", "ship"));
      grid_add_titles(&out, kind->figure_titles);
      grid_add_titles(&out, CLS_WORDS("host CPU ms", ""));
    }
    grid_add(&out, COLOUR_NONE, names[at]);
    add_choice(&out, kind, &choices.items[at], pool);
  }
  if (lines)
    grid_print(&out);
  if (lines && kind->footnote)
    print_paragraph(style, COLOUR_NONE, kind->footnote);
}

bool print_frame_choices(frame_choices choices, text_style style, arena *pool) {
  const char **names = case_names(choices.firsts, ONLY(RATE), PIPELINE_SET, pool);
  for (size_t at = 0; at < CLS_LENGTH(tables); at++)
    print_table(&tables[at], choices, names, style, pool);
  return choices.count > 0;
}
