/* Picks the mode that is nearest to each case's fastest on average, and says why in sentences. */
#include "analysis/summary/advice.h"

#include "analysis/compare/pairs.h"
#include "analysis/descriptor.h"
#include "analysis/figures.h"
#include "analysis/frames/choice.h"
#include "analysis/summary/winners.h"
#include "analysis/wording.h"
#include "base/names.h"

#include <math.h>

enum { MOST_EXCEPTIONS = 3 };

/* How one mode did over all cases. */
typedef struct {
  size_t cases, wins; /* a tie counts as a win */
  double loss;        /* the sum of the logarithms of its time over the fastest mode's */
  size_t failures;
  const row *failure, *skip; /* the first of each */
  bool has_run;
} record_of_mode;

/* The mode's row, if it took part in the ranking. */
static const row *ranked_row(const mode_ranking *found, memory_mode mode) {
  const row *own = found->rows[mode];
  return own && rows_agree(own, found->best, ONLY(STATUS)) ? own : NULL;
}

static bool wins(const mode_ranking *found, memory_mode mode) {
  return names_find(found->winners, mode_names[mode]) >= 0;
}

static double slowdown(const mode_ranking *found, memory_mode mode) {
  return row_total(found->rows[mode]).middle / row_total(found->best).middle;
}

/* Unverified cases count only if no case is verified. */
static mode_rankings usable_rankings(row_list rows, arena *pool) {
  mode_rankings all = rank_modes(rows, pool), kept = {.items = all.items};
  bool has_verified = false;
  for (size_t at = 0; at < all.count; at++)
    has_verified |= all.items[at].winner_count && row_is_ok(all.items[at].best);
  for (size_t at = 0; at < all.count; at++)
    if (all.items[at].winner_count && row_is_ok(all.items[at].best) == has_verified)
      kept.items[kept.count++] = all.items[at];
  return kept;
}

static void tally(record_of_mode *records, mode_rankings all, row_list rows) {
  for (const mode_ranking *found = all.items; found < all.items + all.count; found++) {
    for (memory_mode mode = 0; mode < MODE_COUNT; mode++) {
      if (!ranked_row(found, mode))
        continue;
      records[mode].cases++;
      records[mode].wins += wins(found, mode);
      records[mode].loss += log(slowdown(found, mode));
    }
  }
  for (const row **each = rows.items; each < rows.items + rows.count; each++) {
    int mode = names_find(mode_names, row_text(*each, COLUMN_MEMORY));
    if (mode < 0)
      continue;
    if (row_has_failed(*each) && records[mode].failures++ == 0)
      records[mode].failure = *each;
    if (row_status_of(*each) != STATUS_SKIPPED)
      records[mode].has_run = true;
    else if (!records[mode].skip)
      records[mode].skip = *each;
  }
}

static double mean_loss(const record_of_mode *own) {
  return own->loss / (double)own->cases;
}

/* Fewer failures come before any speed, and a mode must have run in most of the cases. */
static bool is_better(const record_of_mode *own, const record_of_mode *best, size_t cases) {
  if (!own->cases || !best->cases)
    return own->cases > 0;
  if (own->failures != best->failures)
    return own->failures < best->failures;
  if ((2 * own->cases > cases) != (2 * best->cases > cases))
    return 2 * own->cases > cases;
  return mean_loss(own) < mean_loss(best);
}

/* Whether no case, and no mean, gives a reason to prefer the other mode. */
static bool is_as_good(const record_of_mode *own, const record_of_mode *other) {
  return own->cases && own->wins >= other->wins && own->failures <= other->failures &&
         mean_loss(own) <= mean_loss(other) + log1p(DEFAULT_THRESHOLD);
}

/* The geometric mean, as `diff --by memory` gives it. */
static interval mean_gain(mode_rankings all, memory_mode mode, arena *pool) {
  row_list copies = {arena_allocate(pool, all.count, sizeof *copies.items), 0};
  row_list own = {arena_allocate(pool, all.count, sizeof *own.items), 0};
  for (const mode_ranking *found = all.items; found < all.items + all.count; found++) {
    if (found->copy && ranked_row(found, mode)) {
      copies.items[copies.count++] = found->copy;
      own.items[own.count++] = found->rows[mode];
    }
  }
  comparison both = {.base = {.rows = copies}, .other = {.rows = own}, .ignored = ONLY(MEMORY)};
  compare(&both, DEFAULT_THRESHOLD, pool);
  return overall_mean(&both, pool).total_speedup;
}

/* Copy works everywhere, so it stays unless some case, or the mean of all, shows that it loses. Of
   modes that are as good, the first in the list is the most widely offered, and keeps the advice
   from changing by chance between runs. */
static memory_mode choose(mode_rankings all, const record_of_mode *records, arena *pool) {
  memory_mode best = MODE_COPY, first = MODE_COPY;
  for (memory_mode mode = 0; mode < MODE_COUNT; mode++)
    best = is_better(&records[mode], &records[best], all.count) ? mode : best;
  bool loses_on_average = mean_gain(all, best, pool).low > 1 + DEFAULT_THRESHOLD;
  if (records[MODE_COPY].wins == all.count && !loses_on_average &&
      records[MODE_COPY].failures <= records[best].failures)
    return MODE_COPY;
  while (first < best && !is_as_good(&records[first], &records[best]))
    first++;
  return first;
}

static const char *give_reason(mode_rankings all, const record_of_mode *records, memory_mode mode,
                               arena *pool) {
  text words = {0};
  if (all.count == 1)
    text_format(&words, "It is %s in the one case",
                !records[mode].wins           ? "the fastest that did not fail"
                : all.items->winner_count > 1 ? "tied for fastest"
                                              : "the fastest");
  else
    text_format(&words, "It is fastest, or tied for fastest, in %zu of %zu cases",
                records[mode].wins, all.count);
  /* If copy is kept, the best of the others shows how much gain the noise could hide. */
  memory_mode shown = mode;
  for (memory_mode each = 0; mode == MODE_COPY && each < MODE_COUNT; each++)
    if (each != MODE_COPY &&
        (shown == MODE_COPY || is_better(&records[each], &records[shown], all.count)))
      shown = each;
  interval gain = mean_gain(all, shown, pool);
  if (!isnan(gain.middle))
    text_format(&words, "%s %s is %sx as fast as copy%s (95%% interval: %s)",
                shown == mode ? ". End to end," : ". The next best,",
                shown == mode ? "it" : arena_format(pool, "%s,", mode_names[shown]),
                FIGURE(gain.middle), all.count > 1 ? " on average" : "",
                interval_words(gain, pool));
  for (memory_mode each = 0, named = 0; mode != MODE_COPY && each < MODE_COUNT; each++)
    if (each != mode && is_as_good(&records[each], &records[mode]))
      text_format(&words, "%s%s", named++ ? ", " : ". As good: ", mode_names[each]);
  if (mode == MODE_COPY && gain.high > 1 + DEFAULT_THRESHOLD)
    text_add(&words, ", so noise could hide a gain. A longer max_time would show it");
  else if (mode == MODE_COPY && isnan(gain.high))
    text_add(&words, ", but there are too few samples to tell the modes apart");
  text_add(&words, ".");
  return keep_text(&words, pool);
}

/* Names the cases in which the mode loses most. NULL if it loses none. */
static const char *list_exceptions(mode_rankings all, memory_mode mode, arena *pool) {
  const mode_ranking *worst[MOST_EXCEPTIONS + 1] = {0};
  row_list cases = {arena_allocate(pool, all.count, sizeof *cases.items), 0};
  size_t count = 0;
  for (const mode_ranking *found = all.items; found < all.items + all.count; found++) {
    cases.items[cases.count++] = found->best;
    if (!ranked_row(found, mode) || wins(found, mode))
      continue;
    size_t place = count < MOST_EXCEPTIONS ? count : MOST_EXCEPTIONS;
    count++;
    for (; place > 0 && slowdown(found, mode) > slowdown(worst[place - 1], mode); place--)
      worst[place] = worst[place - 1];
    worst[place] = found;
  }
  if (!count)
    return NULL;
  const char **names = case_names(cases, 0, RANKED_CASE_SET, pool);
  text words = {0};
  for (size_t at = 0; at < count && at < MOST_EXCEPTIONS; at++)
    text_format(&words, "%s%s is %sx as fast for %s",
                at ? "; " : "Exceptions: ", worst[at]->winners[0],
                FIGURE(slowdown(worst[at], mode)), names[worst[at] - all.items]);
  if (count > MOST_EXCEPTIONS)
    text_format(&words, "; and %zu more", count - MOST_EXCEPTIONS);
  text_add(&words, ".");
  return keep_text(&words, pool);
}

static const char *list_failures(const record_of_mode *records, arena *pool) {
  text words = {0};
  for (const record_of_mode *each = records; each < records + MODE_COUNT; each++)
    if (each->failures)
      text_format(&words, "%s%s failed in %s (%s: %s).",
                  words.length ? " " : "Beware: ", mode_names[each - records],
                  counted(each->failures, "case", pool),
                  row_cells(each->failure, workload_columns(each->failure) | ONLY(SIZE), " ", pool),
                  status_words(row_status_of(each->failure)));
  return words.length ? keep_text(&words, pool) : NULL;
}

static const char *list_skips(const record_of_mode *records, arena *pool) {
  text words = {0};
  for (memory_mode mode = 0; mode < MODE_COUNT; mode++)
    if (records[mode].skip && !records[mode].has_run)
      text_format(&words, "%s%s", words.length ? ", " : "Not available here: ", mode_names[mode]);
  if (!words.length)
    return NULL;
  text_add(&words, ".");
  return keep_text(&words, pool);
}

static const char *list_doubts(mode_rankings all, memory_mode mode, arena *pool) {
  if (row_is_unverified(all.items->best))
    return "No output was verified, so a mode may be fast because it is wrong.";
  size_t warned = 0;
  for (const mode_ranking *found = all.items; found < all.items + all.count; found++)
    warned += row_is_warned(found->best) || (found->copy && row_is_warned(found->copy)) ||
              (found->rows[mode] && row_is_warned(found->rows[mode]));
  return warned ? arena_format(pool, "Figures have a warning in %s.", counted(warned, "case", pool))
                : NULL;
}

mode_advice advise_mode(row_list rows, arena *pool) {
  mode_rankings all = usable_rankings(choose_frames(rows, pool).others, pool);
  if (!all.count)
    return (mode_advice){0};
  record_of_mode records[MODE_COUNT] = {0};
  tally(records, all, rows);
  memory_mode mode = choose(all, records, pool);
  mode_advice found = {
      arena_format(pool, "%s %s.", mode == MODE_COPY ? "Keep" : "Use", mode_names[mode]),
      .reason = give_reason(all, records, mode, pool)};
  const char *remarks[] = {list_exceptions(all, mode, pool), list_failures(records, pool),
                           list_doubts(all, mode, pool), list_skips(records, pool)};
  for (size_t at = 0, count = 0; at < CLS_LENGTH(remarks); at++)
    if (remarks[at])
      found.remarks[count++] = remarks[at];
  return found;
}
