/* Plans a user's kernel from its spec, through the same calls as any benchmark. */
#include "custom/formula.h"

#include "base/elements.h"
#include "base/keys.h"

#include <inttypes.h>
#include <math.h>

static cls_type type_of(const calculator *self, const custom_argument *argument) {
  return argument->type ? argument->type : self->item->precision;
}

static void fill(cls_job *handle, const void *context, uint64_t first, size_t count,
                 double *values) {
  const custom_argument *argument = context;
  calculator self = calculator_for(job_of(handle)->item, &job_of(handle)->stop);
  for (size_t at = 0; at < count && !self.error->failed; at++) {
    self.values[NAME_INDEX] = (double)(first + at);
    values[at] = argument->value.parsed.count
                     ? formula_value(&self, &argument->value, type_of(&self, argument))
                     : 0;
  }
}

static cls_buffer buffer_of(const calculator *self, const custom_argument *argument) {
  cls_buffer spec = {argument->name, argument->role, type_of(self, argument), .context = argument};
  formula_extents(self, &argument->shape, spec.shape);
  spec.shape[argument->shape.count] = argument->lanes > 1 ? argument->lanes : 0;
  const formula *range = argument->range.items;
  if (argument->range.count) {
    spec.low = formula_value(self, &range[0], spec.type);
    spec.high = formula_value(self, &range[1], spec.type);
  }
  if (spec.high < spec.low)
    formula_fail(self, &range[1], "a range counts upward, but %g is below %g", spec.high, spec.low);
  /* In a cls_buffer, 0 to 0 means the default range, so zeros need a generator. */
  if (argument->value.parsed.count || (argument->range.count && spec.low == 0 && spec.high == 0))
    spec.generate = fill;
  if (argument->value.parsed.count)
    formula_value(self, &argument->value, spec.type);
  return spec;
}

static cls_argument argument_of(const calculator *self, const custom_program *program,
                                const custom_argument *argument) {
  cls_type type = type_of(self, argument);
  if (!argument->type && program->has_built_in_types)
    type = cls_arithmetic_type(type);
  if (argument->kind == CLS_ARGUMENT_BUFFER)
    return cls_arg_buffer(argument->name);
  if (argument->kind == CLS_ARGUMENT_SCALAR)
    return cls_arg_scalar(type, formula_value(self, &argument->value, type));
  uint64_t extents[MAX_EXTENTS] = {1, 1, 1};
  formula_extents(self, &argument->shape, extents);
  double count = (double)extents[0] * (double)extents[1] * (double)extents[2] * argument->lanes;
  return cls_arg_local((uint64_t)fmin(count, 0x1p48) * cls_type_bytes(type));
}

/* Refuses a global size that is no multiple of the local one. A launch would round it up, and so
 * run work-items that the user's kernel may not expect. */
static cls_range range_of(const calculator *self, const custom_launch *launch) {
  cls_range range = {{0}, {0}};
  formula_extents(self, &launch->global, range.global);
  formula_extents(self, &launch->local, range.group);
  for (size_t axis = 0; axis < launch->local.count; axis++)
    if (range.global[axis] % range.group[axis])
      formula_fail(self, &launch->global.items[axis],
                   "global is %" PRIu64 ", which is no multiple of local, %" PRIu64
                   "; write round_up(%.100s, %.100s), and have the kernel skip the extra items",
                   range.global[axis], range.group[axis], launch->global.items[axis].string,
                   launch->local.items[axis].string);
  return range;
}

/* With a NULL handle, only evaluates the formulas, to find their errors. */
static void add_launches(const calculator *self, const custom_program *program, cls_job *handle) {
  for (size_t at = 0; at < program->launch_count; at++) {
    const custom_launch *launch = &program->launches[at];
    cls_argument arguments[MAX_ARGUMENTS];
    for (size_t each = 0; each < launch->argument_count; each++)
      arguments[each] = argument_of(self, program, launch->arguments[each]);
    cls_kernel_call call = {launch->entry, range_of(self, launch), arguments,
                            launch->argument_count, false};
    if (handle)
      handle->api->call(handle, &call);
  }
}

static double amount_of(const calculator *self, const formula *given) {
  if (!given->parsed.count)
    return 0;
  double amount = formula_value(self, given, CLS_FP64);
  if (amount <= 0)
    formula_fail(self, given, "work must be above 0, not %g", amount);
  return amount;
}

/* With a NULL handle, only evaluates the formulas, to find their errors. */
static void add_problem(const calculator *self, const custom_kernel *kernel, cls_job *handle) {
  for (size_t at = 0; at < kernel->argument_count; at++) {
    if (kernel->arguments[at]->kind != CLS_ARGUMENT_BUFFER)
      continue;
    cls_buffer spec = buffer_of(self, kernel->arguments[at]);
    if (handle)
      handle->api->declare(handle, &spec);
  }
  cls_work work = {amount_of(self, &kernel->operations), .bytes = amount_of(self, &kernel->bytes)};
  if (handle)
    handle->api->count_work(handle, &work);
}

bool custom_check(const bench_case *item, failure *error) {
  const custom_kernel *kernel = custom_of(item->benchmark);
  calculator self = calculator_for(item, error);
  add_problem(&self, kernel, NULL);
  add_launches(&self, &kernel->timed, NULL);
  add_launches(&self, &kernel->reference, NULL);
  return !error->failed;
}

static void plan(cls_job *handle) {
  job *self = job_of(handle);
  if (self->item->benchmark->variants == kernel_benchmark.variants) {
    cls_fail(handle, "only its suite knows what this kernel does");
    return;
  }
  const custom_kernel *kernel = custom_of(self->item->benchmark);
  calculator numbers = calculator_for(self->item, &self->stop);
  add_problem(&numbers, kernel, handle);
  bool has_files = kernel->expected.count > 0, has_all_files = has_files;
  for (size_t at = 0; at < self->buffer_count; at++) {
    const cls_buffer *spec = &self->buffers[at].spec;
    has_all_files &= !role_is_checked(spec->role) || supplied_find(&kernel->expected, spec->name);
  }
  bool has_reference = kernel->reference.launch_count > 0;
  self->needs_reference = has_reference || (!has_files && self->item->baseline_knobs.known);
  self->is_unchecked = !self->needs_reference && !has_files;
  if (!has_all_files && (!has_reference || kernel->is_own_reference))
    self->method = "none";
}

/* The macro lets a source say #ifndef real, and the typedef lets it repeat the typedef. */
static void define_real(cls_job *handle, text *source) {
  const char *name = type_name_in_kernels(handle->precision);
  if (handle->precision == CLS_FP16 && !cls_has_extension(handle, "cl_khr_fp16"))
    cls_skip(handle, "real would be half, and the device lacks cl_khr_fp16");
  if (handle->precision == CLS_FP16)
    text_add(source, "#pragma OPENCL EXTENSION cl_khr_fp16 : enable\n");
  if (handle->precision == CLS_FP64)
    text_add(source, "#pragma OPENCL EXTENSION cl_khr_fp64 : enable\n");
  for (const char *const *lanes = CLS_WORDS("", "2", "3", "4", "8", "16"); *lanes; lanes++)
    text_format(source, "typedef %s%s real%s;\n", name, *lanes, *lanes);
  text_add(source, "#define real real\n");
}

/* As -D, a short name such as k would reach the compiler's own headers too, and break them. */
static void define_names(text *source, const cls_key *keys, const cls_value *values) {
  for (size_t at = 0; keys[at].name; at++) {
    text_format(source, "#define %s ", keys[at].name);
    key_add_value(source, values[at]);
    text_add(source, "\n");
  }
}

static void launch(cls_job *handle) {
  job *self = job_of(handle);
  const bench_case *item = self->item;
  const custom_kernel *kernel = custom_of(item->benchmark);
  const custom_program *program =
      item->is_reference && kernel->reference.launch_count ? &kernel->reference : &kernel->timed;
  for (size_t at = 0; kernel->knobs[at].name; at++)
    handle->api->knob(handle, kernel->knobs[at].name, item->knobs[at]);
  text source = {0};
  text_add(&source, "#line 1 \"params and tuning\"\n"); /* for the compiler's messages */
  if (kernel->uses_real && !program->has_built_in_types)
    define_real(handle, &source);
  define_names(&source, kernel->params, item->params);
  define_names(&source, kernel->knobs, item->knobs);
  text_add(&source, program->source);
  cls_program_text(handle, program->name, text_string(&source));
  text_free(&source);
  if (handle->device->version >= 120)
    cls_options(handle, "-cl-kernel-arg-info");
  calculator numbers = calculator_for(item, &self->stop);
  add_launches(&numbers, program, handle);
}

const cls_benchmark kernel_benchmark = {
    .interface_version = CLS_INTERFACE_VERSION,
    .name = "kernel",
    .summary = "Your own OpenCL kernel, described in the suite",
    .size_kind = CLS_SIZE_COUNT,
    .size_help = "n; HxW, as h, w and their product n; or MxNxK, as m, n and k",
    .default_size = "1024",
    .precisions = CLS_BIT(CLS_INT64 + 1) - CLS_BIT(CLS_FP16),
    .variants =
        (const cls_variant[]){{"tuned", "Named after the source and its entry", launch}, {0}},
    .unit = CLS_UNIT_OPERATIONS,
    .work_help = "as `work` counts it; without flops, the unit is GB/s",
    .tolerance_help = "64 roundings (8 for half), and integers are exact; the scale is |expected|, "
                      "or for a sum that cancels the size of its terms, up to the buffer's mean",
    .plan = plan,
    .verify = custom_verify,
};
