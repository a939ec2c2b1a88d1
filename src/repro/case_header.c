/* Writes a plan's programs and launches as C, after its buffers. */
#include "repro/case_header.h"

#include "base/elements.h"
#include "base/names.h"
#include "base/pixels.h"
#include "execute/enqueue.h"
#include "execute/kernels.h"
#include "opencl/program.h"
#include "opencl/retarget.h"
#include "opencl/source.h"
#include "repro/c_text.h"
#include "repro/case_buffers.h"

typedef struct {
  text code;
  repro_folder folder;
  job *plan;
  session *open;
} writer;

/* A retargeted program cannot be built from its source alone, so its edited PTX is exported too. */
static void add_ptx(writer *self, size_t index, program_recipe recipe) {
  text file = {0}, ptx = {0}, log = {0};
  text_format(&file, "program-%zu.ptx", index);
  cl_program built = program_build(self->open, recipe, &log, &self->plan->stop);
  if (!built || !program_add_binary(&ptx, built))
    fail(&self->plan->stop, "the driver gives no PTX for %s", recipe.name);
  repro_write_bytes(self->folder, text_string(&file), text_string(&ptx), strlen(text_string(&ptx)));
  text_format(&self->code,
              "     .ptx_file = \"%s\", /* that source, built, and edited for sm_90a */\n",
              text_string(&file));
  text_free(&log);
  text_free(&ptx);
  text_free(&file);
}

static void add_program(writer *self, size_t index) {
  const planned_program *program = &self->plan->programs[index];
  text file = {0}, source = {0}, options = {0};
  text_format(&file, "program-%zu.cl", index);
  source_expand(&source, program->name, program->source, &self->plan->stop);
  kernels_add_options(&options, self->plan, program);
  text_format(&self->code, "    {.file = \"%s\",\n", text_string(&file));
  if (retarget_is_needed(text_string(&source)))
    add_ptx(self, index,
            (program_recipe){program->name, program->source, text_string(&options), false});
  repro_write_text(self->folder, text_string(&file), &source);
  c_add_literal(&self->code, "     .options = ", text_string(&options), "},\n");
  text_free(&options);
  text_free(&file);
}

/* Bytes keep a struct's padding, and every bit of a NaN. A comment gives a vector's numbers. */
static void add_bytes(text *code, cls_argument given) {
  size_t length = (size_t)given.value;
  text_format(code, "{.size = %zu, .value = (const cl_uchar[]){", length);
  for (size_t at = 0; at < length; at++)
    text_format(code, "%s0x%02x,", at % 16 ? " " : "\n             ",
                (unsigned char)given.buffer[at]);
  text_format(code, "}}, /* %s", given.type ? type_name_in_kernels(given.type) : "a struct");
  for (size_t at = 0; given.type && at < length / cls_type_bytes(given.type); at++) {
    double value = 0;
    elements_load(given.type, given.buffer, at, 1, &value);
    text_format(code, " %g", value);
  }
  text_add(code, " */");
}

static void add_sampler(text *code, unsigned sampler) {
  static const char *const edges[] = {"NONE", "CLAMP_TO_EDGE", "CLAMP", "REPEAT",
                                      "MIRRORED_REPEAT"};
  text_format(code, "{.sampler = &(sampler){%s, CL_ADDRESS_%s, CL_FILTER_%s}},",
              sampler & CLS_SAMPLER_NORMALIZED ? "CL_TRUE" : "CL_FALSE",
              edges[sampler_edge(sampler)], sampler & CLS_SAMPLER_LINEAR ? "LINEAR" : "NEAREST");
}

static void add_argument(writer *self, text *code, cls_argument given) {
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
    c_add_number(code, given.type, given.value);
    text_add(code, "}},");
  } else if (given.kind == CLS_ARGUMENT_BYTES) {
    add_bytes(code, given);
  } else if (given.kind == CLS_ARGUMENT_SAMPLER) {
    add_sampler(code, (unsigned)given.value);
  } else if (given.kind == CLS_ARGUMENT_NULL) {
    text_add(code, "{.size = sizeof(cl_mem), .value = &(cl_mem){NULL}},");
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

/* Adds the members of a launch, all but `times`. */
static void add_launch(writer *self, text *code, const planned_launch *launch) {
  const cls_kernel_call *call = &launch->call;
  if (!call->entry) {
    text_format(code, ".from = &buffers[%zu], .to = &buffers[%zu]", launch->from, launch->to);
    return;
  }
  size_t global[3], group[3];
  cl_uint axes = kernels_extents(&call->range, global, group);
  text_format(code, ".program = &programs[%zu]", launch->program);
  c_add_literal(code, ", .entry = ", call->entry, "");
  c_add_flag(code, "is_packing", launch->kind == LAUNCH_PACKING);
  c_add_flag(code, "is_proof", launch->kind == LAUNCH_PROOF);
  text_format(code, ",\n     .dimensions = %u", axes);
  add_extents(code, "global", global, axes);
  if (call->range.group[0])
    add_extents(code, "local", group, axes);
  if (call->argument_count)
    text_format(code, ",\n     .argument_count = %zu, .arguments = (const argument[]){\n",
                call->argument_count);
  for (size_t at = 0; at < call->argument_count; at++)
    add_argument(self, code, call->arguments[at]);
  text_add(code, call->argument_count ? "     }" : "");
}

/* A launch that repeats the one before it only adds to that one's `times`. */
static void add_launches(writer *self) {
  text members = {0}, next = {0};
  size_t count = self->plan->launch_count, times = 0;
  for (size_t at = 0; at <= count; at++, times++) {
    text_clear(&next);
    if (at < count)
      add_launch(self, &next, &self->plan->launches[at]);
    if (times && strcmp(text_string(&next), text_string(&members)) != 0) {
      text_format(&self->code, "    {.times = %zu, %s},\n", times, text_string(&members));
      times = 0;
    }
    text_clear(&members);
    text_add(&members, text_string(&next));
  }
  text_free(&members);
  text_free(&next);
}

bool case_uses_images(const job *plan) {
  bool uses = false;
  for (size_t at = 0; at < plan->buffer_count; at++)
    uses |= plan->buffers[at].spec.is_image;
  for (size_t at = 0; at < plan->launch_count; at++)
    for (size_t each = 0; each < plan->launches[at].call.argument_count; each++)
      uses |= plan->launches[at].call.arguments[each].kind == CLS_ARGUMENT_SAMPLER;
  return uses;
}

void write_case_header(repro_folder folder, const execution *run, const expectation *expected,
                       const char *verdict) {
  writer self = {.folder = folder, .plan = run->job, .open = run->session};
  const job *plan = run->job;
  text *code = &self.code;
  text_add(code, "/* The case: its buffers, its programs, and the launches of one iteration. */\n");
  c_add_literal(code, "#define DEVICE_NAME ", run->session->device->name, "\n");
  c_add_literal(code, "#define PLATFORM_NAME ", run->session->device->platform, "\n");
  text_format(code, "#define IS_END_TO_END %s\n",
              plan->item->settings.scope == SCOPE_END_TO_END ? "true" : "false");
  c_add_literal(code, "#define VERDICT ", verdict, "\n");
  if (case_uses_images(plan))
    text_add(code, "#define USES_IMAGES\n");
  add_buffer_table(code, folder, run, expected);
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
  add_launches(&self);
  text_add(code, "};\n");
  repro_write_text(folder, "case.h", code);
}
