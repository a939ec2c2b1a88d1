/* A number or a vector is aligned to its size, and a struct to its most aligned field. */
#include "custom/layout.h"

#include "base/arena_format.h"
#include "base/elements.h"

typedef struct {
  const calculator *numbers;
  cls_type real;
  arena *pool;
  element_layout result;
} layout_builder;

static size_t count_fields(const custom_argument *argument) {
  size_t count = argument->field_count == 0;
  for (size_t at = 0; at < argument->field_count; at++)
    count += count_fields(&argument->fields[at]);
  return count;
}

static size_t alignment_of(const custom_argument *argument, cls_type real) {
  size_t most = stored_lanes(argument) * cls_type_bytes(argument->type ? argument->type : real);
  for (size_t at = 0; at < argument->field_count; at++)
    most = (size_t)cls_max(most, alignment_of(&argument->fields[at], real));
  return most;
}

static void add_numbers(layout_builder *self, const custom_argument *field, const char *path,
                        bool is_inner) {
  element_layout *result = &self->result;
  size_t bytes = alignment_of(field, self->real);
  uint64_t length = 1;
  if (is_inner)
    formula_extents(self->numbers, &field->shape, &length);
  if (is_inner && field->shape.count && result->bytes + length * bytes > MAX_ELEMENT_BYTES) {
    formula_fail(self->numbers, field->shape.items, "the struct is past the limit of %d bytes",
                 MAX_ELEMENT_BYTES);
    length = 1;
  }
  if (is_inner && field->value_count > 1 && field->value_count != length * field->lanes)
    formula_fail(self->numbers, field->values, "there are %zu values for %zu numbers",
                 field->value_count, (size_t)length * field->lanes);
  result->fields[result->count++] = (laid_field){
      field, path, field->type ? field->type : self->real, result->bytes, (size_t)length};
  result->bytes += (size_t)length * bytes;
}

static void add(layout_builder *self, const custom_argument *field, const char *path,
                bool is_inner) {
  size_t alignment = alignment_of(field, self->real), *bytes = &self->result.bytes;
  *bytes = (size_t)cls_round_up(*bytes, alignment);
  if (!field->field_count)
    add_numbers(self, field, path, is_inner);
  for (const custom_argument *each = field->fields;
       each && each < field->fields + field->field_count; each++)
    add(self, each, arena_format(self->pool, "%s.%s", path, each->name), true);
  *bytes = (size_t)cls_round_up(*bytes, alignment);
}

element_layout layout_of(const calculator *self, const custom_argument *argument, cls_type real,
                         arena *pool) {
  layout_builder builder = {
      self,
      real,
      pool,
      {.fields = arena_allocate(pool, count_fields(argument), sizeof(laid_field)),
       .role = argument->role}};
  add(&builder, argument, argument->name ? argument->name : "", false);
  return builder.result;
}

void layout_store(const laid_field *laid, size_t index, double value, void *element) {
  size_t lanes = laid->field->lanes;
  elements_store(laid->type, (char *)element + laid->offset,
                 index / lanes * stored_lanes(laid->field) + index % lanes, 1, &value);
}

double layout_given_value(const calculator *self, const laid_field *laid, size_t index) {
  const custom_argument *field = laid->field;
  return formula_value(self, &field->values[index % field->value_count], laid->type);
}
