/* Reads the items of `args`: buffers, numbers and local memory. */
#include "suite/kernel/spec_reader.h"

#include "base/elements.h"
#include "base/keys.h"

#include <stdlib.h>
#include <strings.h>

static const custom_argument *find(const custom_kernel *kernel, const char *name) {
  for (size_t at = 0; at < kernel->argument_count; at++)
    if (kernel->arguments[at]->name && strcmp(kernel->arguments[at]->name, name) == 0)
      return kernel->arguments[at];
  return NULL;
}

const custom_argument *spec_find_argument(const spec_reader *self, const node *name) {
  const custom_argument *found = find(self->kernel, name->text);
  const char *names[MAX_ARGUMENTS + 1] = {0};
  for (size_t at = 0, count = 0; !found && at < self->kernel->argument_count; at++)
    if (self->kernel->arguments[at]->name)
      names[count++] = self->kernel->arguments[at]->name;
  if (!found)
    node_fail_unknown(name, "argument", name->text, names, self->error);
  return found;
}

/* As in OpenCL C: float, uint4, real2; or as a precision: fp32. */
static bool read_type(const spec_reader *self, const node *written, custom_argument *result) {
  const char *names[CLS_UINT64 + 2] = {"real"};
  for (cls_type type = CLS_FP16; type <= CLS_UINT64; type++)
    names[type] = type_name_in_kernels(type);
  if (!node_expect(written, NODE_SCALAR, "type", self->error))
    return false;
  char *base = arena_copy(self->pool, written->text), *digits = base + strcspn(base, "0123456789");
  if (strcasecmp(base, "int8") == 0 || strcasecmp(base, "int16") == 0 ||
      strcasecmp(base, "uint8") == 0 || strcasecmp(base, "uint16") == 0)
    return node_fail(written, self->error,
                     "%s is a vector in OpenCL and a small integer in NumPy; write char, uchar, "
                     "short or ushort, or else int or uint with the lanes in the count",
                     base);
  int precision = names_find(precision_names, base);
  if (precision >= 0) {
    result->type = (cls_type)(CLS_FP16 + precision);
    result->lanes = 1;
    return true;
  }
  int lanes = names_find(CLS_WORDS("", "2", "4", "8", "16"), digits);
  *digits = '\0';
  int type = lanes < 0 ? -1 : names_find(names, base);
  result->type = (cls_type)(type < 0 ? 0 : type);
  result->lanes = lanes < 0 ? 1 : 1U << lanes;
  return type >= 0 || node_fail_unknown(written, "type", written->text, names, self->error);
}

static bool read_role(const spec_reader *self, const node *written, custom_argument *result) {
  static const cls_role roles[] = {CLS_INPUT,  CLS_CONSTANT, CLS_OUTPUT,
                                   CLS_IN_OUT, CLS_SCRATCH,  CLS_SCRATCH};
  cls_value role = {0};
  node canonical = *written;
  if (written->kind == NODE_SCALAR && names_find(CLS_WORDS("inout", "in_out"), written->text) >= 0)
    canonical.text = "in-out"; /* or else the nearest name would be input */
  if (!node_read_value(&canonical, &argument_keys[ARGUMENT_ROLE], &role, self->error))
    return false;
  result->role = roles[(size_t)role.number];
  result->kind = strcmp(role.word, "local") == 0 ? CLS_ARGUMENT_LOCAL : CLS_ARGUMENT_BUFFER;
  return true;
}

static bool read_scalar(spec_reader *self, const node *written, const node *const *parts,
                        custom_argument *result) {
  result->kind = CLS_ARGUMENT_SCALAR;
  bool is_array = false;
  for (size_t key = ARGUMENT_COUNT; key <= ARGUMENT_FILL; key++)
    is_array |= parts[key] != NULL;
  if (!parts[ARGUMENT_VALUE] || is_array)
    return node_fail(written, self->error,
                     "an argument needs a role and a count, or for a number only a value");
  if (result->lanes > 1)
    return node_fail(parts[ARGUMENT_TYPE], self->error, "pass a vector's lanes one by one");
  return spec_read_formula(self, parts[ARGUMENT_VALUE], &result->value);
}

static bool read_generator(spec_reader *self, const node *const *parts, custom_argument *result) {
  const node *range = parts[ARGUMENT_RANGE], *fill = parts[ARGUMENT_FILL];
  if ((range || fill) && !role_is_generated(result->role))
    return node_fail(range ? range : fill, self->error,
                     "only a buffer whose role is input, constant or in-out starts with values");
  if (range && (fill || node_length(range) != 2))
    return node_fail(range, self->error, "give either range: [LOW, HIGH] or fill: VALUE");
  self->knows_index = true;
  bool fine = spec_read_formula(self, fill, &result->value);
  self->knows_index = false;
  return fine && spec_read_formulas(self, range, "range", &result->range);
}

/* Under inputs and expected, names match in any letter case. */
static bool would_share_a_file(const custom_kernel *kernel, const custom_argument *buffer) {
  for (size_t at = 0; at < kernel->argument_count; at++) {
    const custom_argument *other = kernel->arguments[at];
    if (other->kind == CLS_ARGUMENT_BUFFER && strcasecmp(other->name, buffer->name) == 0 &&
        ((role_is_generated(other->role) && role_is_generated(buffer->role)) ||
         (role_is_checked(other->role) && role_is_checked(buffer->role))))
      return true;
  }
  return false;
}

static bool read_array(spec_reader *self, const node *written, const node *const *parts,
                       custom_argument *result) {
  const node *count = parts[ARGUMENT_COUNT], *shape = parts[ARGUMENT_SHAPE];
  if (!read_role(self, parts[ARGUMENT_ROLE], result))
    return false;
  if (parts[ARGUMENT_VALUE])
    return node_fail(parts[ARGUMENT_VALUE], self->error,
                     "value is for a number, which has no role; a buffer takes fill");
  if (!count == !shape)
    return node_fail(written, self->error, "this argument needs either a count or a shape");
  if (!result->name && result->kind == CLS_ARGUMENT_BUFFER)
    return node_fail(written, self->error, "a buffer needs a name");
  if (result->kind == CLS_ARGUMENT_BUFFER && would_share_a_file(self->kernel, result))
    return node_fail(parts[ARGUMENT_NAME], self->error,
                     "two inputs, or two outputs, must differ in more than letter case");
  return spec_read_formulas(self, count ? count : shape, count ? "count" : "shape",
                            &result->shape) &&
         read_generator(self, parts, result);
}

static bool read_argument(spec_reader *self, const node *written, custom_argument *result) {
  const node *parts[ARGUMENT_KEY_COUNT];
  if (!node_expect(written, NODE_MAP, "an item of args", self->error) ||
      !map_bind_keys(written, "argument key", argument_keys, parts, self->error))
    return false;
  const node *name = parts[ARGUMENT_NAME];
  if (name && !node_expect_identifier(name, "name", self->error))
    return false;
  if (name && find(self->kernel, name->text))
    return node_fail(name, self->error, "there is already an argument called %.100s", name->text);
  result->name = name ? name->text : NULL;
  if (!parts[ARGUMENT_TYPE])
    return node_fail(written, self->error, "this argument needs a type, such as float or real");
  return read_type(self, parts[ARGUMENT_TYPE], result) &&
         (parts[ARGUMENT_ROLE] ? read_array : read_scalar)(self, written, parts, result);
}

const custom_argument *spec_read_argument(spec_reader *self, const node *written) {
  custom_kernel *kernel = self->kernel;
  if (kernel->argument_count == MAX_ARGUMENTS) {
    node_fail(written, self->error, "past the limit of %d arguments", MAX_ARGUMENTS);
    return NULL;
  }
  custom_argument *result = arena_allocate(self->pool, 1, sizeof *result);
  if (!read_argument(self, written, result))
    return NULL;
  return kernel->arguments[kernel->argument_count++] = result;
}
