/* Writes a plan as C. Users' text goes only into string literals, and never into a comment. */
#include "repro/case_header.h"

#include "base/elements.h"
#include "base/names.h"
#include "execute/buffers.h"
#include "execute/kernels.h"
#include "opencl/source.h"

#include <ctype.h>
#include <inttypes.h>
#include <math.h>

enum { LONGEST_NAME_IN_FILES = 64 };

typedef struct {
  text code;
  repro_folder folder;
  const execution *run;
  job *plan;
} writer;

/* A question mark could start a trigraph. */
static void add_literal(text *code, const char *before, const char *string, const char *after) {
  text_format(code, "%s\"", before);
  for (const unsigned char *at = (const unsigned char *)string; *at; at++) {
    if (*at < ' ' || *at > '~')
      text_format(code, "\\%03o", *at);
    else
      text_format(code, "%s%c", strchr("\"\\?", *at) ? "\\" : "", *at);
  }
  text_format(code, "\"%s", after);
}

static void add_flag(text *code, const char *field, bool is_set) {
  if (is_set)
    text_format(code, ", .%s = true", field);
}

/* Writes an array to a file, and names that in the buffer's field KIND_file. */
static void add_array(writer *self, size_t index, const char *kind, const void *array,
                      uint64_t bytes) {
  const char *name = self->plan->buffers[index].spec.name;
  bool is_plain = name_is_identifier(name) && strlen(name) <= LONGEST_NAME_IN_FILES;
  text file = {0};
  text_format(&file, "%zu-%s.%s", index, is_plain ? name : "buffer", kind);
  repro_write_bytes(self->folder, text_string(&file), array, (size_t)bytes);
  text_format(&self->code, ",\n     .%s_file = \"%s\"", kind, text_string(&file));
  text_free(&file);
}

static void add_expected(writer *self, size_t index, const expectation *expected) {
  const planned_buffer *buffer = &self->plan->buffers[index];
  if (expected->bytes) {
    add_array(self, index, "bytes", expected->bytes, buffer->bytes);
  } else if (expected->values) {
    uint64_t bytes = buffer->count * sizeof(double);
    add_array(self, index, "expected", expected->values, bytes);
    if (expected->widest_element > 0 || expected->device_bound > 0 ||
        expected->known < buffer->count)
      add_array(self, index, "bounds", expected->bounds, bytes);
  }
}

static void add_image(text *code, const cls_buffer *spec) {
  text_format(code,
              ",\n     .image = {.image_type = CL_MEM_OBJECT_IMAGE2D, .image_width = %" PRIu64
              ", .image_height = %" PRIu64 "},\n     .format = {CL_RGBA, CL_FLOAT}",
              spec->shape[1], spec->shape[0]);
}

static void add_buffer(writer *self, size_t index, const expectation *expected) {
  const planned_buffer *buffer = &self->plan->buffers[index];
  const cls_buffer *spec = &buffer->spec;
  text *code = &self->code;
  add_literal(code, "    {.name = ", spec->name, ", .type = ");
  for (const char *letter = type_name_in_kernels(spec->type); *letter; letter++)
    text_format(code, "%c", toupper((unsigned char)*letter));
  text_format(code, ", .count = %" PRIu64 ", .shape = {%" PRIu64, buffer->count,
              cls_max(1, spec->shape[0]));
  for (size_t axis = 1; axis < CLS_LENGTH(spec->shape) && spec->shape[axis]; axis++)
    text_format(code, ", %" PRIu64, spec->shape[axis]);
  text_format(code, "},\n     .bytes = %" PRIu64 ", .allocated = %zu", buffer->bytes,
              spec->is_image ? (size_t)buffer->bytes : guarded_length(self->run, buffer->bytes));
  bool is_whole = self->plan->item->settings.scope == SCOPE_END_TO_END;
  add_flag(code, "is_complex", spec->is_complex);
  add_flag(code, "is_scratch", spec->role == CLS_SCRATCH);
  add_flag(code, "is_uploaded", is_whole ? role_is_uploaded(spec->role) : spec->role == CLS_IN_OUT);
  add_flag(code, "is_downloaded", is_whole && role_is_downloaded(spec->role));
  if (spec->is_image)
    add_image(code, spec);
  if (buffer->generated)
    add_array(self, index, "data", buffer->generated, buffer->bytes);
  if (expected)
    add_expected(self, index, &expected[index]);
  text_add(code, "},\n");
}

static void add_program(writer *self, size_t index) {
  const planned_program *program = &self->plan->programs[index];
  text file = {0}, source = {0}, options = {0};
  text_format(&file, "program-%zu.cl", index);
  source_expand(&source, program->name, program->source, &self->plan->stop);
  repro_write_text(self->folder, text_string(&file), &source);
  kernels_add_options(&options, self->plan, program);
  text_format(&self->code, "    {.file = \"%s\",\n", text_string(&file));
  add_literal(&self->code, "     .options = ", text_string(&options), "},\n");
  text_free(&options);
  text_free(&file);
}

/* A half is given by its bits, since C has no such type. */
static void add_number(text *code, cls_type type, double given) {
  uint64_t bits = 0;
  double value = 0;
  elements_store(type, &bits, 0, 1, &given);
  elements_load(type, &bits, 0, 1, &value);
  if (type == CLS_FP16)
    text_format(code, "0x%04" PRIx64 " /* %g */", bits, value);
  else if (type_is_unsigned(type))
    text_format(code, "%" PRIu64 "U", bits);
  else if (!isfinite(value))
    text_add(code, isnan(value) ? "NAN" : value < 0 ? "-INFINITY" : "INFINITY");
  else if (cls_is_float(type))
    text_format(code, "%#.*g", type == CLS_FP32 ? 9 : 17, value);
  else if (value == -0x1p63)
    text_add(code, "INT64_MIN");
  else
    text_format(code, "%" PRId64, type == CLS_INT64 ? (int64_t)bits : (int64_t)value);
}

static void add_argument(writer *self, cls_argument given) {
  text *code = &self->code;
  given = kernels_resolve_argument(self->plan, given);
  text_add(code, "         ");
  if (given.kind == CLS_ARGUMENT_BUFFER) {
    const planned_buffer *buffer = job_buffer(self->plan, given.buffer);
    text_format(code, "{.buffer = &buffers[%td]},", buffer ? buffer - self->plan->buffers : 0);
    if (name_is_identifier(given.buffer))
      text_format(code, " /* %s */", given.buffer);
  } else if (given.kind == CLS_ARGUMENT_LOCAL) {
    text_format(code, "{.size = %.0f}, /* local memory */", given.value);
  } else if (given.kind == CLS_ARGUMENT_SCALAR) {
    text_format(code, "{.size = %zu, .value = &(cl_%s){", cls_type_bytes(given.type),
                type_name_in_kernels(given.type));
    add_number(code, given.type, given.value);
    text_add(code, "}},");
  } else {
    fail(&self->plan->stop, "a kernel has a kind of argument that export cannot write");
  }
  text_add(code, "\n");
}

static void add_extents(text *code, const char *field, const size_t *extents, cl_uint count) {
  text_format(code, ", .%s = {", field);
  for (cl_uint axis = 0; axis < count; axis++)
    text_format(code, "%s%zu", axis ? ", " : "", extents[axis]);
  text_add(code, "}");
}

static void add_launch(writer *self, const planned_launch *launch) {
  const cls_kernel_call *call = &launch->call;
  text *code = &self->code;
  if (!call->entry) {
    text_format(code, "    {.from = &buffers[%zu], .to = &buffers[%zu]},\n", launch->from,
                launch->to);
    return;
  }
  size_t global[3], group[3];
  cl_uint axes = kernels_extents(&call->range, global, group);
  text_format(code, "    {.program = &programs[%zu]", launch->program);
  add_literal(code, ", .entry = ", call->entry, "");
  add_flag(code, "is_untimed", call->is_proof);
  text_format(code, ",\n     .dimensions = %u", axes);
  add_extents(code, "global", global, axes);
  if (call->range.group[0])
    add_extents(code, "local", group, axes);
  if (call->argument_count)
    text_format(code, ",\n     .argument_count = %zu, .arguments = (const argument[]){\n",
                call->argument_count);
  for (size_t at = 0; at < call->argument_count; at++)
    add_argument(self, call->arguments[at]);
  text_add(code, call->argument_count ? "     }},\n" : "},\n");
}

void write_case_header(repro_folder folder, const execution *run, const expectation *expected,
                       const char *verdict) {
  writer self = {.folder = folder, .run = run, .plan = run->job};
  const job *plan = run->job;
  text *code = &self.code;
  text_add(code, "/* The case: its buffers, its programs, and the launches of one iteration. */\n");
  add_literal(code, "#define DEVICE_NAME ", run->session->device->name, "\n");
  add_literal(code, "#define PLATFORM_NAME ", run->session->device->platform, "\n");
  text_format(code, "#define IS_END_TO_END %s\n",
              plan->item->settings.scope == SCOPE_END_TO_END ? "true" : "false");
  add_literal(code, "#define VERDICT ", verdict, "\n");
  text_add(code, "\nstatic buffer buffers[] = {\n");
  for (size_t at = 0; at < plan->buffer_count; at++)
    add_buffer(&self, at, expected);
  text_add(code, "};\n");
  bool has_kernels = false;
  for (size_t at = 0; at < plan->launch_count; at++)
    has_kernels |= plan->launches[at].call.entry != NULL;
  if (has_kernels) {
    text_add(code, "\nstatic program programs[] = {\n");
    for (size_t at = 0; at < plan->program_count; at++)
      add_program(&self, at);
    text_add(code, "};\n");
  }
  text_add(code, "\nstatic launch launches[] = {\n");
  for (size_t at = 0; at < plan->launch_count; at++)
    add_launch(&self, &plan->launches[at]);
  text_add(code, "};\n");
  repro_write_text(folder, "case.h", code);
}
