/* Finds copies and conflicts among files, and puts their rows in order. */
#include "analysis/merge.h"

#include "analysis/devices.h"

#include <stdlib.h>

/* Rows that agree in these, and in their tuning, claim to be the same measurement. */
#define IDENTITY_SET (CASE_SET | ONLY(DEVICE) | PLACE_SET | ONLY(BUILD_OPTIONS) | ONLY(SEED))

/* Starts with its row, so a pointer to the one is a pointer to the other. */
typedef struct {
  row record;
  size_t file, line;
  size_t anchor, turn; /* the order: where its set of shards starts, then its place in its shard */
  bool is_copy;
} entry;

static entry *entry_of(const row *record) {
  return (entry *)record;
}

static column first_difference(const row *left, const row *right) {
  column each = 0;
  while (each < COLUMN_COUNT &&
         (rows_agree(left, right, COLUMN_BIT(each)) ||
          (columns[each].kind != CELL_TEXT && row_number(left, each) == row_number(right, each))))
    each++;
  return each;
}

static bool refuse(const entry *first, const entry *later, column which, const results *files,
                   failure *error) {
  return fail(error,
              "%s:%zu conflicts with %s:%zu: the same case of %s on the same device has %s "
              "'%.60s' and '%.60s'\nTo compare two runs use diff; to keep both, label them",
              files[later->file].path, later->line, files[first->file].path, first->line,
              row_text(&first->record, COLUMN_BENCHMARK), columns[which].name,
              row_text(&later->record, which), row_text(&first->record, which));
}

/* A suite may repeat a case, so the nth in a later file is held against the nth in the first. */
static bool mark_copies(row_list claims, const results *files, failure *error) {
  size_t originals = 1;
  while (originals < claims.count &&
         entry_of(claims.items[originals])->file == entry_of(claims.items[0])->file)
    originals++;
  for (size_t at = originals, turn = 0; at < claims.count; at++, turn++) {
    entry *later = entry_of(claims.items[at]);
    turn = later->file == entry_of(claims.items[at - 1])->file ? turn : 0;
    const entry *first = entry_of(claims.items[turn < originals ? turn : 0]);
    column which = first_difference(&first->record, &later->record);
    if (which < COLUMN_COUNT)
      return refuse(first, later, which, files, error);
    later->is_copy = true;
  }
  return true;
}

/* A case that failed early has no tuning to agree in, and yet contradicts a run that worked. */
static bool contradicts(const row *one, const row *another) {
  const row *failed = row_is_ok(one) ? another : one;
  return entry_of(one)->file != entry_of(another)->file && row_is_ok(one) != row_is_ok(another) &&
         !failed->cells[COLUMN_TUNING];
}

static bool check_case(row_list rows, const results *files, arena *pool, failure *error) {
  grouping tunings = group_rows(rows, ONLY(TUNING), pool);
  for (size_t at = 0; at < tunings.count; at++)
    if (!mark_copies(tunings.items[at], files, error))
      return false;
  /* More rows than two are a sweep, of which some may well fail. */
  return rows.count > 2 || !contradicts(rows.items[0], rows.items[1]) ||
         refuse(entry_of(rows.items[0]), entry_of(rows.items[1]), COLUMN_STATUS, files, error);
}

/* One file's part in the rows of one device. */
typedef struct {
  size_t leader; /* an earlier file with a suite in common, or itself */
  size_t anchor, turns;
  bool has_followers;
} share;

static size_t leader_of(share *shares, size_t file) {
  while (shares[file].leader != file)
    file = shares[file].leader = shares[shares[file].leader].leader;
  return file;
}

static void join_shards(row_list suite, share *shares) {
  for (size_t at = 1; at < suite.count; at++) {
    size_t one = leader_of(shares, entry_of(suite.items[0])->file);
    size_t another = leader_of(shares, entry_of(suite.items[at])->file);
    if (one != another) {
      shares[one < another ? another : one].leader = one < another ? one : another;
      shares[one < another ? one : another].has_followers = true;
    }
  }
}

/* Cases are dealt to shards in turn, so taking a row from each in turn undoes it. */
static void interleave_shards(row_list device, share *shares, arena *pool) {
  for (size_t at = device.count; at-- > 0;) {
    const entry *each = entry_of(device.items[at]);
    shares[each->file] = (share){each->file, each->anchor, 0, false};
  }
  grouping suites = group_rows(device, ONLY(SUITE), pool);
  for (size_t at = 0; at < suites.count; at++)
    join_shards(suites.items[at], shares);
  for (size_t at = 0; at < device.count; at++) {
    entry *each = entry_of(device.items[at]);
    const share *leader = &shares[leader_of(shares, each->file)];
    each->anchor = leader->has_followers ? leader->anchor : each->anchor;
    each->turn = shares[each->file].turns++;
  }
}

static int compare_entries(const void *left, const void *right) {
  const entry *a = entry_of(*(const row *const *)left), *b = entry_of(*(const row *const *)right);
  if (a->anchor != b->anchor)
    return a->anchor < b->anchor ? -1 : 1;
  return a->turn != b->turn ? (a->turn < b->turn ? -1 : 1) : (a > b) - (a < b);
}

static row_list list_entries(const results *files, size_t count, arena *pool) {
  row_list all = rows_of_files(files, count, pool);
  entry *entries = arena_allocate(pool, all.count, sizeof *entries);
  const char *format = arena_format(pool, "%d", RESULTS_FORMAT); /* the column may have been cut */
  for (size_t file = 0, next = 0; file < count; file++) {
    for (size_t at = 0; at < files[file].count; at++, next++) {
      entries[next] = (entry){files[file].rows[at], file, files[file].lines[at], .anchor = next};
      entries[next].record.cells[COLUMN_FORMAT] = format;
      all.items[next] = &entries[next].record;
    }
  }
  return all;
}

bool merge_results(row_list *merged, const results *files, size_t count, arena *pool,
                   failure *error) {
  row_list all = list_entries(files, count, pool);
  grouping claims = group_rows(all, IDENTITY_SET, pool);
  for (size_t at = 0; at < claims.count; at++)
    if (claims.items[at].count > 1 && !check_case(claims.items[at], files, pool, error))
      return false;
  *merged = (row_list){all.items, 0};
  for (size_t at = 0; at < all.count; at++)
    if (!entry_of(all.items[at])->is_copy)
      merged->items[merged->count++] = all.items[at];
  named_row_lists devices = split_devices(*merged, pool);
  share *shares = arena_allocate(pool, count, sizeof *shares);
  for (size_t at = 0; at < devices.count; at++)
    interleave_shards(devices.items[at].rows, shares, pool);
  qsort(merged->items, merged->count, sizeof *merged->items, compare_entries);
  return true;
}
