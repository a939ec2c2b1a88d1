/* The report's phases of each memory mode, and the size from which a mode beats copy. */
#include "analysis/compare/row_measurement.h"
#include "analysis/report/parts.h"
#include "base/modes.h"
#include "base/names.h"

#include <math.h>
#include <string.h>

enum { MOST_SIZES = 10, PITCH = 13, HEADING = 19, PHASES = 5, SHORT_NAME = 7 };

/* The columns that are phases, in order, and then the rest of the total. */
static const char *const phase_names[PHASES + 1] = {"fill",     "upload", "kernel",
                                                    "download", "read",   "other"};

/* One size of one case. */
typedef struct {
  const row *sample;
  const row *modes[MODE_COUNT];
  size_t count;
} size_step;

typedef struct {
  size_step *steps;
  size_t count;
  bool has[MODE_COUNT];
} sweep;

static int mode_of(const row *record) {
  return names_find(mode_names, row_text(record, COLUMN_MEMORY));
}

static row_list rows_with_phases(const report *self) {
  row_list rows = rows_measured(self->rows, NULL, self->pool), kept = {rows.items, 0};
  for (size_t at = 0; at < rows.count; at++) {
    const row *each = rows.items[at];
    if (mode_of(each) >= 0 && !cell_is(each, COLUMN_SCOPE, "kernel") &&
        row_total(each).middle > 0 && !isnan(row_elements(each)))
      kept.items[kept.count++] = each;
  }
  return kept;
}

static sweep sweep_of(row_list rows, arena *pool) {
  row_list sizes = rows_by_size(rows, pool);
  /* With the sorted sizes in front, the groups are numbered in their order. */
  grouping by_size = group_rows(rows_joined(sizes, rows, pool), ONLY(SIZE), pool);
  sweep found = {arena_allocate(pool, sizes.count, sizeof *found.steps), .count = sizes.count};
  for (size_t at = 0; at < rows.count; at++) {
    size_step *step = &found.steps[by_size.group_of[sizes.count + at]];
    int mode = mode_of(rows.items[at]);
    step->sample = rows.items[at];
    step->count += !step->modes[mode];
    if (row_beats(rows.items[at], step->modes[mode]))
      step->modes[mode] = rows.items[at];
    found.has[mode] = true;
  }
  return found;
}

/* NaN unless the step has both this mode and copy. */
static interval gain_over_copy(const size_step *step, memory_mode mode) {
  if (!step->modes[mode] || !step->modes[MODE_COPY])
    return (interval){NAN, NAN, NAN};
  return rows_speedup(step->modes[MODE_COPY], step->modes[mode], OF_TOTAL);
}

static bool pays(const size_step *step, memory_mode mode) {
  return judge_speedup(gain_over_copy(step, mode), DEFAULT_THRESHOLD) == TREND_FASTER;
}

static void add_finding(report *self, const sweep *sizes, memory_mode mode) {
  const size_step *since = NULL, *last = NULL;
  size_t wins = 0;
  for (const size_step *step = sizes->steps; step < sizes->steps + sizes->count; step++) {
    if (isnan(gain_over_copy(step, mode).middle))
      continue;
    wins += pays(step, mode);
    since = !pays(step, mode) ? NULL : since ? since : step;
    last = step;
  }
  if (!last)
    return;
  markup_format(self->page, "<li class=\"%s\"><b>%s</b> ", since ? "pays" : "", mode_names[mode]);
  if (since)
    markup_format(self->page, "pays from %s", short_size(since->sample).string);
  else
    text_add(self->page, wins ? "pays only at some sizes" : "shows no clear gain");
  markup_format(self->page, " <span>%s× at %s</span></li>",
                FIGURE(gain_over_copy(last, mode).middle), short_size(last->sample).string);
}

/* Medians of phases need not add up to the median of the whole, which is what the bar shows. */
static void add_stack(const chart *plot, const row *record, double longest, double y) {
  double total = row_total(record).middle, times[PHASES + 1] = {0}, sum = 0, x = plot->left;
  size_t phase = 0;
  FOR_EACH_COLUMN (each, columns_with(IS_PHASE))
    sum += times[phase++] = fmax(row_number(record, each), 0);
  times[PHASES] = fmax(total - sum, 0);
  double length = chart_x(plot, 100 * (total / longest)) - plot->left;
  for (size_t at = 0; at <= PHASES; at++) {
    double width = length * (times[at] / fmax(sum, total));
    if (!(width >= 0.05))
      continue;
    markup_format(plot->page,
                  "<rect class=\"phase %s\" x=\"%.1f\" y=\"%.1f\" width=\"%.1f\" height=\"%d\">"
                  "<title>%s %s ms</title></rect>",
                  phase_names[at], x, y, width, PITCH - 2, phase_names[at], FIGURE(times[at]));
    x += width;
  }
}

static void add_step(const chart *plot, const size_step *step, double y, arena *pool) {
  double longest = 0;
  for (memory_mode mode = 0; mode < MODE_COUNT; mode++)
    if (step->modes[mode])
      longest = fmax(longest, row_total(step->modes[mode]).middle);
  chart_add_text(plot, "figure", plot->left, y + HEADING - 5, short_size(step->sample).string);
  y += HEADING;
  for (memory_mode mode = 0; mode < MODE_COUNT; mode++) {
    const row *each = step->modes[mode];
    if (!each)
      continue;
    chart_add_text(plot, "tick end", plot->left - 5, y + 9, mode_names[mode]);
    add_stack(plot, each, longest, y);
    chart_add_text(plot, pays(step, mode) ? "tick end pays" : "tick end", CHART_WIDTH - 1, y + 9,
                   arena_format(pool, "%s%s ms", pays(step, mode) ? "✓ " : "",
                                FIGURE(row_total(each).middle)));
    y += PITCH;
  }
}

/* A long sweep is drawn at evenly spread sizes, from its first to its last. */
static const size_step *drawn_step(const sweep *sizes, size_t at) {
  return &sizes
              ->steps[sizes->count <= MOST_SIZES ? at : at * (sizes->count - 1) / (MOST_SIZES - 1)];
}

static void add_stacks(report *self, const sweep *sizes) {
  size_t count = sizes->count < MOST_SIZES ? sizes->count : MOST_SIZES;
  double tops[MOST_SIZES + 1] = {0};
  for (size_t at = 0; at < count; at++)
    tops[at + 1] = tops[at] + HEADING + PITCH * (double)drawn_step(sizes, at)->count;
  bool has_long_name = false;
  for (memory_mode mode = 0; mode < MODE_COUNT; mode++)
    has_long_name |= sizes->has[mode] && strlen(mode_names[mode]) > SHORT_NAME;
  chart plot = {self->page,
                {.title = "time, % of the slowest mode at that size"},
                .left = has_long_name ? 68 : 46,
                .right = CHART_WIDTH - 72,
                .bottom = tops[count] + 3};
  chart_axis_cover(&plot.x, 100);
  chart_open(&plot, "Phases of an iteration for each memory mode and size");
  for (size_t at = 0; at < count; at++)
    add_step(&plot, drawn_step(sizes, at), tops[at], self->pool);
  chart_close(&plot);
  text_add(self->page, "<ul class=\"legend\">");
  for (size_t at = 0; at <= PHASES; at++)
    markup_format(self->page, "<li><i class=\"phase %s\"></i>%s</li>", phase_names[at],
                  phase_names[at]);
  text_add(self->page, "</ul>\n");
}

void add_memory_modes(report *self) {
  column_set key = (CASE_SET | ONLY(DEVICE)) & ~(ONLY(SIZE) | ONLY(MEMORY));
  grouping cases = group_rows(rows_with_phases(self), key, self->pool);
  for (const row_list *rows = cases.items; rows < cases.items + cases.count; rows++) {
    if (!varying_columns(*rows, ONLY(MEMORY)) ||
        !open_figure(self, row_text(rows->items[0], COLUMN_BENCHMARK),
                     caption(self, rows->items[0], key & ~ONLY(BENCHMARK), 0)))
      continue;
    sweep sizes = sweep_of(*rows, self->pool);
    text_add(self->page, "<ul class=\"findings\">");
    for (memory_mode mode = 0; mode < MODE_COUNT; mode++)
      if (mode != MODE_COPY)
        add_finding(self, &sizes, mode);
    text_add(self->page, "</ul>\n");
    add_stacks(self, &sizes);
    close_figure(self);
  }
}
