/* Pairs the rows of two sides, and gives each pair its verdict. */
#include "analysis/compare/pairs.h"

#include "analysis/compare/repeats.h"
#include "analysis/compare/speed.h"
#include "analysis/figures.h"
#include "analysis/wording.h"
#include "results/spreadsheet.h"

#include <math.h>
#include <stdlib.h>

const char *const verdict_names[VERDICT_COUNT] = {
    "same", "unclear", "faster", "slower", "broken", "missing", "failing", "fixed", "new"};

static const interval unknown = {NAN, NAN, NAN};

bool verdict_is_regression(verdict outcome) {
  return outcome == VERDICT_SLOWER || outcome == VERDICT_BROKEN || outcome == VERDICT_MISSING;
}

colour verdict_colour(verdict outcome) {
  if (outcome == VERDICT_FASTER || outcome == VERDICT_FIXED)
    return COLOUR_GREEN;
  return verdict_is_regression(outcome)                             ? COLOUR_RED
         : outcome == VERDICT_UNCLEAR || outcome == VERDICT_FAILING ? COLOUR_YELLOW
                                                                    : COLOUR_NONE;
}

static void add_note(pair *match, const char *note, arena *pool) {
  match->note = match->note[0] ? arena_format(pool, "%s; %s", match->note, note) : note;
}

static void note_status(pair *match, const char *prefix, const row *record, arena *pool) {
  const char *reason = row_has_figures(record) ? "" : row_text(record, COLUMN_REASON);
  add_note(match,
           arena_format(pool, "%s%s%s%s", prefix, row_text(record, COLUMN_STATUS),
                        reason[0] ? ": " : "", reason),
           pool);
}

/* The verdict for two rows whose speeds cannot be compared. */
static verdict verdict_of_statuses(const row *base, const row *other) {
  if (row_is_ok(other))
    return VERDICT_FIXED;
  if (row_has_figures(base))
    return VERDICT_BROKEN;
  if (row_is_unverified(other)) /* it runs now, but nothing shows that it is right */
    return VERDICT_UNCLEAR;
  if (row_has_failed(other))
    return row_has_failed(base) ? VERDICT_FAILING : VERDICT_BROKEN;
  return VERDICT_SAME;
}

static void judge_pair(pair *match, double threshold, arena *pool) {
  const row *base = match->base, *other = match->other;
  bool has_one_status = rows_agree(base, other, ONLY(STATUS));
  if (!row_is_ok(other))
    note_status(match, "", other, pool);
  if (!has_one_status && !row_is_ok(base))
    note_status(match, "was ", base, pool);
  if (!has_one_status || !row_has_figures(base)) {
    match->outcome = verdict_of_statuses(base, other);
    return;
  }
  speed_change found = judge_speed(base, other, threshold, pool);
  match->speedup = found.speedup;
  match->total_speedup = found.total_speedup;
  match->outcome = (verdict)found.outcome;
  if (found.note[0])
    add_note(match, found.note, pool);
}

/* A row to print for a missing case. With --by memory, for example, it is a copy of the base's row
 * with the other side's mode, since that is the case which is missing. */
static const row *missing_row(const comparison *both, const row *base, arena *pool) {
  if (!(both->ignored & CASE_SET) || !both->other.rows.count)
    return base;
  row *copy = arena_allocate(pool, 1, sizeof *copy);
  *copy = *base;
  FOR_EACH_COLUMN (each, both->ignored & CASE_SET)
    copy->cells[each] = both->other.rows.items[0]->cells[each];
  return copy;
}

static bool ran(const row *record) {
  return record && row_status_of(record) != STATUS_SKIPPED;
}

static pair judge_match(const comparison *both, row_match rows, double threshold, arena *pool) {
  pair match = {rows.base, rows.other,      rows.other, unknown,
                unknown,   VERDICT_MISSING, "",         rows.settings};
  if (rows.base && rows.other) {
    judge_pair(&match, threshold, pool);
    return match;
  }
  const row *only = rows.base ? rows.base : rows.other;
  if (rows.base)
    match.shown = missing_row(both, only, pool);
  else
    match.outcome = row_has_failed(only) ? VERDICT_BROKEN : VERDICT_NEW;
  if (!row_is_ok(only))
    note_status(&match, rows.base ? "was " : row_has_failed(only) ? "new, " : "", only, pool);
  return match;
}

static void count_pair(comparison *both, const pair *match) {
  bool has_run = ran(match->base) || ran(match->other);
  both->verdicts[match->outcome]++;
  both->matched += match->base && match->other && has_run;
  both->skipped += !has_run;
  if (!isnan(match->speedup.middle) || !isnan(match->total_speedup.middle))
    both->single_round += !(row_number(match->base, COLUMN_ROUNDS) > 1 &&
                            row_number(match->other, COLUMN_ROUNDS) > 1);
}

/* A spreadsheet saves the label 1.10 as 1.1, which makes one case missing and another new. They are
   not matched, since the two labels could be two versions, but the note names the likely cause. */
static void note_rewritten_labels(comparison *both, arena *pool) {
  row_list rows = {arena_allocate(pool, both->count, sizeof *rows.items), 0};
  pair **owners = arena_allocate(pool, both->count, sizeof *owners);
  for (pair *match = both->pairs; match < both->pairs + both->count; match++) {
    const char *number = match->base && match->other
                             ? NULL
                             : text_as_number(row_text(match->shown, COLUMN_LABEL), pool);
    if (!number)
      continue;
    row *copy = arena_allocate(pool, 1, sizeof *copy);
    *copy = *match->shown;
    copy->cells[COLUMN_LABEL] = number;
    owners[rows.count] = match;
    rows.items[rows.count++] = copy;
  }
  grouping cases = group_rows(rows, CASE_SET, pool);
  const row **added = arena_allocate(pool, cases.count, sizeof *added);
  for (size_t at = 0; at < rows.count; at++)
    if (owners[at]->other)
      added[cases.group_of[at]] = owners[at]->other;
  for (size_t at = 0; at < rows.count; at++) {
    const row *twin = added[cases.group_of[at]];
    if (owners[at]->base && twin && !rows_agree(owners[at]->shown, twin, ONLY(LABEL)))
      add_note(
          owners[at],
          arena_format(pool,
                       "a spreadsheet may have rewritten the label, which is '%s' on the other "
                       "side; import that column as text",
                       row_text(twin, COLUMN_LABEL)),
          pool);
  }
}

void compare(comparison *both, double threshold, arena *pool) {
  row_list base = both->base.rows;
  grouping cases =
      group_rows(rows_joined(base, both->other.rows, pool), CASE_SET & ~both->ignored, pool);
  size_t *from_base = arena_allocate(pool, cases.count, sizeof *from_base);
  for (size_t at = 0; at < base.count; at++)
    from_base[cases.group_of[at]]++;
  row_matches matches = {0};
  for (size_t at = 0; at < cases.count; at++) {
    row_list rows = cases.items[at];
    match_repeats(&matches, (row_list){rows.items, from_base[at]},
                  (row_list){rows.items + from_base[at], rows.count - from_base[at]}, pool);
  }
  both->threshold = threshold;
  both->count = matches.count;
  both->pairs = arena_allocate(pool, matches.count, sizeof *both->pairs);
  for (size_t at = 0; at < matches.count; at++) {
    both->pairs[at] = judge_match(both, matches.items[at], threshold, pool);
    count_pair(both, &both->pairs[at]);
    if (matches.items[at].is_by_order && !both->repeat)
      both->repeat = matches.items[at].base;
  }
  free(matches.items);
  if (both->verdicts[VERDICT_MISSING])
    note_rewritten_labels(both, pool);
}

const char *verdict_counts(const comparison *both, arena *pool) {
  text counts = {0};
  for (verdict each = 0; each < VERDICT_COUNT; each++)
    if (both->verdicts[each])
      text_format(&counts, "%s%zu %s", counts.length ? ", " : "", both->verdicts[each],
                  verdict_names[each]);
  return keep_text(&counts, pool);
}
