/* Describes buffers, images and fields in C, and writes their data and expected values. */
#include "repro/case_buffers.h"

#include "base/elements.h"
#include "base/names.h"
#include "execute/buffers.h"
#include "repro/c_text.h"

#include <ctype.h>
#include <inttypes.h>

enum { LONGEST_NAME_IN_FILES = 64 };

typedef struct {
  text *code;
  repro_folder folder;
  const execution *run;
  text stem; /* of the files of the buffer or field that is being written */
} writer;

/* Writes an array to a file, and names that in the member KIND_file. */
static void add_array(writer *self, const char *kind, const void *array, uint64_t bytes) {
  text file = {0};
  text_format(&file, "%s.%s", text_string(&self->stem), kind);
  repro_write_bytes(self->folder, text_string(&file), array, (size_t)bytes);
  text_format(self->code, ",\n     .%s_file = \"%s\"", kind, text_string(&file));
  text_free(&file);
}

static void add_expected(writer *self, const planned_buffer *part, const expectation *expected) {
  if (expected->bytes) {
    add_array(self, "bytes", expected->bytes, part->bytes);
  } else if (expected->values) {
    uint64_t bytes = part->count * sizeof(double);
    add_array(self, "expected", expected->values, bytes);
    if (expected->widest_element > 0 || expected->device_bound > 0 || expected->known < part->count)
      add_array(self, "bounds", expected->bounds, bytes);
  }
}

/* The constants for images differ from each other, whatever they describe. */
static const char *constant_name(cl_uint value) {
#define NAMED(constant)                                                                            \
  { constant, #constant }
  static const struct {
    cl_uint value;
    const char *name;
  } constants[] = {NAMED(CL_MEM_OBJECT_IMAGE1D),
                   NAMED(CL_MEM_OBJECT_IMAGE1D_BUFFER),
                   NAMED(CL_MEM_OBJECT_IMAGE2D),
                   NAMED(CL_MEM_OBJECT_IMAGE2D_ARRAY),
                   NAMED(CL_MEM_OBJECT_IMAGE3D),
                   NAMED(CL_RGBA),
                   NAMED(CL_BGRA),
                   NAMED(CL_RG),
                   NAMED(CL_R),
                   NAMED(CL_HALF_FLOAT),
                   NAMED(CL_FLOAT),
                   NAMED(CL_SIGNED_INT8),
                   NAMED(CL_SIGNED_INT16),
                   NAMED(CL_SIGNED_INT32),
                   NAMED(CL_UNSIGNED_INT8),
                   NAMED(CL_UNSIGNED_INT16),
                   NAMED(CL_UNSIGNED_INT32),
                   NAMED(CL_SNORM_INT8),
                   NAMED(CL_SNORM_INT16),
                   NAMED(CL_UNORM_INT8),
                   NAMED(CL_UNORM_INT16)};
  for (size_t at = 0; at < CLS_LENGTH(constants); at++)
    if (constants[at].value == value)
      return constants[at].name;
  return NULL;
}

static void add_image(writer *self, const planned_buffer *buffer) {
  image_spec image = buffer_image_spec(buffer);
  cl_image_format format = image_opencl_format(&image);
  const char *kind = constant_name(image_opencl_description(&image).image_type),
             *order = constant_name(format.image_channel_order),
             *type = constant_name(format.image_channel_data_type);
  if (!kind || !order || !type) {
    fail(&self->run->job->stop, "export cannot write the format of the image %s",
         buffer->spec.name);
    return;
  }
  text_format(self->code,
              ",\n     .image = &(image){%s, {%s, %s}, %s,\n                       {%" PRIu64
              ", %" PRIu64 ", %" PRIu64 "}}",
              kind, order, type, image.is_read_only ? "CL_MEM_READ_ONLY" : "CL_MEM_READ_WRITE",
              image.extents[0], image.extents[1], image.extents[2]);
}

/* Begins the initializer of a buffer or a field. */
static void add_elements(text *code, const planned_buffer *part) {
  const cls_buffer *spec = &part->spec;
  c_add_literal(code, "    {.name = ", spec->name, ", .type = ");
  for (const char *letter = type_name_in_kernels(spec->type); *letter; letter++)
    text_format(code, "%c", toupper((unsigned char)*letter));
  text_format(code, ", .count = %" PRIu64 ", .shape = {%" PRIu64, part->count,
              cls_max(1, spec->shape[0]));
  for (size_t axis = 1; axis < CLS_LENGTH(spec->shape) && spec->shape[axis]; axis++)
    text_format(code, ", %" PRIu64, spec->shape[axis]);
  text_format(code, "},\n     .bytes = %" PRIu64, part->bytes);
}

static void name_files(writer *self, size_t index) {
  const char *name = self->run->job->buffers[index].spec.name;
  bool is_plain = name_is_identifier(name) && strlen(name) <= LONGEST_NAME_IN_FILES;
  text_clear(&self->stem);
  text_format(&self->stem, "%zu-%s", index, is_plain ? name : "buffer");
}

static void add_fields(writer *self, size_t index, const expectation *expected) {
  const planned_buffer *buffer = &self->run->job->buffers[index];
  text_format(self->code, ",\n     .field_count = %zu, .fields = (buffer[]){\n",
              buffer->field_count);
  for (size_t at = 0; at < buffer->field_count; at++) {
    const planned_buffer *field = &buffer->fields[at];
    name_files(self, index);
    text_format(&self->stem, "-%zu", at);
    add_elements(self->code, field);
    text_format(self->code, ", .offset = %zu, .length = %zu, .stride = %zu", field->offset,
                field->field_bytes, field->stride);
    add_expected(self, field, &expected->fields[at]);
    text_add(self->code, "},\n");
  }
  text_add(self->code, "    }");
}

static void add_buffer(writer *self, size_t index, const expectation *expected) {
  const job *plan = self->run->job;
  const planned_buffer *buffer = &plan->buffers[index];
  cls_role role = buffer->spec.role;
  image_spec image = buffer_image_spec(buffer);
  text *code = self->code;
  name_files(self, index);
  add_elements(code, buffer);
  text_format(code, ", .allocated = %zu",
              image_is_opaque(&image) ? (size_t)buffer->bytes
                                      : guarded_length(self->run, buffer->bytes));
  bool is_whole = plan->item->settings.scope == SCOPE_END_TO_END;
  c_add_flag(code, "is_complex", buffer->spec.is_complex);
  c_add_flag(code, "is_scratch", role_stays_on_device(role));
  c_add_flag(code, "is_refilled", buffer->is_refilled);
  c_add_flag(code, "is_uploaded", is_whole ? role_is_uploaded(role) : role == CLS_IN_OUT);
  c_add_flag(code, "is_downloaded", is_whole && role_is_downloaded(role));
  c_add_flag(code, "garbage_could_pass", buffer->image.is_normalized && role == CLS_OUTPUT);
  if (buffer->spec.is_image)
    add_image(self, buffer);
  if (buffer->generated)
    add_array(self, "data", buffer->generated, buffer->bytes);
  if (expected && buffer->field_count && role_is_checked(role))
    add_fields(self, index, expected);
  else if (expected)
    add_expected(self, buffer, expected);
  text_add(code, "},\n");
}

void add_buffer_table(text *code, repro_folder folder, const execution *run,
                      const expectation *expected) {
  writer self = {code, folder, run, {0}};
  text_add(code, "\nstatic buffer buffers[] = {\n");
  for (size_t at = 0; at < run->job->buffer_count; at++)
    add_buffer(&self, at, expected ? &expected[at] : NULL);
  text_add(code, "};\n");
  text_free(&self.stem);
}
