/* Ranks the ways in which a pipeline ran. */
#include "analysis/frames/choice.h"

#include "analysis/compare/lateness.h"
#include "analysis/compare/row_measurement.h"
#include "analysis/figures.h"
#include "analysis/wording.h"

#include <math.h>

bool has_p99(const row *record) {
  return row_number(record, COLUMN_P99_MS) > 0;
}

double tail_latency(const row *record) {
  return row_number(record, has_p99(record) ? COLUMN_P99_MS : COLUMN_MAX_MS);
}

double budget_share(const row *record) {
  return tail_latency(record) * row_number(record, COLUMN_RATE) / 1000;
}

static bool has_total(const row *record) {
  return row_total(record).middle > 0;
}

/* Of two that tie, the one with fewer frames in flight needs less memory. Frames back to back give
   up no more than the threshold for that, since a noisy tie can hide a large gain. */
static bool breaks_tie(const row *candidate, const row *chosen, const row *best) {
  double more = row_number(candidate, COLUMN_IN_FLIGHT) - row_number(chosen, COLUMN_IN_FLIGHT);
  if (row_is_paced(best))
    return more != 0 ? more < 0 : row_total(candidate).middle < row_total(chosen).middle;
  if (row_throughput(candidate) * (1 + DEFAULT_THRESHOLD) < row_throughput(best))
    return false;
  return more != 0 ? more < 0 : row_throughput(candidate) > row_throughput(chosen);
}

/* A mode that gave wrong output with any number in flight is not shipped, if another can be. */
static row_list without_wrong_modes(row_list options, row_list all, arena *pool) {
  grouping modes = group_rows(rows_joined(options, all, pool), ONLY(MEMORY), pool);
  bool *is_wrong = arena_allocate(pool, modes.count, sizeof *is_wrong);
  for (size_t at = 0; at < all.count; at++)
    is_wrong[modes.group_of[options.count + at]] |= row_status_of(all.items[at]) == STATUS_MISMATCH;
  row_list kept = {arena_allocate(pool, options.count, sizeof *kept.items), 0};
  for (size_t at = 0; at < options.count; at++)
    if (!is_wrong[modes.group_of[at]])
      kept.items[kept.count++] = options.items[at];
  return kept.count ? kept : options;
}

static frame_choice choose(row_list rows, arena *pool) {
  frame_choice found = {rows, .naming = ONLY(MEMORY) | ONLY(IN_FLIGHT)};
  row_list options = most_trusted_rows(rows_where(rows, has_total, pool), pool);
  options = without_wrong_modes(options, rows, pool);
  if (!options.count)
    return found;
  if (group_rows(options, found.naming, pool).count < options.count)
    found.naming |= varying_columns(options, ONLY(TUNING));
  measurement *figures = end_to_end_measurements(options, pool);
  bool *is_winner = arena_allocate(pool, options.count, sizeof *is_winner);
  ranking order = rank_on_time(options.items, figures, options.count, is_winner);
  found.chosen = options.items[order.best];
  found.tie_bound = order.tie_bound;
  for (size_t at = 0; at < options.count; at++)
    if (is_winner[at] && breaks_tie(options.items[at], found.chosen, options.items[order.best]))
      found.chosen = options.items[at];
  found.ties.items = options.items;
  for (size_t at = 0; at < options.count; at++)
    if (is_winner[at] && !rows_agree(options.items[at], found.chosen, ONLY(MEMORY)))
      found.ties.items[found.ties.count++] = options.items[at];
  return found;
}

static bool has_frames(row_list rows) {
  for (size_t at = 0; at < rows.count; at++)
    if (row_is_frames(rows.items[at]))
      return true;
  return false;
}

frame_choices choose_frames(row_list rows, arena *pool) {
  if (!has_frames(rows))
    return (frame_choices){.others = rows};
  grouping cases = group_rows(rows, PIPELINE_SET, pool);
  frame_choices found = {arena_allocate(pool, cases.count, sizeof *found.items),
                         .firsts = {arena_allocate(pool, cases.count, sizeof *rows.items), 0},
                         .others = {arena_allocate(pool, rows.count, sizeof *rows.items), 0}};
  for (const row_list *each = cases.items; each < cases.items + cases.count; each++) {
    if (has_frames(*each)) {
      found.items[found.count++] = choose(*each, pool);
      found.firsts.items[found.firsts.count++] = each->items[0];
    } else {
      for (size_t at = 0; at < each->count; at++)
        found.others.items[found.others.count++] = each->items[at];
    }
  }
  return found;
}

const char *option_name(const frame_choice *choice, const row *option, arena *pool) {
  const char *knobs = row_cells(option, choice->naming & ONLY(TUNING), "", pool);
  return arena_format(pool, "%s%s%s with %s in flight", row_text(option, COLUMN_MEMORY),
                      knobs[0] ? " " : "", knobs, row_text(option, COLUMN_IN_FLIGHT));
}

void add_mode_names(text *words, const char *opening, row_list rows, arena *pool) {
  grouping modes = group_rows(rows, ONLY(MEMORY), pool);
  for (size_t at = 0; at < modes.count; at++)
    text_format(words, "%s%s", at ? ", " : opening,
                row_text(modes.items[at].items[0], COLUMN_MEMORY));
}

static void add_modes(text *note, const char *opening, row_list rows, arena *pool) {
  if (rows.count)
    text_separate(note, "; ");
  add_mode_names(note, opening, rows, pool);
}

const char *choice_note(const frame_choice *choice, arena *pool) {
  text note = {0};
  const row *chosen = choice->chosen;
  text_add(&note, chosen ? doubt_word(chosen) : "");
  if (chosen && row_keeps_up(chosen) && choice->ties.count) {
    add_modes(&note, "ties: ", choice->ties, pool);
    text_format(&note, " (%s)", tie_words(choice->tie_bound, pool));
  }
  add_modes(&note, "failed: ", rows_where(choice->rows, row_has_failed, pool), pool);
  if (chosen && row_is_ok(chosen))
    add_modes(&note, "unverified, so left out: ", rows_where(choice->rows, row_is_unverified, pool),
              pool);
  return keep_text(&note, pool);
}
