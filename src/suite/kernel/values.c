/* Reads what an argument holds: its type or its fields, and their values. */
#include "suite/kernel/spec_reader.h"

#include "base/elements.h"
#include "base/pixels.h"

#include <stdlib.h>
#include <strings.h>

enum { MOST_FIELDS = 256, DEEPEST_STRUCT = 8 };

bool spec_allow_keys(const spec_reader *self, const node *const *parts, unsigned allowed,
                     const char *what) {
  for (argument_key key = ARGUMENT_NAME + 1; key < ARGUMENT_KEY_COUNT; key++)
    if (parts[key] && !(allowed & CLS_BIT(key)))
      return node_fail(parts[key], self->error, "%s takes no %s", what, argument_keys[key].name);
  return true;
}

/* As in OpenCL C: float, uint4, real2; or as a precision: fp32. Names such as int8 are both, and
   are taken only where `is_vector` settles it. */
static bool read_type(const spec_reader *self, const node *written, bool is_vector,
                      custom_argument *result) {
  const char *names[CLS_UINT64 + 2] = {"real"};
  for (cls_type type = CLS_FP16; type <= CLS_UINT64; type++)
    names[type] = type_name_in_kernels(type);
  if (!node_expect(written, NODE_SCALAR, "type", self->error))
    return false;
  for (cls_type type = CLS_FP16; type <= CLS_UINT64; type++) {
    if (normalized_type_name(type) && strcasecmp(written->text, normalized_type_name(type)) == 0) {
      result->type = type;
      result->lanes = 1;
      result->image.is_normalized = true;
      return result->image.kind ||
             node_fail(written, self->error, "%s is for images only", written->text);
    }
  }
  if (strncasecmp(written->text, "image", 5) == 0 || strcasecmp(written->text, "sampler_t") == 0)
    return node_fail(written, self->error,
                     "write an image as {image: 2d, channels: rgba, type: float, shape: [h, w]}, "
                     "and a sampler as {sampler: {filter: nearest}}");
  char *base = arena_copy(self->pool, written->text), *digits = base + strcspn(base, "0123456789");
  bool is_ambiguous = names_find(CLS_WORDS("int8", "int16", "uint8", "uint16"), base) >= 0;
  if (is_ambiguous && !is_vector)
    return node_fail(written, self->error,
                     "%s is a vector in OpenCL and a small integer in NumPy; write char, uchar, "
                     "short or ushort, or else int or uint with the lanes in the count, or list a "
                     "value for each lane",
                     base);
  int precision = names_find(precision_names, base);
  if (precision >= 0 && !is_ambiguous) {
    result->type = (cls_type)(CLS_FP16 + precision);
    result->lanes = 1;
    return true;
  }
  int lanes = names_find(CLS_WORDS("", "2", "3", "4", "8", "16"), digits);
  *digits = '\0';
  int type = lanes < 0 ? -1 : names_find(names, base);
  result->type = (cls_type)(type < 0 ? 0 : type);
  result->lanes = lanes > 0 ? (unsigned)strtoul(written->text + (digits - base), NULL, 10) : 1;
  return type >= 0 || node_fail_unknown(written, "type", written->text, names, self->error);
}

static bool read_field(spec_reader *self, const node *written, const custom_argument *whole,
                       custom_argument *result) {
  const node *parts[ARGUMENT_KEY_COUNT];
  if (!node_expect(written, NODE_MAP, "a field", self->error) ||
      !map_bind_keys(written, "field key", argument_keys, parts, self->error))
    return false;
  const node *name = parts[ARGUMENT_NAME], *count = parts[ARGUMENT_COUNT];
  if (!name)
    return node_fail(written, self->error, "a field needs a name");
  if (!node_expect_identifier(name, "name", self->error))
    return false;
  for (const custom_argument *other = whole->fields; other < result; other++)
    if (strcmp(other->name, name->text) == 0)
      return node_fail(name, self->error, "there is already a field called %.100s", name->text);
  *result = (custom_argument){name->text, whole->kind, .role = whole->role};
  unsigned of_numbers = CLS_BIT(ARGUMENT_TYPE) | CLS_BIT(ARGUMENT_COUNT) | CLS_BIT(ARGUMENT_VALUE);
  if (whole->kind != CLS_ARGUMENT_SCALAR)
    of_numbers |= CLS_BIT(ARGUMENT_RANGE) | CLS_BIT(ARGUMENT_FILL);
  result->shape.count = count != NULL;
  return (parts[ARGUMENT_FIELDS]
              ? spec_allow_keys(self, parts, CLS_BIT(ARGUMENT_FIELDS), "an inner struct")
              : spec_allow_keys(self, parts, of_numbers, "this field")) &&
         spec_read_formula(self, count, result->shape.items) &&
         spec_read_contents(self, written, parts, result) &&
         spec_read_values(self, written, parts, result);
}

static bool read_fields(spec_reader *self, const node *list, custom_argument *result) {
  size_t count = node_length(list);
  self->field_count = (self->depth ? self->field_count : 0) + count;
  if (count == 0 || self->field_count > MOST_FIELDS || self->depth == DEEPEST_STRUCT)
    return node_fail(list, self->error,
                     "a struct takes 1 to %d fields in all, at most %d levels deep", MOST_FIELDS,
                     DEEPEST_STRUCT);
  bool fine = node_store_count(self->input->store, count, list, self->error);
  result->fields = arena_allocate(self->pool, count, sizeof *result->fields);
  self->depth++;
  for (size_t at = 0; fine && at < count; at++)
    fine = read_field(self, node_item(list, at), result, &result->fields[result->field_count++]);
  self->depth--;
  return fine;
}

bool spec_read_contents(spec_reader *self, const node *written, const node *const *parts,
                        custom_argument *result) {
  const node *type = parts[ARGUMENT_TYPE], *fields = parts[ARGUMENT_FIELDS];
  if (type && fields)
    return node_fail(type, self->error, "a struct has fields in place of a type");
  if (!type && !fields)
    return node_fail(written, self->error, "this argument needs a type, such as float or real");
  bool is_vector =
      node_length(parts[ARGUMENT_VALUE]) > 1 && !parts[ARGUMENT_COUNT] && !parts[ARGUMENT_SHAPE];
  return type ? read_type(self, type, is_vector, result) : read_fields(self, fields, result);
}

static bool read_list(spec_reader *self, const node *list, custom_argument *result) {
  size_t count = result->value_count = node_length(list);
  /* An array's length may differ by case, so it is checked later. */
  bool is_array = self->depth ? result->shape.count > 0 : result->kind == CLS_ARGUMENT_BUFFER;
  if (list && (count == 0 || (count != 1 && count != result->lanes && !is_array)))
    return node_fail(list, self->error, "there are %zu values for a type with %u", count,
                     result->lanes);
  if (list && !node_store_count(self->input->store, count, list, self->error))
    return false;
  result->values = arena_allocate(self->pool, count, sizeof *result->values);
  for (size_t at = 0; at < count; at++)
    if (!spec_read_formula(self, node_item(list, at), &result->values[at]))
      return false;
  return true;
}

bool spec_read_values(spec_reader *self, const node *written, const node *const *parts,
                      custom_argument *result) {
  const node *range = parts[ARGUMENT_RANGE], *fill = parts[ARGUMENT_FILL],
             *value = parts[ARGUMENT_VALUE];
  const node *any = range ? range : fill ? fill : value;
  if (result->field_count)
    return !any || node_fail(any, self->error, "a struct's values go on its fields");
  if (result->kind == CLS_ARGUMENT_SCALAR && !value)
    return node_fail(written, self->error,
                     "a field of a struct that is passed by value needs a value");
  if (any && (result->kind == CLS_ARGUMENT_LOCAL || result->role == CLS_OUTPUT))
    return node_fail(
        any, self->error,
        "only a buffer whose role is input, constant, in-out or scratch starts with values");
  if (value && any != value)
    return node_fail(value, self->error, "give only one of value, range and fill");
  if (range && (fill || node_length(range) != 2))
    return node_fail(range, self->error, "give either range: [LOW, HIGH] or fill: VALUE");
  self->knows_index = true;
  bool fine = spec_read_formula(self, fill, &result->fill);
  self->knows_index = false;
  return fine && spec_read_formulas(self, range, "range", &result->range) &&
         read_list(self, value, result);
}
