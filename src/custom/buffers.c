/* Declares an argument's buffer, and makes its starting values. A buffer of structs is one of
   bytes, with a row for each struct. */
#include "custom/buffers.h"

#include "base/arena_format.h"
#include "base/elements.h"
#include "base/pixels.h"
#include "base/random.h"
#include "custom/layout.h"
#include "plugin/job_data.h"
#include "verify/generate.h"

#include <math.h>

/* The value to store. A suite writes a normalized channel as kernels see it. */
static double stored_value(const calculator *self, const custom_argument *argument,
                           const formula *given) {
  cls_type type = argument_type(self, argument);
  if (!argument->image.is_normalized)
    return formula_value(self, given, type);
  double value = formula_value(self, given, CLS_FP64), least = type_is_unsigned(type) ? 0 : -1;
  if (value >= least && value <= 1)
    return round(value * normalized_one(type));
  formula_fail(self, given, "%s reaches from %g to 1, and not to %g", normalized_type_name(type),
               least, value);
  return 0;
}

typedef struct {
  double low, high;
  bool is_zero; /* elsewhere, 0 to 0 means the default range */
} value_range;

static value_range range_of(const calculator *self, const custom_argument *argument) {
  const formula *ends = argument->range.items;
  if (!argument->range.count)
    return (value_range){0};
  double low = stored_value(self, argument, &ends[0]),
         high = stored_value(self, argument, &ends[1]);
  if (isinf(low) || isinf(high))
    formula_fail(self, &ends[isinf(high) != 0], "a range must be finite");
  if (high < low)
    formula_fail(self, &ends[1], "a range counts upward, but %g is below %g", high, low);
  return (value_range){low, high, low == 0 && high == 0};
}

/* The formula for a buffer's element, or NULL for a zero. A list of values skips vectors' padding.
 */
static const formula *formula_at(const custom_argument *argument, uint64_t index) {
  if (!argument->value_count)
    return argument->fill.parsed.count ? &argument->fill : NULL;
  uint64_t vector = index / stored_lanes(argument), lane = index % stored_lanes(argument);
  return lane < argument->lanes
             ? &argument->values[(vector * argument->lanes + lane) % argument->value_count]
             : NULL;
}

static void fill_numbers(cls_job *handle, const void *context, uint64_t first, size_t count,
                         double *values) {
  const custom_argument *argument = context;
  calculator self = calculator_for(job_of(handle)->item, &job_of(handle)->stop);
  for (size_t at = 0; at < count && !self.error->failed; at++) {
    self.values[NAME_INDEX] = (double)(first + at);
    const formula *given = formula_at(argument, first + at);
    values[at] = given ? stored_value(&self, argument, given) : 0;
  }
}

/* Sets one field in each of `count` structs, which start with the buffer's struct `first`. */
static void fill_field(calculator *self, const element_layout *layout, const laid_field *laid,
                       uint64_t first, size_t count, unsigned char *structs) {
  const custom_argument *field = laid->field;
  value_range range = range_of(self, field);
  uint64_t stream = hash_string(seed_for_role(self->item, layout->role), laid->path);
  size_t numbers = laid->length * field->lanes;
  for (size_t at = 0; at < count * numbers && !self->error->failed; at++) {
    uint64_t index = first * numbers + at;
    double value = 0;
    self->values[NAME_INDEX] = (double)index;
    if (field->value_count)
      value = layout_given_value(self, laid, at % numbers);
    else if (field->fill.parsed.count)
      value = stored_value(self, field, &field->fill);
    else if (!range.is_zero)
      generate_uniform(laid->type, stream, range.low, range.high, index, 1, &value);
    layout_store(laid, at % numbers, value, structs + at / numbers * layout->bytes);
  }
}

static const unsigned char *make_structs(calculator *self, const element_layout *layout,
                                         uint64_t first, size_t count, arena *pool) {
  unsigned char *structs = arena_allocate(pool, count, layout->bytes);
  for (size_t at = 0; at < layout->count; at++)
    fill_field(self, layout, &layout->fields[at], first, count, structs);
  return structs;
}

static void fill_structs(cls_job *handle, const void *context, uint64_t first, size_t count,
                         double *values) {
  const element_layout *layout = context;
  calculator self = calculator_for(job_of(handle)->item, &job_of(handle)->stop);
  arena pool = {0};
  size_t skipped = (size_t)(first % layout->bytes);
  const unsigned char *bytes =
      make_structs(&self, layout, first / layout->bytes,
                   (size_t)cls_divide_up(skipped + count, layout->bytes), &pool);
  for (size_t at = 0; at < count; at++)
    values[at] = bytes[skipped + at];
  arena_free(&pool);
}

/* Kernels need not write padding, so the fields are checked without it. */
static void plan_fields(job *plan, planned_buffer *buffer, const element_layout *layout,
                        size_t rank) {
  size_t count = 0;
  for (const laid_field *laid = layout->fields; laid < layout->fields + layout->count; laid++)
    count += laid->field->lanes == 3 ? laid->length : 1;
  buffer->fields = arena_allocate(&plan->pool, count, sizeof *buffer->fields);
  buffer->stride = layout->bytes;
  for (const laid_field *laid = layout->fields; laid < layout->fields + layout->count; laid++) {
    /* An array of padded vectors has gaps, so each of its vectors is a field. */
    size_t pieces = laid->field->lanes == 3 ? laid->length : 1, width = cls_type_bytes(laid->type);
    size_t numbers = laid->length / pieces * laid->field->lanes;
    for (size_t piece = 0; piece < pieces; piece++) {
      planned_buffer *field = &buffer->fields[buffer->field_count++];
      field->spec.name =
          pieces > 1 ? arena_format(&plan->pool, "%s.%zu", laid->path, piece) : laid->path;
      field->spec.role = buffer->spec.role;
      field->spec.type = laid->type;
      memcpy(field->spec.shape, buffer->spec.shape, rank * sizeof *field->spec.shape);
      field->spec.shape[rank] = numbers > 1 ? numbers : 0;
      field->count = buffer->bytes / layout->bytes * numbers;
      field->bytes = field->count * width;
      field->stride = layout->bytes;
      field->offset = laid->offset + piece * stored_lanes(laid->field) * width;
      field->field_bytes = numbers * width;
    }
  }
}

static bool has_starting_values(const custom_argument *argument) {
  bool has = argument->fill.parsed.count || argument->range.count || argument->value_count;
  for (size_t at = 0; at < argument->field_count; at++)
    has |= has_starting_values(&argument->fields[at]);
  return has;
}

/* A list repeats, so it must fit into the buffer a whole number of times. */
static void check_values(const calculator *self, const custom_argument *argument,
                         const uint64_t *shape) {
  uint64_t length = argument->value_count;
  uint64_t rest = argument->image.kind ? channel_count(argument->image.channels) : argument->lanes;
  for (size_t axis = 0; axis < argument->shape.count; axis++)
    rest = rest * (shape[axis] % length) % length;
  if (rest)
    formula_fail(self, argument->values, "%zu values do not fill %s a whole number of times",
                 argument->value_count, argument->name);
  for (size_t at = 0; at < length; at++)
    stored_value(self, argument, &argument->values[at]);
}

static cls_buffer spec_of(const calculator *self, const custom_argument *argument,
                          const element_layout *layout, arena *pool) {
  value_range range = range_of(self, argument);
  cls_buffer spec = {argument->name,   argument->role,     argument_type(self, argument),
                     .low = range.low, .high = range.high, .context = argument};
  formula_extents(self, &argument->shape, spec.shape);
  spec.shape[argument->shape.count] = argument->lanes > 1 ? stored_lanes(argument) : 0;
  if (argument->fill.parsed.count || argument->value_count || range.is_zero)
    spec.generate = fill_numbers;
  if (argument->fill.parsed.count)
    stored_value(self, argument, &argument->fill);
  if (argument->value_count)
    check_values(self, argument, spec.shape);
  if (argument->field_count) {
    calculator trial = *self;
    make_structs(&trial, layout, 0, 1, pool); /* finds the errors in the fields' formulas */
    spec.type = CLS_UINT8;
    spec.shape[argument->shape.count] = layout->bytes;
    spec.generate = fill_structs;
    spec.context = layout;
  }
  return spec;
}

void custom_declare(const calculator *self, const custom_argument *argument, cls_job *handle) {
  job *plan = job_of(handle);
  arena unkept = {0}, *pool = plan ? &plan->pool : &unkept;
  bool has_fields = argument->field_count || argument->lanes == 3;
  element_layout *layout = has_fields ? arena_allocate(pool, 1, sizeof *layout) : NULL;
  if (has_fields)
    *layout = layout_of(self, argument, self->item->precision, pool);
  cls_buffer spec = spec_of(self, argument, layout, pool);
  arena_free(&unkept);
  if (!plan)
    return;
  if (argument->image.kind)
    handle->api->declare_image(handle, &spec, &argument->image);
  else
    handle->api->declare(handle, &spec);
  planned_buffer *buffer = job_find_buffer(plan, spec.name);
  if (!buffer)
    return;
  if (has_fields)
    plan_fields(plan, buffer, layout, argument->shape.count);
  buffer->has_lanes = argument->lanes > 1;
  buffer->is_shapeless =
      argument->shape.count == 1 && !argument->field_count && !argument->image.kind;
  buffer->is_refilled = spec.role == CLS_SCRATCH && has_starting_values(argument);
}
