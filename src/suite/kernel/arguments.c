/* Reads the items of `args`: buffers, images, samplers, values and local memory. */
#include "suite/kernel/spec_reader.h"

#include "base/keys.h"
#include "base/pixels.h"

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

static bool read_role(const spec_reader *self, const node *written, custom_argument *result) {
  static const cls_role roles[] = {CLS_INPUT,   CLS_CONSTANT, CLS_OUTPUT,  CLS_IN_OUT,
                                   CLS_SCRATCH, CLS_SCRATCH,  CLS_CONSTANT};
  cls_value role = {0};
  node canonical = *written;
  if (written->kind == NODE_SCALAR && names_find(CLS_WORDS("inout", "in_out"), written->text) >= 0)
    canonical.text = "in-out"; /* or else the nearest name would be input */
  if (!node_read_value(&canonical, &argument_keys[ARGUMENT_ROLE], &role, self->error))
    return false;
  result->role = roles[(size_t)role.number];
  result->kind = strcmp(role.word, "local") == 0  ? CLS_ARGUMENT_LOCAL
                 : strcmp(role.word, "none") == 0 ? CLS_ARGUMENT_NULL
                                                  : CLS_ARGUMENT_BUFFER;
  return true;
}

/* Sets *position to that of the word among the key's, or with NULL of the key's default. */
static bool read_word(const spec_reader *self, const node *written, const cls_key *key,
                      unsigned *position) {
  cls_value word = {0};
  bool fine = written ? node_read_value(written, key, &word, self->error)
                      : key_read(key, key->fallback, &word);
  *position = (unsigned)word.number;
  return fine;
}

static bool read_sampler(const spec_reader *self, const node *const *parts,
                         custom_argument *result) {
  const node *written = parts[ARGUMENT_SAMPLER], *settings[SAMPLER_KEY_COUNT];
  unsigned words[SAMPLER_KEY_COUNT] = {0};
  bool fine = spec_allow_keys(self, parts, CLS_BIT(ARGUMENT_SAMPLER), "a sampler") &&
              node_expect(written, NODE_MAP, "sampler", self->error) &&
              map_bind_keys(written, "sampler key", sampler_keys, settings, self->error);
  for (sampler_key key = 0; fine && key < SAMPLER_KEY_COUNT; key++)
    fine = read_word(self, settings[key], &sampler_keys[key], &words[key]);
  result->kind = CLS_ARGUMENT_SAMPLER;
  result->sampler = words[SAMPLER_EDGE] + words[SAMPLER_COORDINATES] * CLS_SAMPLER_NORMALIZED +
                    words[SAMPLER_FILTER] * CLS_SAMPLER_LINEAR;
  return fine &&
         (sampler_is_valid(result->sampler) ||
          node_fail(written, self->error, "an edge that repeats needs coordinates: normalized"));
}

static bool read_by_value(spec_reader *self, const node *written, const node *const *parts,
                          custom_argument *result) {
  result->kind = CLS_ARGUMENT_SCALAR;
  if (!spec_read_contents(self, written, parts, result))
    return false;
  bool is_array = parts[ARGUMENT_IMAGE] || parts[ARGUMENT_CHANNELS];
  for (size_t key = ARGUMENT_COUNT; key <= ARGUMENT_FILL; key++)
    is_array |= parts[key] != NULL;
  if (is_array || !(parts[ARGUMENT_VALUE] || result->field_count))
    return node_fail(written, self->error,
                     "an argument needs a role and a count, or for a number only a value");
  return spec_read_values(self, written, parts, result);
}

static bool read_image_format(const spec_reader *self, const node *const *parts,
                              custom_argument *result) {
  if (!parts[ARGUMENT_IMAGE])
    return spec_allow_keys(self, parts, ~CLS_BIT(ARGUMENT_CHANNELS), "what is no image");
  if (result->kind == CLS_ARGUMENT_LOCAL)
    return node_fail(parts[ARGUMENT_ROLE], self->error, "an image cannot be local");
  unsigned kind = 0, channels = 0;
  bool fine =
      spec_allow_keys(self, parts, ~CLS_BIT(ARGUMENT_FIELDS), "an image") &&
      read_word(self, parts[ARGUMENT_IMAGE], &argument_keys[ARGUMENT_IMAGE], &kind) &&
      read_word(self, parts[ARGUMENT_CHANNELS], &argument_keys[ARGUMENT_CHANNELS], &channels);
  result->image = (cls_image){(cls_image_kind)(CLS_IMAGE_1D + kind), (cls_channels)channels, false};
  return fine;
}

static bool check_image(const spec_reader *self, const node *const *parts, const node *shape,
                        const custom_argument *image) {
  static const char *const shapes[] = {"[w]", "[w]", "[h, w]", "[layers, h, w]", "[depth, h, w]"};
  size_t kind = image->image.kind - CLS_IMAGE_1D;
  if (image->lanes > 1 || cls_type_bytes(image->type) > 4)
    return node_fail(
        parts[ARGUMENT_TYPE], self->error,
        "an image's type is that of one channel, of at most 32 bits, such as float or unorm8");
  return image->shape.count == image_rank(image->image.kind) ||
         node_fail(shape, self->error, "a %s image takes shape: %s, in pixels",
                   image_kind_names[kind], shapes[kind]);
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
  if (result->kind == CLS_ARGUMENT_NULL) /* the other keys may stay from when it was a buffer */
    return !parts[ARGUMENT_IMAGE] ||
           node_fail(parts[ARGUMENT_IMAGE], self->error, "OpenCL has no null image");
  if (!read_image_format(self, parts, result) || !spec_read_contents(self, written, parts, result))
    return false;
  if (parts[ARGUMENT_VALUE] && !count && !shape)
    return node_fail(parts[ARGUMENT_VALUE], self->error,
                     "a number has no role, and a buffer needs a count or a shape");
  if (!count == !shape)
    return node_fail(written, self->error, "this argument needs either a count or a shape");
  if (!result->name && result->kind == CLS_ARGUMENT_BUFFER)
    return node_fail(written, self->error, "a buffer needs a name");
  if (result->kind == CLS_ARGUMENT_BUFFER && would_share_a_file(self->kernel, result))
    return node_fail(parts[ARGUMENT_NAME], self->error,
                     "two inputs, or two outputs, must differ in more than letter case");
  return spec_read_formulas(self, count ? count : shape, count ? "count" : "shape",
                            &result->shape) &&
         (!result->image.kind || check_image(self, parts, count ? count : shape, result)) &&
         spec_read_values(self, written, parts, result);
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
  if (parts[ARGUMENT_SAMPLER])
    return read_sampler(self, parts, result);
  return (parts[ARGUMENT_ROLE] ? read_array : read_by_value)(self, written, parts, result);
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
