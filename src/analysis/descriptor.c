/* Looks a row's benchmark up among the built-in ones. Any other counts as a workload. */
#include "analysis/descriptor.h"

#include "analysis/figures.h"
#include "base/keys.h"
#include "benchmarks/list.h"

static const cls_benchmark unknown = {.family = CLS_APPLICATION};

static const cls_benchmark *descriptor_of(const row *record) {
  for (const cls_benchmark *const *each = builtin_benchmarks.benchmarks; *each; each++)
    if (cell_is(record, COLUMN_BENCHMARK, (*each)->name))
      return *each;
  return &unknown;
}

bool row_is_probe(const row *record) {
  return descriptor_of(record)->family != CLS_APPLICATION;
}

bool row_is_transfer(const row *record) {
  return descriptor_of(record)->family == CLS_TRANSFER;
}

bool row_is_built_in(const row *record) {
  return descriptor_of(record) != &unknown && !cell_is(record, COLUMN_BENCHMARK, "kernel");
}

column_set workload_columns(const row *record) {
  return ONLY(BENCHMARK) | (cell_is(record, COLUMN_BENCHMARK, "kernel") ? ONLY(VARIANT) : 0);
}

row_list rows_with_kernels_apart(row_list rows, arena *pool) {
  rows = rows_joined(rows, (row_list){0}, pool);
  for (size_t at = 0; at < rows.count; at++) {
    column_set naming = workload_columns(rows.items[at]);
    if (naming == ONLY(BENCHMARK))
      continue;
    row *copy = memcpy(arena_allocate(pool, 1, sizeof *copy), rows.items[at], sizeof *copy);
    copy->cells[COLUMN_BENCHMARK] = row_cells(copy, naming, " ", pool);
    copy->cells[COLUMN_VARIANT] = NULL;
    rows.items[at] = copy;
  }
  return rows;
}

static bool is_chain(const row *record) {
  return cell_is(record, COLUMN_BENCHMARK, "chain") && find_param(record, "stages");
}

const row *row_with_short_chain(const row *record, arena *pool) {
  if (!is_chain(record))
    return record;
  const char *stages = find_param(record, "stages");
  row *copy = memcpy(arena_allocate(pool, 1, sizeof *copy), record, sizeof *copy);
  copy->cells[COLUMN_PARAMS] = arena_format(pool, "%.*s", (int)strcspn(stages, " "), stages);
  return copy;
}

bool chains_need_params(row_list rows, arena *pool) {
  grouping chains = group_rows(rows_where(rows, is_chain, pool), ONLY(PARAMS), pool);
  row_list shortened = {arena_allocate(pool, chains.count, sizeof *shortened.items), chains.count};
  for (size_t at = 0; at < chains.count; at++)
    shortened.items[at] = row_with_short_chain(chains.items[at].items[0], pool);
  return group_rows(shortened, ONLY(PARAMS), pool).count < chains.count;
}

static bool all_have_default(row_list rows, const cls_key *key) {
  cls_value usual;
  text value = {0};
  bool all_do = key_read(key, key->fallback, &usual);
  if (all_do)
    key_add_value(&value, usual);
  for (size_t at = 0; all_do && at < rows.count; at++)
    all_do = param_is(rows.items[at], key->name, text_string(&value));
  text_free(&value);
  return all_do;
}

static const char *without_params(const row *record, const cls_key *keys, uint32_t dropped,
                                  arena *pool) {
  text kept = {0};
  for (char *rest = arena_copy(pool, row_text(record, COLUMN_PARAMS)); rest;) {
    const char *pair = strsep(&rest, " ");
    int key = keys_find(keys, arena_format(pool, "%.*s", (int)strcspn(pair, "="), pair));
    if (key < 0 || !(dropped >> key & 1)) {
      text_separate(&kept, " ");
      text_add(&kept, pair);
    }
  }
  const char *params = arena_copy(pool, text_string(&kept));
  text_free(&kept);
  return params;
}

row_list rows_with_changed_params(row_list rows, arena *pool) {
  grouping benchmarks = group_rows(rows, ONLY(BENCHMARK), pool);
  uint32_t *dropped = arena_allocate(pool, benchmarks.count, sizeof *dropped);
  for (size_t at = 0; at < benchmarks.count; at++) {
    const cls_key *keys = descriptor_of(benchmarks.items[at].items[0])->params;
    for (size_t key = 0; keys && key < keys_count(keys); key++)
      dropped[at] |= (uint32_t)all_have_default(benchmarks.items[at], &keys[key]) << key;
  }
  row_list shortened = {arena_allocate(pool, rows.count, sizeof *shortened.items), rows.count};
  for (size_t at = 0; at < rows.count; at++) {
    row *copy = memcpy(arena_allocate(pool, 1, sizeof *copy), rows.items[at], sizeof *copy);
    copy->cells[COLUMN_PARAMS] =
        without_params(copy, descriptor_of(copy)->params, dropped[benchmarks.group_of[at]], pool);
    shortened.items[at] = copy;
  }
  return shortened;
}

const row *row_without_defaults(const row *record, arena *pool) {
  return rows_with_changed_params((row_list){&record, 1}, pool).items[0];
}
