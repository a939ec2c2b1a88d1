/* Plans a user's kernel from its spec, through the same calls as any benchmark. */
#include "custom/buffers.h"
#include "custom/layout.h"
#include "custom/preamble.h"

#include <inttypes.h>
#include <math.h>

static cls_argument value_of(const calculator *self, const custom_argument *argument,
                             const element_layout *layout, arena *pool) {
  if (argument->lanes == 1)
    return cls_arg_scalar(layout->fields->type, layout_given_value(self, layout->fields, 0));
  void *bytes = arena_allocate(pool, layout->bytes, 1);
  for (const laid_field *laid = layout->fields; laid < layout->fields + layout->count; laid++)
    for (size_t at = 0; at < laid->length * laid->field->lanes; at++)
      layout_store(laid, at, layout_given_value(self, laid, at), bytes);
  return cls_arg_bytes(argument->field_count ? 0 : layout->fields->type, bytes, layout->bytes);
}

static cls_argument argument_of(const calculator *self, const custom_program *program,
                                const custom_argument *argument, arena *pool) {
  if (argument->kind == CLS_ARGUMENT_BUFFER)
    return cls_arg_buffer(argument->name);
  if (argument->kind == CLS_ARGUMENT_SAMPLER)
    return cls_arg_sampler(argument->sampler);
  if (argument->kind == CLS_ARGUMENT_NULL)
    return cls_arg_null();
  cls_type real = self->item->precision;
  element_layout layout = layout_of(
      self, argument, program->has_built_in_types ? cls_arithmetic_type(real) : real, pool);
  if (argument->kind == CLS_ARGUMENT_SCALAR)
    return value_of(self, argument, &layout, pool);
  uint64_t extents[MAX_EXTENTS] = {1, 1, 1};
  formula_extents(self, &argument->shape, extents);
  double count = (double)extents[0] * (double)extents[1] * (double)extents[2];
  return cls_arg_local((uint64_t)fmin(count * (double)layout.bytes, 0x1p52));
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

/* `total` counts the program's repeats so far. */
static uint64_t repeats_of(const calculator *self, const custom_launch *launch, uint64_t *total) {
  if (!launch->repeat.parsed.count)
    return 1;
  double count = formula_value(self, &launch->repeat, CLS_INT64);
  if (count < 1 || count + (double)*total > MAX_REPEATED_LAUNCHES) {
    formula_fail(self, &launch->repeat, "repeat takes 1 or more, and at most %d in all",
                 MAX_REPEATED_LAUNCHES);
    return 1;
  }
  *total += (uint64_t)count;
  return (uint64_t)count;
}

/* With a NULL handle, only evaluates the formulas, to find their errors. */
static void add_launches(const calculator *self, const custom_program *program, cls_job *handle) {
  uint64_t total = 0;
  for (size_t at = 0; at < program->launch_count && !self->error->failed; at++) {
    const custom_launch *launch = &program->launches[at];
    arena pool = {0};
    cls_argument arguments[MAX_ARGUMENTS];
    for (size_t each = 0; each < launch->argument_count; each++)
      arguments[each] = argument_of(self, program, launch->arguments[each], &pool);
    cls_kernel_call call = {launch->entry, range_of(self, launch), arguments,
                            launch->argument_count, false};
    for (uint64_t left = repeats_of(self, launch, &total); handle && left > 0; left--)
      handle->api->call(handle, &call);
    arena_free(&pool);
  }
}

static double amount_of(const calculator *self, const formula *given) {
  if (!given->parsed.count)
    return 0;
  double amount = formula_finite_value(self, given, CLS_FP64);
  if (amount <= 0)
    formula_fail(self, given, "work must be above 0, not %g", amount);
  return amount;
}

/* With a NULL handle, only evaluates the formulas, to find their errors. */
static void add_problem(const calculator *self, const custom_kernel *kernel, cls_job *handle) {
  for (size_t at = 0; at < kernel->argument_count; at++)
    if (kernel->arguments[at]->kind == CLS_ARGUMENT_BUFFER)
      custom_declare(self, kernel->arguments[at], handle);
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
  text macros = {0};
  preamble_add_defines(&macros, &self);
  text_free(&macros);
  return !error->failed;
}

bool custom_is_wanted(const bench_case *item, failure *error) {
  const custom_kernel *kernel = custom_of(item->benchmark);
  calculator self = calculator_for(item, error);
  for (size_t at = 0; at < kernel->rule_count; at++)
    if (formula_value(&self, &kernel->rules[at], CLS_FP64) == 0)
      return false;
  return !error->failed;
}

static const char unoptimized[] = "-cl-opt-disable";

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
  bool is_built_alike =
      kernel->is_unoptimized && strstr(self->item->settings.build_options, unoptimized);
  if (!has_all_files && (!has_reference || kernel->is_own_reference || is_built_alike))
    self->method = "none";
  else if (!has_all_files && kernel->is_unoptimized)
    self->method = "unoptimized";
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
  preamble_add(&source, handle, program);
  text_add(&source, program->source);
  cls_program_text(handle, program->name, text_string(&source));
  text_free(&source);
  if (handle->device->version >= 120)
    cls_options(handle, "-cl-kernel-arg-info");
  if (item->is_reference && kernel->is_unoptimized)
    cls_options(handle, "%s", unoptimized);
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
    .work_help = "as `work` counts it; without flops or frames, the unit is GB/s",
    .tolerance_help = "64 roundings (8 for half), and integers are exact; the scale is |expected|, "
                      "or for a sum that cancels the size of its terms, up to the buffer's mean",
    .plan = plan,
    .verify = custom_verify,
};
