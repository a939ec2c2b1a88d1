/* Finds copies and conflicts among files, and puts their rows in order. */
#include "analysis/merge.h"

#include "analysis/devices.h"
#include "results/spreadsheet.h"

#include <stdlib.h>
#include <string.h>

/* Two files' rows that agree in these columns and in their tuning are copies or in conflict. */
#define IDENTITY_SET                                                                               \
  (CASE_SET | ONLY(SIDE) | ONLY(DEVICE) | ONLY(DEVICE_VERSION) | PLACE_SET | ONLY(BUILD_OPTIONS) | \
   ONLY(SEED))

/* A row and where it came from. The row is the first member, so entry_of can cast its address. */
typedef struct {
  row record;
  size_t file, line;
  /* The output is sorted by these two. */
  size_t anchor; /* the position of the row, or for a shard that of the first row of all shards */
  size_t turn;   /* its position in its own file, among the rows of its device */
  bool is_copy;
} entry;

typedef struct {
  const entry *first, *later; /* NULL if there is no conflict */
  column which;
} conflict;

static entry *entry_of(const row *record) {
  return (entry *)record;
}

/* COLUMN_COUNT if one row is a copy of the other, perhaps by way of a spreadsheet. A column that
   either file lacks is no difference. */
static column first_difference(const entry *left, const entry *right, const results *files) {
  for (column each = 0; each < COLUMN_COUNT; each++)
    if (files[left->file].has[each] && files[right->file].has[each] &&
        !cells_match_after_spreadsheet(&left->record, &right->record, each))
      return each;
  return COLUMN_COUNT;
}

/* A spreadsheet drops digits, so of two copies the one with more is taken for the original. Digits
   are counted in the figures and the label alone, as other cells may have grown. */
static size_t digit_count(const row *record) {
  size_t count = strlen(row_text(record, COLUMN_LABEL));
  for (column each = 0; each < COLUMN_COUNT; each++)
    if (columns[each].kind != CELL_TEXT)
      count += strcspn(row_text(record, each), "e");
  return count;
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

/* Marks the rows that repeat a row of the first file among them, and returns the first conflict. A
   suite may repeat a case, so the nth row of a later file is compared with the nth of the first. */
static conflict mark_copies(row_list rows, const results *files) {
  conflict found = {0};
  size_t originals = 1;
  while (originals < rows.count &&
         entry_of(rows.items[originals])->file == entry_of(rows.items[0])->file)
    originals++;
  for (size_t at = originals, turn = 0; at < rows.count; at++, turn++) {
    entry *later = entry_of(rows.items[at]);
    turn = later->file == entry_of(rows.items[at - 1])->file ? turn : 0;
    entry *first = entry_of(rows.items[turn < originals ? turn : 0]);
    column which = first_difference(first, later, files);
    later->is_copy = which == COLUMN_COUNT;
    if (later->is_copy && digit_count(&later->record) > digit_count(&first->record))
      first->record = later->record;
    if (!later->is_copy && !found.first)
      found = (conflict){first, later, which};
  }
  return found;
}

static row_list without_copies(row_list rows) {
  row_list kept = {rows.items, 0};
  for (size_t at = 0; at < rows.count; at++)
    if (!entry_of(rows.items[at])->is_copy)
      kept.items[kept.count++] = rows.items[at];
  return kept;
}

/* A spreadsheet saves a label or a driver's version such as 1.10 as 1.1. Rows that differ so are
   copies if all else agrees. Otherwise they are two cases, and no conflict. */
static void mark_rewritten_copies(row_list all, const results *files, arena *pool) {
  row_list keys = {arena_allocate(pool, all.count, sizeof *keys.items), 0};
  const row **sources = arena_allocate(pool, all.count, sizeof *sources);
  for (size_t at = 0; at < all.count; at++) {
    row key = *all.items[at];
    bool has_number = false;
    FOR_EACH_COLUMN (each, ONLY(LABEL) | ONLY(DRIVER) | ONLY(HOST)) {
      const char *number = text_as_number(row_text(&key, each), pool);
      key.cells[each] = number ? number : key.cells[each];
      has_number |= number != NULL;
    }
    if (has_number) {
      sources[keys.count] = all.items[at];
      keys.items[keys.count++] = memcpy(arena_allocate(pool, 1, sizeof key), &key, sizeof key);
    }
  }
  grouping groups = group_rows(keys, IDENTITY_SET | ONLY(TUNING), pool);
  size_t *filled = arena_allocate(pool, groups.count, sizeof *filled);
  for (size_t at = 0; at < keys.count; at++)
    groups.items[groups.group_of[at]].items[filled[groups.group_of[at]]++] = sources[at];
  for (size_t at = 0; at < groups.count; at++)
    mark_copies(groups.items[at], files);
}

/* A case that failed early records no tuning, so grouping by tuning would miss its conflict with a
 * row that worked. */
static bool contradicts(const row *one, const row *another) {
  const row *failed = row_has_figures(one) ? another : one;
  return entry_of(one)->file != entry_of(another)->file &&
         row_has_figures(one) != row_has_figures(another) && !failed->cells[COLUMN_TUNING];
}

static bool check_case(row_list rows, const results *files, arena *pool, failure *error) {
  grouping tunings = group_rows(rows, ONLY(TUNING), pool);
  for (size_t at = 0; at < tunings.count; at++) {
    conflict found = mark_copies(tunings.items[at], files);
    if (found.first)
      return refuse(found.first, found.later, found.which, files, error);
  }
  /* More rows than two are a sweep, of which some may well fail. */
  return rows.count > 2 || !contradicts(rows.items[0], rows.items[1]) ||
         refuse(entry_of(rows.items[0]), entry_of(rows.items[1]), COLUMN_STATUS, files, error);
}

/* One file, as a shard of the rows of one device. Files that share a suite are joined into a set
 * (union-find), which its earliest file leads. */
typedef struct {
  size_t leader; /* an earlier file with a suite in common, or itself */
  size_t anchor, turns;
  bool has_followers;
} shard;

static size_t leader_of(shard *shards, size_t file) {
  while (shards[file].leader != file)
    file = shards[file].leader = shards[shards[file].leader].leader;
  return file;
}

static void join_shards(row_list suite, shard *shards) {
  for (size_t at = 1; at < suite.count; at++) {
    size_t one = leader_of(shards, entry_of(suite.items[0])->file);
    size_t another = leader_of(shards, entry_of(suite.items[at])->file);
    if (one != another) {
      shards[one < another ? another : one].leader = one < another ? one : another;
      shards[one < another ? one : another].has_followers = true;
    }
  }
}

/* A run deals its cases to the shards in turn, so taking a row from each in turn restores the
 * suite's order. */
static void interleave_shards(row_list device, shard *shards, arena *pool) {
  for (size_t at = device.count; at-- > 0;) {
    const entry *each = entry_of(device.items[at]);
    shards[each->file] = (shard){each->file, each->anchor, 0, false};
  }
  grouping suites = group_rows(device, ONLY(SUITE), pool);
  for (size_t at = 0; at < suites.count; at++)
    join_shards(suites.items[at], shards);
  for (size_t at = 0; at < device.count; at++) {
    entry *each = entry_of(device.items[at]);
    const shard *leader = &shards[leader_of(shards, each->file)];
    each->anchor = leader->has_followers ? leader->anchor : each->anchor;
    each->turn = shards[each->file].turns++;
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
  const char *format =
      arena_format(pool, "%d", RESULTS_FORMAT); /* a file may be older, or lack the column */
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
  mark_rewritten_copies(all, files, pool);
  all = without_copies(all);
  grouping cases = group_rows(all, IDENTITY_SET, pool);
  for (size_t at = 0; at < cases.count; at++)
    if (cases.items[at].count > 1 && !check_case(cases.items[at], files, pool, error))
      return false;
  *merged = without_copies(all);
  named_row_lists devices = split_devices(*merged, pool);
  shard *shards = arena_allocate(pool, count, sizeof *shards);
  for (size_t at = 0; at < devices.count; at++)
    interleave_shards(devices.items[at].rows, shards, pool);
  qsort(merged->items, merged->count, sizeof *merged->items, compare_entries);
  return true;
}
