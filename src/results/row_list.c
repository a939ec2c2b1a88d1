/* Groups rows through a hash table. */
#include "results/row_list.h"

#include "base/random.h"

#include <stdlib.h>
#include <string.h>
#include <strings.h>

row_list rows_of_files(const results *files, size_t count, arena *pool) {
  size_t total = 0;
  for (size_t file = 0; file < count; file++)
    total += files[file].count;
  row_list all = {arena_allocate(pool, total, sizeof *all.items), 0};
  for (size_t file = 0; file < count; file++)
    for (size_t at = 0; at < files[file].count; at++)
      all.items[all.count++] = &files[file].rows[at];
  return all;
}

row_list rows_joined(row_list first, row_list second, arena *pool) {
  row_list all = {arena_allocate(pool, first.count + second.count, sizeof *all.items), 0};
  for (size_t at = 0; at < first.count; at++)
    all.items[all.count++] = first.items[at];
  for (size_t at = 0; at < second.count; at++)
    all.items[all.count++] = second.items[at];
  return all;
}

bool cell_is(const row *record, column which, const char *name) {
  return strcasecmp(row_text(record, which), name) == 0;
}

bool row_is_ok(const row *record) {
  return cell_is(record, COLUMN_STATUS, status_names[STATUS_OK]);
}

bool row_is_unverified(const row *record) {
  return cell_is(record, COLUMN_STATUS, status_names[STATUS_UNVERIFIED]);
}

bool row_has_figures(const row *record) {
  return status_has_figures(row_status_of(record));
}

bool row_has_failed(const row *record) {
  return status_is_failure(row_status_of(record));
}

row_list rows_measured(row_list rows, const char *benchmark, arena *pool) {
  row_list kept = {arena_allocate(pool, rows.count, sizeof *kept.items), 0};
  for (size_t at = 0; at < rows.count; at++) {
    const row *each = rows.items[at];
    if ((!benchmark || cell_is(each, COLUMN_BENCHMARK, benchmark)) && row_has_figures(each) &&
        row_number(each, COLUMN_VALUE) > 0)
      kept.items[kept.count++] = each;
  }
  return kept;
}

bool rows_agree(const row *left, const row *right, column_set key) {
  FOR_EACH_COLUMN (which, key) {
    const char *a = row_text(left, which), *b = row_text(right, which);
    if (strcmp(a, b) != 0 && !((columns[which].flags & IS_NAME) && strcasecmp(a, b) == 0))
      return false;
  }
  return true;
}

/* FNV-1a, ignoring letter case in the columns where rows_agree does. */
static size_t hash_row(const row *record, column_set key) {
  uint64_t hash = 0;
  FOR_EACH_COLUMN (which, key) {
    unsigned fold = columns[which].flags & IS_NAME ? 0x20 : 0;
    for (const char *at = row_text(record, which); *at; at++)
      hash = (hash ^ ((unsigned char)*at | fold)) * 0x100000001b3U;
    hash = (hash + 1) * 0x100000001b3U;
  }
  return (size_t)random_bits(hash, 0);
}

static void number_groups(row_list rows, column_set key, grouping *groups) {
  size_t size = 4;
  while (size < 2 * rows.count)
    size *= 2;
  struct {
    size_t hash, after_first; /* the position of the group's first row, plus one */
  } *slots = heap_allocate(size, sizeof *slots);
  for (size_t at = 0; at < rows.count; at++) {
    size_t hash = hash_row(rows.items[at], key), slot = hash & (size - 1), after = 0;
    while ((after = slots[slot].after_first) &&
           !(slots[slot].hash == hash && rows_agree(rows.items[after - 1], rows.items[at], key)))
      slot = (slot + 1) & (size - 1);
    groups->group_of[at] = after ? groups->group_of[after - 1] : groups->count++;
    slots[slot].hash = hash;
    slots[slot].after_first = after ? after : at + 1;
  }
  free(slots);
}

grouping group_rows(row_list rows, column_set key, arena *pool) {
  grouping groups = {.group_of = arena_allocate(pool, rows.count, sizeof *groups.group_of)};
  number_groups(rows, key, &groups);
  groups.items = arena_allocate(pool, groups.count, sizeof *groups.items);
  for (size_t at = 0; at < rows.count; at++)
    groups.items[groups.group_of[at]].count++;
  const row **room = arena_allocate(pool, rows.count, sizeof *room);
  for (size_t at = 0; at < groups.count; at++) {
    size_t count = groups.items[at].count;
    groups.items[at] = (row_list){room, 0};
    room += count;
  }
  for (size_t at = 0; at < rows.count; at++) {
    row_list *group = &groups.items[groups.group_of[at]];
    group->items[group->count++] = rows.items[at];
  }
  return groups;
}

column_set varying_columns(row_list rows, column_set among) {
  column_set varying = 0;
  for (size_t at = 1; at < rows.count; at++)
    FOR_EACH_COLUMN (each, among & ~varying)
      if (!rows_agree(rows.items[0], rows.items[at], COLUMN_BIT(each)))
        varying |= COLUMN_BIT(each);
  return varying;
}

void row_add_cells(text *target, const row *record, column_set which, const char *separator) {
  size_t start = target->length;
  FOR_EACH_COLUMN (each, which) {
    const char *cell = row_shown_text(record, each);
    if (cell[0] && target->length > start)
      text_add(target, separator);
    text_add(target, cell);
  }
}

const char *row_cells(const row *record, column_set which, const char *separator, arena *pool) {
  text joined = {0};
  row_add_cells(&joined, record, which, separator);
  return keep_text(&joined, pool);
}

const char *row_settings(const row *record, column_set which, arena *pool) {
  row shown = *record;
  shown.cells[COLUMN_SEED] = arena_format(pool, "seed=%s", row_text(record, COLUMN_SEED));
  return row_cells(&shown, which, " ", pool);
}
