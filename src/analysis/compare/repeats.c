/* Matches rows in passes, from those that agree in the most columns to those that agree in none. */
#include "analysis/compare/repeats.h"

#include "analysis/figures.h"

#define UNMATCHED SIZE_MAX

/* Rows of one case, with the same build options and seed. */
typedef struct {
  row_list rows; /* the base's, then the other side's */
  size_t base_count;
  size_t *partner;   /* for each row, the position of the row that it meets */
  column_set naming; /* the columns that tell the case's rows apart */
  bool is_sweep;     /* a side has more than one tuning */
} candidates;

static row_list base_rows(const candidates *set) {
  return (row_list){set->rows.items, set->base_count};
}

static row_list other_rows(const candidates *set) {
  return (row_list){set->rows.items + set->base_count, set->rows.count - set->base_count};
}

/* The columns that differ among the rows of one side. A difference between the sides is no matter:
   it is what diff is asked to judge. */
static column_set varying_in_a_side(row_list base, row_list other, column_set among) {
  return varying_columns(base, among) | varying_columns(other, among);
}

/* Matches the rows that are still free and agree in `key`. Several that agree meet in order. */
static void match_on(candidates *set, column_set key) {
  arena pool = {0};
  grouping groups = group_rows(set->rows, key, &pool);
  size_t *first_free = arena_allocate(&pool, groups.count, sizeof *first_free);
  size_t *next_free = arena_allocate(&pool, set->rows.count, sizeof *next_free);
  /* Each group gets a linked list of the other side's free rows. It ends at position 0. */
  for (size_t at = set->rows.count; at-- > 0;) {
    size_t *first = &first_free[groups.group_of[at]];
    if (at >= set->base_count && set->partner[at] == UNMATCHED) {
      next_free[at] = *first;
      *first = at;
    }
  }
  for (size_t at = 0; at < set->base_count; at++) {
    size_t *first = &first_free[groups.group_of[at]];
    bool lacks_key = (key & ONLY(DIGEST)) && !set->rows.items[at]->cells[COLUMN_DIGEST];
    if (*first && set->partner[at] == UNMATCHED && !lacks_key) {
      set->partner[at] = *first;
      set->partner[*first] = at;
      *first = next_free[*first];
    }
  }
  arena_free(&pool);
}

/* The digest finds an unchanged entry even if the device chose other values for its free knobs. */
static void find_partners(candidates *set) {
  static const column_set keys[] = {ONLY(DIGEST) | ONLY(TUNING), ONLY(DIGEST),
                                    ONLY(SUITE) | ONLY(TOLERANCE) | ONLY(CLOCK), ONLY(SUITE), 0};
  for (size_t at = 0; at < set->rows.count; at++)
    set->partner[at] = UNMATCHED;
  for (size_t at = 0; at < CLS_LENGTH(keys); at++)
    match_on(set, keys[at] | (set->is_sweep && !(keys[at] & ONLY(DIGEST)) ? ONLY(TUNING) : 0));
}

/* Whether the sides' sweeps differ by more than some values added or removed: one side has no
   sweep, they share no tuning, or each measured a tuning that the other did not. */
static bool sweeps_differ(const candidates *set) {
  size_t other_count = set->rows.count - set->base_count, matched = 0;
  bool has_own[2] = {false, false};
  for (size_t at = 0; at < set->rows.count; at++) {
    matched += set->partner[at] != UNMATCHED;
    if (set->partner[at] == UNMATCHED && row_has_figures(set->rows.items[at]))
      has_own[at >= set->base_count] = true;
  }
  return set->is_sweep && set->base_count && other_count &&
         (set->base_count == 1 || other_count == 1 || !matched || (has_own[0] && has_own[1]));
}

static void add_match(row_matches *found, const candidates *set, const row *base, const row *other,
                      bool is_by_order, arena *pool) {
  *APPEND(found->items, found->count) =
      (row_match){base, other, row_settings(other ? other : base, set->naming, pool), is_by_order};
}

/* Adds the match of the two sides' fastest rows, unless they have met already. Returns the other
   side's fastest row. */
static const row *add_fastest(row_matches *found, size_t first, const candidates *set,
                              arena *pool) {
  const row *base = fastest_row(base_rows(set)), *other = fastest_row(other_rows(set));
  for (size_t at = first; at < found->count; at++)
    if (found->items[at].other == other &&
        (found->items[at].base == base || !row_has_figures(other)))
      return other;
  const char *rest = row_settings(other, set->naming & ~ONLY(TUNING), pool);
  *APPEND(found->items, found->count) = (row_match){
      base, other, arena_format(pool, "fastest tuning%s%s", rest[0] ? " " : "", rest), false};
  return other;
}

static void match_candidates(row_matches *found, candidates *set, arena *pool) {
  const row **rows = set->rows.items;
  set->is_sweep = varying_in_a_side(base_rows(set), other_rows(set), ONLY(TUNING));
  set->naming |= varying_in_a_side(base_rows(set), other_rows(set), ONLY(TUNING) | ONLY(SUITE));
  set->partner = arena_allocate(pool, set->rows.count, sizeof *set->partner);
  find_partners(set);
  bool compares_fastest = sweeps_differ(set);
  grouping twins = group_rows(base_rows(set), set->naming | ONLY(DIGEST), pool);
  size_t first = found->count;
  for (size_t at = 0; at < set->base_count; at++) {
    const row *other = set->partner[at] == UNMATCHED ? NULL : rows[set->partner[at]];
    bool is_repeat = twins.items[twins.group_of[at]].items[0] != rows[at];
    if (other || !compares_fastest)
      add_match(found, set, rows[at], other, is_repeat && row_has_figures(rows[at]), pool);
  }
  const row *fastest = compares_fastest ? add_fastest(found, first, set, pool) : NULL;
  /* A failure is listed even where faster rows stand for the sweep. */
  for (size_t at = set->base_count; at < set->rows.count; at++)
    if (set->partner[at] == UNMATCHED && rows[at] != fastest &&
        (!compares_fastest || row_has_failed(rows[at])))
      add_match(found, set, NULL, rows[at], false, pool);
}

void match_repeats(row_matches *found, row_list base, row_list other, arena *pool) {
  if (base.count < 2 && other.count < 2) {
    *APPEND(found->items, found->count) = (row_match){
        base.count ? base.items[0] : NULL, other.count ? other.items[0] : NULL, "", false};
    return;
  }
  column_set key = varying_in_a_side(base, other, ONLY(BUILD_OPTIONS) | ONLY(SEED));
  grouping groups = group_rows(rows_joined(base, other, pool), key, pool);
  size_t *base_counts = arena_allocate(pool, groups.count, sizeof *base_counts);
  for (size_t at = 0; at < base.count; at++)
    base_counts[groups.group_of[at]]++;
  for (size_t at = 0; at < groups.count; at++)
    match_candidates(found, &(candidates){groups.items[at], base_counts[at], .naming = key}, pool);
}
