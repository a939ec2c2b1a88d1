/* Turns each declared argument into the keys of a buffer, an image, a sampler or a value. */
#include "init/arguments.h"

#include "base/arena_format.h"
#include "base/elements.h"
#include "base/pixels.h"
#include "init/source_text.h"
#include "suite/yaml/emit.h"

#include <clsuite.h>
#include <strings.h>

typedef struct {
  const studied_kernel *kernel;
  const declared_argument *declared;
  text *line;
  text guesses;
} item_writer;

void add_name(text *suite, const char *name) {
  bool is_boolean = names_find(CLS_WORDS("true", "false", "yes", "no", "on", "off"), name) >= 0;
  (is_boolean ? yaml_add_quoted : yaml_add_scalar)(suite, name);
}

static void note_guess(item_writer *self, const char *guess) {
  text_separate(&self->guesses, "; ");
  text_add_printable(&self->guesses, guess);
}

/* The lanes of a typedef come from its size, in which 3 look like 4. */
static number_type type_of(const declared_argument *declared) {
  number_type named = number_type_named(declared->type, strcspn(declared->type, " *"));
  if (named.element || !declared->element)
    return named;
  return (number_type){declared->element, declared->bytes / cls_type_bytes(declared->element)};
}

/* Suites refuse int8, int16 and their unsigned forms, which NumPy's users would misread. */
static bool has_refused_name(number_type type) {
  return type_as_signed(type.element) == CLS_INT32 && type.lanes >= 8;
}

static void add_type(item_writer *self, number_type type) {
  const char *written = self->declared->type;
  bool is_real = self->kernel->has_real && cls_is_float(type.element) &&
                 (strncmp(written, "real", 4) == 0 || strncmp(written, "storage", 7) == 0);
  text_format(self->line, ", type: %s", is_real ? "real" : type_name_in_kernels(type.element));
  if (type.lanes > 1)
    text_format(self->line, "%zu", type.lanes);
}

/* Random bits, the default, would be far out of bounds as indices. */
static void add_index_range(item_writer *self, cls_type type) {
  static const char guess[] = "small integers, in case they are indices";
  if (cls_is_float(type) || cls_type_bytes(type) == 1)
    return;
  text_add(self->line, cls_type_bytes(type) == 2 ? ", range: [0, 255]" : ", range: [0, n - 1]");
  if (!strstr(text_string(&self->guesses), guess))
    note_guess(self, guess);
}

/* Returns the reason for it. A vector such as `int2 size` holds the extents. */
static const char *add_value(item_writer *self, const char *name, number_type type) {
  value_guess guess = guess_value(&self->kernel->range, name, type.element);
  if (type.lanes > 1 && self->kernel->range.is_square && strcmp(guess.value, "n") == 0)
    guess = guess_value(&self->kernel->range, "width", type.element);
  text_format(self->line, ", value: %s", guess.value);
  return guess.reason;
}

/* Stands for a struct whose size alone is known. */
static field_list opaque_fields(size_t bytes, arena *pool) {
  struct_field *field = arena_allocate(pool, 1, sizeof *field);
  *field = bytes % 4 ? (struct_field){"bytes", {CLS_UINT8, 1}, bytes}
                     : (struct_field){"words", {CLS_UINT32, 1}, bytes / 4};
  return (field_list){field, 1};
}

static void add_fields(item_writer *self) {
  const declared_argument *declared = self->declared;
  arena *pool = self->kernel->pool;
  field_list fields =
      source_struct_fields(self->kernel->source, declared->type, declared->bytes, pool);
  bool is_known = fields.count > 0;
  for (size_t at = 0; at < fields.count; at++)
    is_known &= !has_refused_name(fields.items[at].type);
  if (!is_known)
    fields = opaque_fields(declared->bytes, pool);
  bool holds_settings = declared->kind == DECLARED_VALUE || declared->kind == DECLARED_CONSTANT;
  note_guess(self, !is_known
                       ? arena_format(pool, "only its size is known, %zu bytes: write its fields",
                                      declared->bytes)
                   : holds_settings ? "the fields' values, by their names"
                                    : "the fields, from the source");
  text_add(self->line, ", fields: [");
  for (const struct_field *field = fields.items; field < fields.items + fields.count; field++) {
    text_add(self->line, field == fields.items ? "{name: " : ", {name: ");
    add_name(self->line, field->name);
    add_type(self, field->type);
    if (field->length)
      text_format(self->line, ", count: %zu", field->length);
    if (holds_settings || !is_known)
      add_value(self, field->name, field->type);
    else
      add_index_range(self, field->type.element);
    text_add(self->line, "}");
  }
  text_add(self->line, "]");
}

static void add_array(item_writer *self, number_type type, size_t multiple, const char *count) {
  if (has_refused_name(type)) {
    multiple *= type.lanes;
    type.lanes = 1;
  }
  if (type.element)
    add_type(self, type);
  if (multiple > 1)
    text_format(self->line, ", count: %zu * %s", multiple, count);
  else
    text_format(self->line, ", count: %s", count);
}

/* A pointer to bytes or to void often stands for data of the type that it is cast to. */
static number_type buffer_type(item_writer *self) {
  number_type type = type_of(self->declared), cast = source_cast_type(self->kernel->body);
  size_t bytes = self->declared->bytes;
  if (bytes > 1 || (bytes == 1 && !cast.element))
    return type;
  note_guess(self, cast.element ? "the type, from a cast in the kernel" : "the type");
  return cast.element ? cast : (number_type){CLS_FP32, 1};
}

/* A pointer that is not const may be read, or written in part, and only in-out allows both. */
static void add_buffer(item_writer *self) {
  const declared_argument *declared = self->declared;
  bool is_constant = declared->kind == DECLARED_CONSTANT;
  text_format(self->line, ", role: %s",
              is_constant            ? "constant"
              : declared->is_written ? "in-out"
                                     : "input");
  note_guess(self, is_constant ? "constant memory, so it is handed over once"
                   : declared->is_written
                       ? "not const; make it output if it is all written and never read"
                       : "const, so an input");
  number_type type = buffer_type(self);
  /* Every device has 64 KiB of constant memory, and some no more. */
  enum { CONSTANT_BYTES = 65536 };
  const range_guess *range = &self->kernel->range;
  size_t most = (size_t)cls_max(1, CONSTANT_BYTES / cls_max(1, declared->bytes) / range->layers);
  bool is_capped = is_constant && range->extent * (range->is_square ? range->extent : 1) > most;
  add_array(self, type, range->layers,
            is_capped ? arena_format(self->kernel->pool, "%zu", most) : "n");
  if (type.element)
    add_index_range(self, type.element);
  else
    add_fields(self);
}

static void add_local(item_writer *self) {
  const size_t *group = self->kernel->range.group;
  number_type type = type_of(self->declared);
  text_add(self->line, ", role: local");
  note_guess(self, type.element ? "an element for each work-item of a group"
                                : "64 bytes for each work-item of a group");
  add_array(self, type.element ? type : (number_type){CLS_FP32, 16}, 1,
            arena_format(self->kernel->pool, "%zu", group[0] * group[1] * group[2]));
}

/* The function that reads or writes an image tells what its channels hold. */
static const char *channel_type(const item_writer *self) {
  static const struct {
    const char *suffix, *type;
  } functions[] = {{"f", "float"}, {"ui", "uint"}, {"i", "int"}, {"h", "half"}};
  const studied_kernel *kernel = self->kernel;
  for (size_t at = 0; at < CLS_LENGTH(functions); at++)
    if (strstr(kernel->body, arena_format(kernel->pool, "_image%s(%s,", functions[at].suffix,
                                          self->declared->name)))
      return functions[at].type;
  return "float";
}

static void add_image(item_writer *self) {
  const declared_argument *declared = self->declared;
  const range_guess *range = &self->kernel->range;
  text_format(self->line, ", role: %s, image: %s, channels: rgba, type: %s, shape: ",
              !declared->is_written ? "input"
              : declared->is_read   ? "in-out"
                                    : "output",
              image_kind_names[declared->image - CLS_IMAGE_1D], channel_type(self));
  if (image_rank(declared->image) == 3)
    text_format(self->line, "[%zu, h, w]", range->layers);
  else if (image_rank(declared->image) == 2)
    text_add(self->line, "[h, w]");
  else
    text_add(self->line, range->dimensions > 1 && declared->image == CLS_IMAGE_1D ? "[w]" : "[n]");
  note_guess(self, "the format and the shape");
}

/* Suites match buffers' names in any letter case, so A and a need more to tell them apart. */
static const char *unique_name(const studied_kernel *kernel, size_t position) {
  const declared_argument *all = kernel->signature->arguments;
  bool is_taken = !name_is_identifier(all[position].name);
  for (size_t at = 0; at < position; at++)
    is_taken |= strcasecmp(all[at].name, all[position].name) == 0;
  return is_taken ? arena_format(kernel->pool, "argument_%zu", position + 1) : all[position].name;
}

static bool can_describe(const declared_argument *declared) {
  if (declared->kind == DECLARED_VALUE)
    return declared->bytes && !has_refused_name(type_of(declared));
  return declared->kind != DECLARED_IMAGE || declared->image;
}

bool add_argument(text *suite, const studied_kernel *kernel, size_t position, failure *error) {
  const declared_argument *declared = &kernel->signature->arguments[position];
  if (!can_describe(declared))
    return fail(error, "argument %zu of kernel %s is '%s %s', which a suite cannot describe",
                position + 1, kernel->signature->entry, declared->type, declared->name);
  item_writer self = {kernel, declared, suite, {0}};
  text_add(suite, "      - {name: ");
  add_name(suite, unique_name(kernel, position));
  if (declared->kind == DECLARED_SAMPLER) {
    text_add(suite, ", sampler: {coordinates: unnormalized, edge: clamp-to-edge, filter: nearest}");
    note_guess(&self, "all three settings");
  } else if (declared->kind == DECLARED_IMAGE) {
    add_image(&self);
  } else if (declared->kind == DECLARED_LOCAL) {
    add_local(&self);
  } else if (declared->kind != DECLARED_VALUE) {
    add_buffer(&self);
  } else if (declared->element) {
    add_type(&self, type_of(declared));
    note_guess(&self, add_value(&self, declared->name, type_of(declared)));
  } else {
    add_fields(&self);
  }
  text_format(suite, "}  # guess: %s\n", text_string(&self.guesses));
  text_free(&self.guesses);
  return true;
}
