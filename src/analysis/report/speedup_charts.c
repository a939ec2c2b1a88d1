/* Draws speed-ups as bars to either side of 1. */
#include "analysis/report/speedup_charts.h"

#include <math.h>
#include <stdlib.h>

enum { MOST_MEANS = 40, MOST_CASES = 16 };

/* The series' colours. */
enum { FASTER = 0, SLOWER = 1, UNDECIDED = 7 };

static const chart_axis speedup_axis = {"times as fast", .is_log = true};

static bool has_speedup(const pair *match) {
  return !isnan(match->speedup.middle) || !isnan(match->total_speedup.middle);
}

const char *comparison_doubts(const comparison *both) {
  bool has_warning = false;
  for (const pair *match = both->pairs; match < both->pairs + both->count; match++) {
    if (has_speedup(match) && row_is_unverified(match->other))
      return "some are unverified";
    has_warning |=
        has_speedup(match) && (row_is_warned(match->base) || row_is_warned(match->other));
  }
  return has_warning ? "some have a warning" : "";
}

/* A ratio below 1 is hard to read, so it is turned over. */
static chart_bar speedup_bar(const char *label, interval speedup, arena *pool) {
  trend found = judge_speedup(speedup, DEFAULT_THRESHOLD);
  const char *figure =
      found == TREND_SAME
          ? "the same"
          : arena_format(pool, "%s× %s%s", READABLE(fmax(speedup.middle, 1 / speedup.middle)),
                         speedup.middle < 1 ? "slower" : "faster",
                         found == TREND_UNCLEAR ? ", unclear" : "");
  return (chart_bar){label, figure, speedup,
                     .series = found == TREND_FASTER   ? FASTER
                               : found == TREND_SLOWER ? SLOWER
                                                       : UNDECIDED};
}

static bool open_comparison(report *self, const comparison *both, const char *title) {
  const char *doubts = comparison_doubts(both);
  return open_figure(self, arena_format(self->pool, "%s: %s", title, both->other.name),
                     arena_format(self->pool, "against %s%s%s", both->base.name,
                                  doubts[0] ? " · of the cases, " : "", doubts));
}

void add_mean_speedups(report *self, const comparison *both, const char *title, bool is_total) {
  size_t count = 0, drawn = 0;
  const mean_speedup *means = mean_speedups(both, &count, self->pool);
  chart_bar bars[MOST_MEANS];
  for (size_t at = 0; at < count && drawn < MOST_MEANS; at++) {
    const mean_speedup *each = &means[(at + count - 1) % count]; /* the overall one leads */
    interval speedup = is_total ? each->total_speedup : each->speedup;
    if (!isnan(speedup.middle))
      bars[drawn++] = speedup_bar(arena_format(self->pool, "%s (%s)",
                                               each->benchmark ? each->benchmark : "Overall",
                                               counted(each->count, "case", self->pool)),
                                  speedup, self->pool);
  }
  if (!drawn || !open_comparison(self, both, title))
    return;
  chart_add_bars(self->page, speedup_axis, bars, drawn);
  close_figure(self);
}

/* The figure that decided the verdict: the better one for a faster case, and else the worse. */
static interval deciding_speedup(const pair *match) {
  interval value = match->speedup, total = match->total_speedup;
  if (isnan(value.middle) || isnan(total.middle))
    return isnan(value.middle) ? total : value;
  trend by_value = judge_speedup(value, DEFAULT_THRESHOLD),
        by_total = judge_speedup(total, DEFAULT_THRESHOLD);
  return by_value >= by_total ? value : total;
}

/* Slower cases, then faster, unclear and the same; and within each, the largest change first. */
static int by_interest(const void *left, const void *right) {
  const pair *a = *(const pair *const *)left, *b = *(const pair *const *)right;
  if (a->outcome != b->outcome)
    return a->outcome > b->outcome ? -1 : 1;
  double first = fabs(log(deciding_speedup(a).middle)),
         second = fabs(log(deciding_speedup(b).middle));
  return (first < second) - (first > second);
}

/* Lists the regressions that no bar shows: broken and missing cases, and frames that turned late.
 */
static void list_regressions(report *self, const comparison *both, column_set naming) {
  size_t count = 0;
  text_add(self->page, "<ul class=\"findings\">");
  for (const pair *match = both->pairs; match < both->pairs + both->count; match++)
    if (verdict_is_regression(match->outcome) &&
        (!has_speedup(match) || row_is_paced(match->shown)) && count++ < MOST_CASES)
      markup_format(self->page, "<li><b class=\"costs\">%s</b> %s <small>%s</small></li>",
                    verdict_names[match->outcome], short_caption(self, match->shown, naming),
                    match->note);
  if (count > MOST_CASES)
    markup_format(self->page, "<li>and %zu more</li>", count - MOST_CASES);
  text_add(self->page, "</ul>\n");
}

void add_case_changes(report *self, const comparison *both) {
  if (!open_comparison(self, both, "Case by case"))
    return;
  column_set naming = ONLY(BENCHMARK) | ONLY(SIZE) | varying_columns(both->base.rows, CASE_SET);
  list_regressions(self, both, naming);
  const pair **sorted = arena_allocate(self->pool, both->count, sizeof *sorted);
  size_t count = 0, drawn = 0;
  for (const pair *match = both->pairs; match < both->pairs + both->count; match++)
    if (has_speedup(match))
      sorted[count++] = match;
  qsort(sorted, count, sizeof *sorted, by_interest);
  chart_bar bars[MOST_CASES];
  for (; drawn < count && drawn < MOST_CASES; drawn++) {
    const pair *match = sorted[drawn];
    bars[drawn] =
        speedup_bar(short_caption(self, match->shown, naming), deciding_speedup(match), self->pool);
    bars[drawn].mark = doubt_word(doubt_word(match->other)[0] ? match->other : match->base);
  }
  if (drawn)
    chart_add_bars(self->page, speedup_axis, bars, drawn);
  if (count > drawn)
    markup_format(self->page, "<p class=\"more\">For the other %zu, use runner diff.</p>\n",
                  count - drawn);
  close_figure(self);
}
