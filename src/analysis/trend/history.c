/* Finds devices, series and runs from the rows themselves, since a file may hold a part of a run
   (a shard), or many runs (files joined with cat). */
#include "analysis/trend/history.h"

#include "analysis/devices.h"
#include "results/timestamp.h"

#include <stdlib.h>

/* Rows that are further apart than this many seconds belong to different runs. */
enum { LONGEST_PAUSE = 6 * 3600 };

static int64_t pause_before(row_list rows, size_t at) {
  return dated_of(rows.items[at])->time - dated_of(rows.items[at - 1])->time;
}

static bool starts_file(row_list rows, size_t at) {
  return dated_of(rows.items[at])->file != dated_of(rows.items[at - 1])->file;
}

/* Rows of one second keep the order in which they were read. */
static int compare_times(const void *left, const void *right) {
  const dated_row *a = dated_of(*(const row *const *)left),
                  *b = dated_of(*(const row *const *)right);
  return a->time != b->time ? (a->time < b->time ? -1 : 1) : (a > b) - (a < b);
}

static bool date_rows(row_list *all, const results *files, size_t count, arena *pool,
                      failure *error) {
  *all = rows_of_files(files, count, pool);
  dated_row *dated = arena_allocate(pool, all->count, sizeof *dated);
  for (size_t file = 0, next = 0; file < count; file++) {
    for (size_t at = 0; at < files[file].count; at++, next++) {
      dated[next] = (dated_row){files[file].rows[at], .file = file};
      all->items[next] = &dated[next].record;
      const char *stamp = row_text(all->items[next], COLUMN_TIMESTAMP);
      if (!timestamp_parse(stamp, &dated[next].time))
        return fail(error,
                    "%s:%zu: runs are ordered by their timestamps, but '%.40s' is not a time such "
                    "as 2027-01-31T02:00:00Z",
                    files[file].path, files[file].lines[at], stamp);
    }
  }
  qsort(all->items, all->count, sizeof *all->items, compare_times);
  return true;
}

/* The columns in which one run of one file gave a case several values, as a sweep does. */
static column_set swept_columns(row_list one_case, column_set among) {
  column_set swept = 0;
  for (size_t at = 1; at < one_case.count; at++)
    if (!starts_file(one_case, at) && pause_before(one_case, at) <= LONGEST_PAUSE)
      swept |= varying_columns((row_list){one_case.items + at - 1, 2}, among);
  return swept;
}

/* Whether a case keeps running under several values of the column, as on two phones of one model.
   A machine that was renamed, or a container with a new name each night, does not come back. */
static bool values_coexist(row_list one_case, column which, arena *pool) {
  size_t switches = 0;
  bool has_quick_switch = false;
  for (size_t at = 1; at < one_case.count; at++) {
    if (!rows_agree(one_case.items[at - 1], one_case.items[at], COLUMN_BIT(which))) {
      switches++;
      has_quick_switch |= pause_before(one_case, at) <= LONGEST_PAUSE;
    }
  }
  return has_quick_switch && (swept_columns(one_case, COLUMN_BIT(which)) ||
                              switches >= group_rows(one_case, COLUMN_BIT(which), pool).count);
}

/* The columns that tell devices of one name apart. The driver is never one of them. */
static column_set separating_places(row_list rows, arena *pool) {
  column_set varying = varying_columns(rows, ONLY(HOST) | ONLY(PLATFORM)), found = 0;
  grouping cases = group_rows(varying ? rows : (row_list){0}, CASE_SET, pool);
  for (size_t at = 0; at < cases.count; at++)
    FOR_EACH_COLUMN (each, varying & ~found)
      found |= values_coexist(cases.items[at], each, pool) ? COLUMN_BIT(each) : 0;
  return found;
}

/* A row that is in two files, such as a shard and the merged file, counts once. */
static row_list without_copies(row_list rows) {
  size_t kept = 1;
  for (size_t at = 1; at < rows.count; at++) {
    if (dated_of(rows.items[at])->time != dated_of(rows.items[kept - 1])->time)
      rows.items[kept++] = rows.items[at];
    else if (row_has_failed(rows.items[at]))
      rows.items[kept - 1] = rows.items[at];
  }
  return (row_list){rows.items, kept};
}

/* A row of some series, among all the rows of its device. */
typedef struct {
  dated_row *dated;
  size_t series;
} event;

static int compare_events(const void *left, const void *right) {
  const row *a = &((const event *)left)->dated->record, *b = &((const event *)right)->dated->record;
  return compare_times(&a, &b);
}

/* The position in (after, last] that follows the longest pause. */
static size_t likeliest_start(row_list rows, size_t after, size_t last) {
  size_t best = last;
  for (size_t at = last; at > after; at--)
    if (pause_before(rows, at) > pause_before(rows, best) ||
        (pause_before(rows, at) == pause_before(rows, best) && starts_file(rows, at)))
      best = at;
  return best;
}

/* A run has each series once, so a new run has begun somewhere before a series comes again. */
static void number_runs(device_history *device, size_t row_count, arena *pool) {
  event *events = arena_allocate(pool, row_count, sizeof *events);
  row_list rows = {arena_allocate(pool, row_count, sizeof *rows.items), 0};
  for (size_t each = 0; each < device->series_count; each++)
    for (size_t at = 0; at < device->series[each].rows.count; at++)
      events[rows.count++] = (event){(dated_row *)device->series[each].rows.items[at], each};
  qsort(events, rows.count, sizeof *events, compare_events);
  size_t *after_last = arena_allocate(pool, device->series_count, sizeof *after_last);
  bool *starts_run = arena_allocate(pool, rows.count, sizeof *starts_run);
  for (size_t at = 0, start = 0; at < rows.count; at++) {
    rows.items[at] = &events[at].dated->record;
    size_t *seen = &after_last[events[at].series];
    if (at && pause_before(rows, at) > LONGEST_PAUSE)
      start = at;
    else if (*seen > start)
      start = likeliest_start(rows, *seen - 1, at);
    starts_run[start] = true;
    *seen = at + 1;
  }
  device->runs = (row_list){rows.items, 0};
  for (size_t at = 0; at < rows.count; at++) {
    if (starts_run[at])
      device->runs.items[device->runs.count++] = rows.items[at];
    events[at].dated->run = device->runs.count - 1;
  }
}

static void note_first_ok_run(case_series *series, size_t count) {
  size_t first = SIZE_MAX;
  for (const case_series *each = series; each < series + count; each++)
    for (size_t at = 0; at < each->rows.count && dated_of(each->rows.items[at])->run < first; at++)
      if (row_is_ok(each->rows.items[at]))
        first = dated_of(each->rows.items[at])->run;
  for (size_t at = 0; at < count; at++)
    series[at].first_ok_run = first;
}

static device_history history_of_device(named_rows source, arena *pool) {
  device_history device = {.name = source.name};
  grouping cases = group_rows(source.rows, CASE_SET, pool);
  size_t *starts = arena_allocate(pool, cases.count + 1, sizeof *starts);
  device.series = arena_allocate(pool, source.rows.count, sizeof *device.series);
  for (size_t at = 0; at < cases.count; at++) {
    column_set settings =
        swept_columns(cases.items[at], ONLY(TUNING) | ONLY(BUILD_OPTIONS) | ONLY(SEED)) |
        (values_coexist(cases.items[at], COLUMN_SUITE, pool) ? ONLY(SUITE) : 0);
    grouping parts = group_rows(cases.items[at], settings, pool);
    for (size_t part = 0; part < parts.count; part++)
      device.series[device.series_count++] =
          (case_series){without_copies(parts.items[part]), settings, SIZE_MAX};
    starts[at + 1] = device.series_count;
  }
  number_runs(&device, source.rows.count, pool);
  for (size_t at = 0; at < cases.count; at++)
    note_first_ok_run(device.series + starts[at], starts[at + 1] - starts[at]);
  return device;
}

bool histories_of_files(histories *found, const results *files, size_t count, arena *pool,
                        failure *error) {
  row_list all;
  *found = (histories){0};
  if (!date_rows(&all, files, count, pool, error))
    return false;
  size_t most = group_rows(all, ONLY(DEVICE) | ONLY(SIDE) | PLACE_SET, pool).count;
  found->items = arena_allocate(pool, most, sizeof *found->items);
  grouping names = group_rows(all, ONLY(DEVICE) | ONLY(SIDE), pool);
  for (size_t at = 0; at < names.count; at++) {
    column_set naming = separating_places(names.items[at], pool);
    grouping places = group_rows(names.items[at], naming, pool);
    for (size_t place = 0; place < places.count; place++)
      found->items[found->count++] =
          history_of_device(name_device(places.items[place], naming, pool), pool);
  }
  return true;
}
