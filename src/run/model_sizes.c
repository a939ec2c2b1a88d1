/* Counts a model's parts by the rule with which they are later added up. */
#include "run/model_sizes.h"

#include "analysis/models/models.h"
#include "run/result_row.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

struct model_size {
  const char *label;
  size_t parts;
};

static int by_label(const void *left, const void *right) {
  return strcmp(((const struct model_size *)left)->label,
                ((const struct model_size *)right)->label);
}

model_sizes model_sizes_of(const suite_set *suites) {
  arena pool = {0};
  size_t count = suites_weighted_count(suites);
  row *described = arena_allocate(&pool, count, sizeof *described);
  row_list rows = {arena_allocate(&pool, count, sizeof *rows.items), count};
  for (size_t at = 0; at < count; at++) {
    bench_case item;
    suites_weighted_case(suites, at, &item);
    row_describe_case(&described[at], &item, &(device_summary){0}, &pool);
    rows.items[at] = &described[at];
  }
  grouping labels = group_rows(rows, ONLY(LABEL), &pool);
  model_sizes found = {heap_allocate(labels.count, sizeof *found.items), labels.count};
  for (size_t at = 0; at < labels.count; at++)
    found.items[at] = (struct model_size){row_text(labels.items[at].items[0], COLUMN_LABEL),
                                          count_model_parts(labels.items[at], &pool)};
  qsort(found.items, found.count, sizeof *found.items, by_label);
  arena_free(&pool);
  return found;
}

double model_size_for(const model_sizes *sizes, const bench_case *item) {
  if (!(item->settings.weight > 0))
    return NAN;
  struct model_size key = {item->settings.label ? item->settings.label : "", 0};
  const struct model_size *found = bsearch(&key, sizes->items, sizes->count, sizeof key, by_label);
  return found ? (double)found->parts : NAN;
}
