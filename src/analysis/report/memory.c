/* The report's phases of each memory mode, and the size from which a mode beats copy. */
#include "analysis/report/parts.h"
#include "analysis/summary/advice.h"
#include "analysis/summary/winners.h"

#include <math.h>
#include <string.h>

enum { MOST_SIZES = 10, PITCH = 13, HEADING = 19, PHASES = 5, LETTER_WIDTH = 6 };

/* The columns that are phases, in order, and then the rest of the total. */
static const char *const phase_names[PHASES + 1] = {"fill",     "upload", "kernel",
                                                    "download", "read",   "other"};

/* One case at each of its sizes, from the smallest up. */
typedef struct {
  mode_ranking *steps;
  size_t count;
} sweep;

static size_t mode_count(const mode_ranking *step) {
  size_t count = 0;
  for (memory_mode mode = 0; mode < MODE_COUNT; mode++)
    count += step->rows[mode] != NULL;
  return count;
}

static row_list rows_with_phases(row_list rows, arena *pool) {
  rows = rows_to_rank(rows, pool);
  row_list kept = {rows.items, 0};
  for (size_t at = 0; at < rows.count; at++)
    if (!isnan(row_elements(rows.items[at])))
      kept.items[kept.count++] = rows.items[at];
  return kept;
}

static sweep sweep_of(row_list rows, arena *pool) {
  row_list sizes = rows_by_size(rows, pool);
  /* With the sorted sizes in front, the groups come in that order, each with one extra row first.
   */
  grouping by_size = group_rows(rows_joined(sizes, rows, pool), ONLY(SIZE), pool);
  sweep found = {arena_allocate(pool, sizes.count, sizeof *found.steps), sizes.count};
  for (size_t at = 0; at < sizes.count; at++)
    found.steps[at] =
        rank_case((row_list){by_size.items[at].items + 1, by_size.items[at].count - 1}, pool);
  return found;
}

/* Names the fastest mode at the largest size, in the words of `runner summary`. */
static void add_winner(report *self, const sweep *sizes) {
  for (size_t at = sizes->count; at-- > 0;) {
    const mode_ranking *step = &sizes->steps[at];
    if (mode_count(step) < 2)
      continue;
    markup_format(self->page, "<li>Fastest at %s: <b>%s</b>%s</li>", short_size(step->best).string,
                  winners_words(step, self->pool), doubt_mark(step->best));
    return;
  }
}

static void add_finding(report *self, const sweep *sizes, memory_mode mode) {
  const mode_ranking *since = NULL, *last = NULL;
  size_t wins = 0, measured = 0;
  for (const mode_ranking *step = sizes->steps; step < sizes->steps + sizes->count; step++) {
    if (isnan(step->gains[mode].middle))
      continue;
    bool pays = mode_beats_copy(step, mode);
    wins += pays;
    measured++;
    since = !pays ? NULL : since ? since : step;
    last = step;
  }
  if (!last)
    return;
  markup_format(self->page, "<li class=\"%s\"><b>%s</b>%s ", since ? "pays" : "", mode_names[mode],
                doubt_mark(last->rows[mode]));
  if (since && wins == measured)
    text_add(self->page, measured == 1 ? "pays at this size" : "pays at each size");
  else if (since)
    markup_format(self->page, "pays from %s", short_size(since->best).string);
  else
    text_add(self->page, wins ? "pays only at some sizes" : "shows no clear gain");
  double gain = last->gains[mode].middle;
  markup_format(self->page, " <span>%s×%s at %s</span></li>", READABLE(fmax(gain, 1 / gain)),
                gain < 1 ? " slower" : "", short_size(last->best).string);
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
                  phase_names[at], x, y, width, PITCH - 2, phase_names[at], READABLE(times[at]));
    x += width;
  }
}

static void add_step(const chart *plot, const mode_ranking *step, double y, arena *pool) {
  double longest = 0;
  for (memory_mode mode = 0; mode < MODE_COUNT; mode++)
    if (step->rows[mode])
      longest = fmax(longest, row_total(step->rows[mode]).middle);
  chart_add_text(plot, "figure", plot->left, y + HEADING - 5, short_size(step->best).string);
  y += HEADING;
  for (memory_mode mode = 0; mode < MODE_COUNT; mode++) {
    const row *each = step->rows[mode];
    if (!each)
      continue;
    chart_add_text(plot, "tick end", plot->left - 5, y + 9, mode_names[mode]);
    add_stack(plot, each, longest, y);
    if (doubt_word(each)[0])
      chart_add_text(plot, "note", plot->left + 3, y + 9, doubt_word(each));
    chart_add_text(plot, mode_beats_copy(step, mode) ? "tick end pays" : "tick end",
                   CHART_WIDTH - 1, y + 9,
                   arena_format(pool, "%s%s ms", mode_beats_copy(step, mode) ? "✓ " : "",
                                READABLE(row_total(each).middle)));
    y += PITCH;
  }
}

/* A long sweep is drawn at evenly spread sizes, from its first to its last. */
static const mode_ranking *drawn_step(const sweep *sizes, size_t at) {
  return &sizes
              ->steps[sizes->count <= MOST_SIZES ? at : at * (sizes->count - 1) / (MOST_SIZES - 1)];
}

static void add_stacks(report *self, const sweep *sizes) {
  size_t count = sizes->count < MOST_SIZES ? sizes->count : MOST_SIZES;
  double tops[MOST_SIZES + 1] = {0};
  for (size_t at = 0; at < count; at++)
    tops[at + 1] = tops[at] + HEADING + PITCH * (double)mode_count(drawn_step(sizes, at));
  size_t longest_name = 0;
  for (size_t at = 0; at < count; at++)
    for (memory_mode mode = 0; mode < MODE_COUNT; mode++)
      if (drawn_step(sizes, at)->rows[mode] && strlen(mode_names[mode]) > longest_name)
        longest_name = strlen(mode_names[mode]);
  chart plot = {self->page,
                {.title = "time, % of the slowest mode at that size"},
                .left = fmax(46, 8 + LETTER_WIDTH * (double)longest_name),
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

static void answer(report *self, named_rows device) {
  mode_advice advice = advise_mode(device.rows, self->pool);
  if (!advice.action)
    return;
  text words = {0};
  text_add(&words, advice.reason);
  for (const char *const *remark = advice.remarks; *remark; remark++)
    text_format(&words, "\n%s", *remark);
  add_answer(self, TONE_PLAIN, device.name, advice.action, keep_text(&words, self->pool));
}

/* `all` are one case's rows, with any status. */
static void add_case(report *self, row_list all, column_set named) {
  row_list rows = rows_with_phases(all, self->pool);
  row_list tried = rows_joined(rows, rows_where(all, row_has_failed, self->pool), self->pool);
  if (!rows.count || !varying_columns(tried, ONLY(MEMORY)) ||
      !open_figure(self, row_text(rows.items[0], COLUMN_BENCHMARK),
                   caption(self, rows.items[0], named, 0)))
    return;
  sweep sizes = sweep_of(rows, self->pool);
  text_add(self->page, "<ul class=\"findings\">");
  add_winner(self, &sizes);
  for (memory_mode mode = 0; mode < MODE_COUNT; mode++)
    if (mode != MODE_COPY)
      add_finding(self, &sizes, mode);
  text_add(self->page, "</ul>\n");
  add_stacks(self, &sizes);
  add_caveats(self, tried);
  close_figure(self);
}

void add_memory_modes(report *self) {
  row_list rows = self->frames.others;
  for (size_t at = 0; at < self->devices.count; at++)
    answer(self, self->devices.items[at]);
  column_set key = RANKED_CASE_SET & ~ONLY(SIZE);
  column_set named = (key & ~ONLY(SEED) & ~ONLY(BENCHMARK)) | varying_columns(rows, ONLY(SEED));
  grouping cases = group_rows(rows, key, self->pool);
  for (size_t at = 0; at < cases.count; at++)
    add_case(self, cases.items[at], named);
}
