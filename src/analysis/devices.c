/* Splits rows by device, and names each part. */
#include "analysis/devices.h"

#include <string.h>

static void add_model(row *record, arena *pool) {
  static const char family[] = "Adreno(TM)";
  const char *device = row_text(record, COLUMN_DEVICE), *in_name = strstr(device, family);
  if (!in_name || in_name[strlen(family)])
    return;
  const char *in_version = strstr(row_text(record, COLUMN_DEVICE_VERSION), family);
  if (in_version)
    record->cells[COLUMN_DEVICE] = arena_format(pool, "%s%s", device, in_version + strlen(family));
}

void add_device_models(results *files, size_t count) {
  for (results *file = files; file < files + count; file++)
    for (size_t at = 0; at < file->count; at++)
      add_model(&file->rows[at], &file->pool);
}

bool a_case_ran_in_several(row_list rows, column_set places, arena *pool) {
  grouping cases = group_rows(rows, CASE_SET | ONLY(SIDE), pool);
  for (size_t at = 0; at < cases.count; at++)
    if (varying_columns(cases.items[at], places))
      return true;
  return false;
}

named_rows name_device(row_list rows, column_set naming, arena *pool) {
  const char *device = row_text(rows.items[0], COLUMN_DEVICE);
  const char *place = row_cells(rows.items[0], naming | ONLY(SIDE), ", ", pool);
  return (named_rows){arena_format(pool, place[0] ? "%s (%s)" : "%s%s",
                                   device[0] ? device : "unnamed device", place),
                      rows};
}

named_row_lists split_devices(row_list rows, arena *pool) {
  if (rows.count && !varying_columns(rows, ONLY(DEVICE) | ONLY(SIDE) | PLACE_SET)) {
    named_rows *only = arena_allocate(pool, 1, sizeof *only);
    *only = name_device(rows, 0, pool);
    return (named_row_lists){only, 1};
  }
  grouping names = group_rows(rows, ONLY(DEVICE) | ONLY(SIDE), pool);
  size_t most = group_rows(rows, ONLY(DEVICE) | ONLY(SIDE) | PLACE_SET, pool).count;
  named_row_lists devices = {arena_allocate(pool, most, sizeof *devices.items), 0};
  for (size_t at = 0; at < names.count; at++) {
    column_set naming = most > names.count ? varying_columns(names.items[at], PLACE_SET) : 0;
    if (naming && !a_case_ran_in_several(names.items[at], PLACE_SET, pool))
      naming = 0;
    grouping places = group_rows(names.items[at], naming, pool);
    /* Name the devices by host alone if that is enough: it is short, and survives a driver's
     * update. */
    if (places.count > 1 && group_rows(names.items[at], ONLY(HOST), pool).count == places.count)
      naming = ONLY(HOST);
    for (size_t place = 0; place < places.count; place++)
      devices.items[devices.count++] = name_device(places.items[place], naming, pool);
  }
  return devices;
}

named_row_lists name_groups(row_list rows, column_set key, arena *pool) {
  grouping groups = group_rows(rows, key, pool);
  named_row_lists named = {arena_allocate(pool, groups.count, sizeof *named.items), groups.count};
  for (size_t at = 0; at < groups.count; at++) {
    const row *first = groups.items[at].items[0];
    /* row_cells leaves out an `in_flight` of 1. */
    named.items[at] = (named_rows){key == ONLY(IN_FLIGHT) ? row_text(first, COLUMN_IN_FLIGHT)
                                                          : row_cells(first, key, " ", pool),
                                   groups.items[at]};
  }
  return named;
}

/* The index of each row's file. The rows must be in the files' order. */
static size_t *files_of_rows(const results *sources, row_list rows, arena *pool) {
  size_t *files = arena_allocate(pool, rows.count, sizeof *files);
  for (size_t at = 0, file = 0; at < rows.count; at++) {
    while ((uintptr_t)rows.items[at] - (uintptr_t)sources[file].rows >=
           sources[file].count * sizeof(row))
      file++;
    files[at] = file;
  }
  return files;
}

/* Files that mostly repeat each other's cases are runs to compare, and not parts of one. */
static bool are_reruns(row_list rows, const size_t *files, arena *pool) {
  grouping cases = group_rows(rows, CASE_SET, pool);
  size_t *first_file = arena_allocate(pool, cases.count, sizeof *first_file), repeats = 0;
  for (size_t at = rows.count; at-- > 0;)
    first_file[cases.group_of[at]] = files[at];
  for (size_t at = 0; at < rows.count; at++)
    repeats += files[at] != first_file[cases.group_of[at]];
  return 2 * repeats > cases.count;
}

static void add_named_copies(row_list *named, named_rows device, const results *sources,
                             arena *pool) {
  const size_t *files = files_of_rows(sources, device.rows, pool);
  bool by_file = are_reruns(device.rows, files, pool);
  row *copies = arena_allocate(pool, device.rows.count, sizeof *copies);
  const char *name = device.name;
  for (size_t at = 0; at < device.rows.count; at++) {
    if (by_file && (at == 0 || files[at] != files[at - 1]))
      name = arena_format(pool, "%s (%s)", device.name, sources[files[at]].path);
    copies[at] = *device.rows.items[at];
    copies[at].cells[COLUMN_DEVICE] = name;
    named->items[named->count++] = &copies[at];
  }
}

row_list rows_with_device_names(const results *files, size_t count, arena *pool) {
  row_list all = rows_of_files(files, count, pool);
  named_row_lists devices = split_devices(all, pool);
  row_list named = {arena_allocate(pool, all.count, sizeof *named.items), 0};
  for (size_t at = 0; at < devices.count; at++)
    add_named_copies(&named, devices.items[at], files, pool);
  return named;
}
