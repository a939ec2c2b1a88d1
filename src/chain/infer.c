/* Only a plan knows the shapes of its buffers, and plugins say nothing more. So this plans the
   stage with each size that the given shape suggests, likeliest first, until its input fits. */
#include "chain/infer.h"

#include "base/elements.h"
#include "base/keys.h"
#include "chain/link.h"
#include "plugin/plan.h"

#include <math.h>

enum { MOST_SIZES = 20, MOST_SHAPING_PARAMS = 3 };

typedef struct {
  const planned_buffer *given;
  uint64_t extents[4];
  size_t rank;
  uint64_t total; /* the product of the extents */
  uint64_t sizes[MOST_SIZES][3];
  size_t size_count;
} search;

/* A user's flat buffer of h * w elements, or of a multiple, is taken to have those rows. */
static void read_shape(search *self, const job *previous) {
  const cls_buffer *spec = &self->given->spec;
  self->rank = (size_t)cls_max(1, buffer_rank(spec));
  self->total = self->given->count / (spec->is_complex ? 2 : 1);
  for (size_t axis = 0; axis < self->rank; axis++)
    self->extents[axis] = cls_max(1, spec->shape[axis]);
  const uint64_t *size = previous->public.size;
  if (!self->given->is_shapeless || previous->item->benchmark->size_kind == CLS_SIZE_COUNT ||
      size[1] == 1 || self->total % (size[0] * size[1]))
    return;
  self->extents[0] = size[0];
  self->extents[1] = size[1];
  self->extents[2] = self->total / (size[0] * size[1]);
  self->rank = self->extents[2] > 1 ? 3 : 2;
}

static void add_size(search *self, uint64_t first, uint64_t second, uint64_t third) {
  uint64_t product = 0;
  if (__builtin_mul_overflow(first, second, &product) ||
      __builtin_mul_overflow(product, third, &product) || product > UINT64_C(1) << 60 ||
      cls_max(first, cls_max(second, third)) > UINT64_C(1) << 53)
    return;
  memcpy(self->sizes[self->size_count++], (uint64_t[]){first, second, third}, sizeof *self->sizes);
}

/* A count may be of the elements, of a batch's rows or its items, of vectors, or of bytes. */
static void list_counts(search *self) {
  static const uint64_t widths[] = {2, 3, 4, 8, 16};
  add_size(self, self->extents[self->rank - 1], 1, 1);
  add_size(self, self->total, 1, 1);
  add_size(self, self->extents[0], 1, 1);
  for (size_t at = 0; at < CLS_LENGTH(widths); at++) {
    if (self->total % widths[at] == 0)
      add_size(self, self->total / widths[at], 1, 1);
    if (self->total <= UINT64_MAX / widths[at])
      add_size(self, self->total * widths[at], 1, 1);
  }
}

/* Nothing implies a product's N, so it is K: the output then has the shape of the input. */
static void list_sizes(search *self, cls_size_kind kind) {
  const uint64_t *end = self->extents + self->rank;
  uint64_t columns = end[-1], rows = self->total / columns;
  if (kind == CLS_SIZE_IMAGE) {
    if (self->rank >= 3) /* rows, columns, channels */
      add_size(self, end[-3], end[-2], 1);
    add_size(self, rows, columns, 1);
  } else if (kind == CLS_SIZE_PRODUCT) {
    add_size(self, rows, columns, columns);
    add_size(self, columns, rows, rows); /* a transposed operand */
    add_size(self, self->extents[0], self->extents[0], columns);
  } else {
    list_counts(self);
  }
}

typedef struct {
  bool fits;
  uint64_t count; /* of the input's elements; 0 where the case cannot be planned */
  uint64_t shape[2];
} trial;

static trial try_case(const search *self, const bench_case *item) {
  if (case_broken_rule(item))
    return (trial){0};
  job *plan = job_plan_problem(item);
  const planned_buffer *input = plan->stop.failed && !plan->is_skipped ? NULL : stage_input(plan);
  trial found = {0};
  if (input)
    found = (trial){buffers_fit(self->given, input),
                    input->count,
                    {input->spec.shape[0], input->spec.shape[1]}};
  job_free(plan);
  return found;
}

/* An input may have a border around the size, or be a multiple of it. Its shape at one size shows
   by how much. */
static void list_adjusted_sizes(search *self, bench_case item) {
  bool is_image = item.benchmark->size_kind == CLS_SIZE_IMAGE;
  uint64_t wanted[2] = {is_image ? self->sizes[0][0] : self->total,
                        is_image ? self->sizes[0][1] : 1};
  memcpy(item.size, wanted, sizeof wanted);
  trial found = try_case(self, &item);
  uint64_t got[2] = {is_image ? found.shape[0] : found.count, is_image ? found.shape[1] : 1};
  if (item.benchmark->size_kind == CLS_SIZE_PRODUCT || !got[0] || !got[1])
    return;
  if (got[0] < 2 * wanted[0] && got[1] < 2 * wanted[1])
    add_size(self, 2 * wanted[0] - got[0], 2 * wanted[1] - got[1], 1);
  double scaled[2];
  for (size_t axis = 0; axis < 2; axis++)
    scaled[axis] =
        fmin(0x1p60, round((double)wanted[axis] / (double)got[axis] * (double)wanted[axis]));
  if (scaled[0] >= 1 && scaled[1] >= 1)
    add_size(self, (uint64_t)scaled[0], (uint64_t)scaled[1], 1);
}

static bool set_param(bench_case *item, size_t param, double value) {
  text string = {0};
  key_add_value(&string, (cls_value){value, NULL});
  cls_value read;
  bool is_legal = key_read(&item->benchmark->params[param], text_string(&string), &read);
  if (is_legal)
    item->params[param] = read;
  text_free(&string);
  return is_legal;
}

/* Tries each extent of the given shape for each of these parameters. The last goes first, so that
   16x16x16 is one image of 16 channels, and not 16 images of one. */
static bool try_params(const search *self, bench_case *item, const size_t *params, size_t count) {
  if (count == 0)
    return try_case(self, item).fits;
  cls_value usual = item->params[*params];
  if (try_params(self, item, params + 1, count - 1))
    return true;
  uint64_t values[2 + CLS_LENGTH(self->extents)] = {1};
  for (size_t at = 0; at < self->rank; at++)
    values[at] = self->extents[self->rank - 1 - at];
  values[self->rank] = self->total / values[0];
  values[self->rank + 1] = 1;
  for (size_t at = 0; at < 2 + self->rank; at++)
    if (set_param(item, *params, (double)values[at]) &&
        try_params(self, item, params + 1, count - 1))
      return true;
  item->params[*params] = usual;
  return false;
}

/* If the size alone does not fit, also tries the parameters that are extents of the input, such as
   `channels` or `batch`. A parameter counts as one if doubling it doubles the input's length. */
static bool try_size(const search *self, bench_case *item, uint32_t open_params) {
  trial usual = try_case(self, item);
  if (usual.fits || !usual.count)
    return usual.fits;
  size_t shaping[MOST_SHAPING_PARAMS], count = 0;
  for (size_t at = 0; at < keys_count(item->benchmark->params); at++) {
    bench_case doubled = *item;
    if ((open_params >> at & 1) && count < MOST_SHAPING_PARAMS && !item->params[at].word &&
        set_param(&doubled, at, 2 * item->params[at].number) &&
        try_case(self, &doubled).count == 2 * usual.count)
      shaping[count++] = at;
  }
  return count && try_params(self, item, shaping, count);
}

static bool try_sizes(const search *self, bench_case *item, uint32_t open_params) {
  for (size_t at = 0; at < self->size_count; at++) {
    memcpy(item->size, self->sizes[at], sizeof item->size);
    if (try_size(self, item, open_params))
      return true;
  }
  return false;
}

bool stage_infer(bench_case *item, const job *previous, open_values open) {
  search self = {.given = stage_output(previous)};
  read_shape(&self, previous);
  cls_size_kind kind = item->benchmark->size_kind;
  if (open.size && kind != CLS_SIZE_NONE)
    list_sizes(&self, kind);
  if (self.size_count && self.total <= UINT64_C(1) << 53)
    list_adjusted_sizes(&self, *item);
  if (!self.size_count)
    add_size(&self, item->size[0], item->size[1], item->size[2]);
  if (try_sizes(&self, item, open.params))
    return true;
  cls_type type = self.given->spec.type;
  if (open.precision && type != item->precision && (item->benchmark->precisions & CLS_BIT(type))) {
    item->precision = type;
    if (try_sizes(&self, item, open.params))
      return true;
  }
  memcpy(item->size, self.sizes[0], sizeof item->size);
  return false;
}
