/* Expands lists and ranges, and drops repeats. */
#include "suite/expand/axis.h"

#include "base/keys.h"
#include "base/modes.h"
#include "suite/limits.h"

#include <math.h>
#include <stdlib.h>
#include <strings.h>

typedef struct {
  double from, to, step;
  bool multiplies, is_whole;
  size_t count;
} range;

static const char *field_name(const field *target) {
  return target->name ? target->name : key_column_name(target->key);
}

static bool read_bound(const node *const *parts, range_key part, cls_key_kind kind, double *number,
                       failure *error) {
  cls_key key = {range_names[part], .kind = kind, .minimum = -0x1p53, .maximum = 0x1p53};
  cls_value value = {0};
  bool fine = node_read_value(parts[part], &key, &value, error);
  *number = value.number;
  return fine;
}

static double range_item(const range *steps, size_t at) {
  if (at == 0)
    return steps->from;
  double offset = (double)at * steps->step;
  double number =
      steps->multiplies ? steps->from * pow(steps->step, (double)at) : steps->from + offset;
  if (steps->is_whole)
    return round(number);
  /* Three steps of 0.1 must equal a written 0.3, and reach 0 from -0.3. */
  double largest = steps->multiplies ? number : fmax(fabs(steps->from), offset);
  double scale = pow(10, fmin(fmax(12 - floor(log10(largest)), 0), 300));
  return round(number * scale) / scale;
}

static void count_range(range *steps) {
  double span = steps->multiplies ? log(steps->to / steps->from) / log(steps->step)
                                  : (steps->to - steps->from) / steps->step;
  /* Rounding can leave the span just under a whole number, so the nearest step is tried. */
  size_t last = (size_t)fmin(round(span), MAX_CASES);
  steps->count = last > 0 && range_item(steps, last) > steps->to ? last : last + 1;
}

static bool read_range(const reader *input, const field *target, const node *map, range *steps) {
  failure *error = input->error;
  const cls_key *key = target->key == KEY_SUITE ? NULL : field_key(input->known, target);
  if (!key || key->kind == CLS_WORD)
    return node_fail(map, error, "%s takes a name or a list of names", field_name(target));
  const node *parts[RANGE_COUNT];
  if (!map_bind(map, "range key", range_names, parts, error))
    return false;
  if (!parts[RANGE_FROM] || !parts[RANGE_TO] || !parts[RANGE_TIMES] == !parts[RANGE_PLUS])
    return node_fail(map, error, "a range needs from, to, and either times or plus");
  steps->multiplies = parts[RANGE_TIMES] != NULL;
  steps->is_whole = key->kind == CLS_INTEGER;
  range_key step = steps->multiplies ? RANGE_TIMES : RANGE_PLUS;
  if (!read_bound(parts, RANGE_FROM, key->kind, &steps->from, error) ||
      !read_bound(parts, RANGE_TO, key->kind, &steps->to, error) ||
      !read_bound(parts, step, steps->multiplies ? CLS_REAL : key->kind, &steps->step, error))
    return false;
  if (steps->to < steps->from)
    return node_fail(parts[RANGE_TO], error,
                     "a range counts upward, so 'to' cannot be below 'from'");
  if (steps->step <= steps->multiplies)
    return node_fail(parts[step], error, "%s must be above %d", range_names[step],
                     steps->multiplies);
  if (steps->multiplies && steps->from <= 0)
    return node_fail(parts[RANGE_FROM], error, "with times, from must be above 0");
  count_range(steps);
  return true;
}

static bool is_every_mode(const field *target, const node *item) {
  return target->key == KEY_MEMORY && strcasecmp(item->text, "all") == 0;
}

bool axis_measure(const reader *input, const field *target, const node *written, size_t *count) {
  *count = 0;
  for (size_t at = 0; at < node_length(written); at++) {
    const node *item = node_item(written, at);
    range steps = {0};
    if (item->kind == NODE_LIST || item->kind == NODE_EMPTY)
      return node_fail(item, input->error, "%s takes a value, or one flat list of them",
                       field_name(target));
    if (item->kind == NODE_MAP && !read_range(input, target, item, &steps))
      return false;
    *count += item->kind == NODE_MAP ? steps.count : is_every_mode(target, item) ? MODE_COUNT : 1;
    *count = (size_t)cls_min(*count, MAX_CASES + 1);
  }
  return *count > 0 || node_fail(written, input->error, "%s is an empty list", field_name(target));
}

static bool add_range(const reader *input, const field *target, const node *map, axis_value **end) {
  range steps = {0};
  text string = {0};
  bool fine = read_range(input, target, map, &steps);
  for (size_t at = 0; fine && at < steps.count; at++) {
    text_clear(&string);
    key_add_value(&string, (cls_value){range_item(&steps, at), NULL});
    fine = value_read(input, target, text_string(&string), map, (*end)++);
  }
  text_free(&string);
  return fine;
}

static bool add_item(const reader *input, const field *target, const node *item, axis_value **end) {
  if (item->kind == NODE_MAP)
    return add_range(input, target, item, end);
  if (!is_every_mode(target, item))
    return value_read(input, target, item->text, item, (*end)++);
  for (size_t mode = 0; mode < MODE_COUNT; mode++)
    value_read(input, target, mode_names[mode], item, (*end)++);
  return true;
}

static int by_value_then_place(const void *left, const void *right) {
  const axis_value *a = *(const axis_value *const *)left, *b = *(const axis_value *const *)right;
  int order = value_compare(a, b);
  return order ? order : (a > b) - (a < b);
}

/* Returns how many values remain. */
static size_t drop_repeats(axis_value *items, size_t count) {
  size_t rising = 1;
  while (rising < count && value_compare(&items[rising - 1], &items[rising]) < 0)
    rising++;
  if (rising == count)
    return count;
  axis_value **sorted = heap_allocate(count, sizeof(axis_value *));
  for (size_t at = 0; at < count; at++)
    sorted[at] = &items[at];
  qsort(sorted, count, sizeof(axis_value *), by_value_then_place);
  for (size_t at = 1; at < count; at++)
    if (value_compare(sorted[at - 1], sorted[at]) == 0)
      sorted[at]->where = NULL;
  free(sorted);
  size_t kept = 0;
  for (size_t at = 0; at < count; at++)
    if (items[at].where)
      items[kept++] = items[at];
  return kept;
}

bool axis_read(const reader *input, const field *target, const node *written, size_t count,
               value_list *values) {
  axis_value *items = arena_allocate(&input->store->pool, count, sizeof *items), *end = items;
  for (size_t at = 0; at < node_length(written); at++)
    if (!add_item(input, target, node_item(written, at), &end))
      return false;
  *values = (value_list){items, drop_repeats(items, count)};
  return true;
}

bool axis_read_counted(const reader *input, const field *target, const node *written,
                       value_list *values) {
  size_t count = 0;
  if (!axis_measure(input, target, written, &count))
    return false;
  if (count > MAX_CASES)
    return node_fail(written, input->error, "%s is past the limit of %d cases", field_name(target),
                     MAX_CASES);
  return node_store_count(input->store, count, written, input->error) &&
         axis_read(input, target, written, count, values);
}
