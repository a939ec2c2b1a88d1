/* Implements the calls that a benchmark makes through clsuite.h. Everything that a benchmark passes
   in is copied. */
#include "plugin/plan.h"

#include "base/elements.h"
#include "base/pixels.h"
#include "plugin/job_data.h"
#include "plugin/job_knobs.h"
#include "plugin/registry.h"

#include <ctype.h>
#include <math.h>

static uint64_t saturating_product(uint64_t a, uint64_t b) {
  uint64_t product = 0;
  return __builtin_mul_overflow(a, b, &product) ? UINT64_MAX : product;
}

/* A device that may read subnormal halves as zero is given none, so that the answer is the same
   whether it does or not. */
static void flush_half_subnormals(cls_job *public, const void *context, uint64_t first,
                                  size_t count, double *values) {
  (void)public, (void)context, (void)first;
  for (size_t at = 0; at < count; at++)
    values[at] = fabs(values[at]) < 0x1p-14 ? 0 : values[at];
}

static planned_buffer *add_buffer(job *self, const cls_buffer *spec) {
  if (!spec->name || strchr(spec->name, '/') || job_find_buffer(self, spec->name)) {
    fail(&self->stop, "each buffer needs a name of its own, without a slash");
    return NULL;
  }
  planned_buffer *buffer = APPEND(self->buffers, self->buffer_count);
  buffer->spec = *spec;
  buffer->spec.name = arena_copy(&self->pool, spec->name);
  buffer->spec.type = spec->type ? spec->type : self->public.precision;
  if (buffer->spec.type == CLS_FP16 && self->device.flushes_half_subnormals && !spec->generate)
    buffer->spec.generate = flush_half_subnormals;
  buffer->count = spec->is_complex ? 2 : 1;
  for (size_t axis = 0; axis < CLS_LENGTH(spec->shape); axis++)
    buffer->count = saturating_product(buffer->count, cls_max(1, spec->shape[axis]));
  buffer->bytes = saturating_product(buffer->count, cls_type_bytes(buffer->spec.type));
  return buffer;
}

static void declare_image(cls_job *public, const cls_buffer *given, const cls_image *image) {
  job *self = job_of(public);
  cls_buffer spec = *given;
  size_t rank = buffer_rank(&spec), channels = channel_count(image->channels);
  bool is_known =
      image->kind >= CLS_IMAGE_1D && image->kind <= CLS_IMAGE_3D && image->channels <= CLS_R;
  if (!is_known || rank != image_rank(image->kind) || spec.is_complex)
    fail(&self->stop, "the image %s needs a kind, and real pixels in a shape that suits it",
         spec.name);
  else if (image->is_normalized && !normalized_type_name(spec.type ? spec.type : public->precision))
    fail(&self->stop, "the image %s is normalized, so its type must be an integer of 8 or 16 bits",
         spec.name);
  if (self->stop.failed)
    return;
  spec.is_image = true;
  spec.shape[rank] = channels > 1 ? channels : 0;
  planned_buffer *buffer = add_buffer(self, &spec);
  if (buffer) {
    buffer->image = *image;
    /* OpenCL lets a float that is near the middle of two steps become either. */
    buffer->slack = image->is_normalized ? 1 : 0;
  }
}

static void declare(cls_job *public, const cls_buffer *spec) {
  if (!spec->is_image) {
    add_buffer(job_of(public), spec);
    return;
  }
  if (spec->shape[2] != 4 || spec->shape[3])
    cls_fail(public, "the image %s must be shaped {rows, columns, 4}", spec->name);
  cls_buffer pixels = *spec;
  pixels.shape[2] = 0;
  declare_image(public, &pixels, &(cls_image){CLS_IMAGE_2D, CLS_RGBA, false});
}

static void count_work(cls_job *public, const cls_work *work) {
  job_of(public)->work = *work;
}

static void exact_run(cls_job *public, uint64_t terms) {
  job_of(public)->has_exact_run = true;
  job_of(public)->exact_terms = terms;
}

/* Without -w, some compilers print their warnings into the middle of the run's table. */
static void add_first_options(text *options, cls_type precision) {
  text_add(options, "-w -DPRECISION_");
  for (const char *letter = precision_name(type_as_signed(precision)); *letter; letter++)
    text_format(options, "%c", toupper((unsigned char)*letter));
}

static void program(cls_job *public, const char *name, const char *source) {
  job *self = job_of(public);
  planned_program *added = APPEND(self->programs, self->program_count);
  added->name = arena_copy(&self->pool, name);
  added->source = source ? arena_copy(&self->pool, source) : NULL;
  add_first_options(&added->options, public->precision);
}

static bool has_program(job *self) {
  return self->program_count > 0 || fail(&self->stop, "the plan must call cls_program first");
}

static void options(cls_job *public, const char *format, va_list arguments) {
  job *self = job_of(public);
  if (has_program(self)) {
    text *target = &self->programs[self->program_count - 1].options;
    text_add(target, " ");
    text_format_list(target, format, arguments);
  }
}

static bool builds(cls_job *public, const char *file, const char *extra) {
  job *self = job_of(public);
  text all = {0};
  add_first_options(&all, public->precision);
  text_format(&all, " %s", extra ? extra : "");
  bool answer = !self->stop.failed && self->services.builds &&
                self->services.builds(self->services.context, file, text_string(&all));
  text_free(&all);
  return answer;
}

static void add_launch(job *self, const cls_kernel_call *wanted, launch_kind kind) {
  if (!has_program(self))
    return;
  cls_argument *arguments = arena_allocate(&self->pool, wanted->argument_count, sizeof *arguments);
  for (size_t at = 0; at < wanted->argument_count; at++) {
    arguments[at] = wanted->arguments[at];
    if (arguments[at].kind == CLS_ARGUMENT_BUFFER) {
      const planned_buffer *buffer = job_buffer(self, arguments[at].buffer);
      arguments[at].buffer = buffer ? buffer->spec.name : NULL;
    } else if (arguments[at].kind == CLS_ARGUMENT_BYTES) {
      size_t length = (size_t)arguments[at].value;
      arguments[at].buffer =
          memcpy(arena_allocate(&self->pool, length, 1), arguments[at].buffer, length);
    } else if (arguments[at].kind == CLS_ARGUMENT_SAMPLER &&
               !sampler_is_valid((unsigned)arguments[at].value)) {
      fail(&self->stop, "argument %zu of %s is no sampler that OpenCL has", at + 1, wanted->entry);
    }
  }
  planned_launch *launch = APPEND(self->launches, self->launch_count);
  *launch = (planned_launch){.call = *wanted, .kind = kind, .program = self->program_count - 1};
  launch->call.entry = arena_copy(&self->pool, wanted->entry);
  launch->call.arguments = arguments;
}

static void call(cls_job *public, const cls_kernel_call *wanted) {
  add_launch(job_of(public), wanted, wanted->is_proof ? LAUNCH_PROOF : LAUNCH_TIMED);
}

static void call_packing(cls_job *public, const cls_kernel_call *wanted) {
  add_launch(job_of(public), wanted, LAUNCH_PACKING);
}

static void copy(cls_job *public, const char *from, const char *to) {
  job *self = job_of(public);
  const planned_buffer *source = job_buffer(self, from), *target = job_buffer(self, to);
  if (!source || !target)
    return;
  if (source->bytes != target->bytes || role_stays_on_device(source->spec.role) ||
      role_stays_on_device(target->spec.role) || source->spec.is_image || target->spec.is_image)
    fail(&self->stop,
         "a copy needs two buffers of one length, and neither may be scratch or an image");
  *APPEND(self->launches, self->launch_count) = (planned_launch){
      .from = (size_t)(source - self->buffers), .to = (size_t)(target - self->buffers)};
}

static void step(cls_job *public, const cls_step *wanted) {
  job_of(public)->step = *wanted;
}

static struct _cl_mem *memory_object(cls_job *public, const char *name) {
  job *self = job_of(public);
  const planned_buffer *buffer = job_buffer(self, name);
  if (!buffer || !self->services.memory_object)
    return NULL;
  return self->services.memory_object(self->services.context, (size_t)(buffer - self->buffers));
}

static const cls_api calls = {.stop = job_stop,
                              .allocate = job_allocate,
                              .declare = declare,
                              .count_work = count_work,
                              .exact_run = exact_run,
                              .knob = job_knob,
                              .best_of = job_best_of,
                              .best_for_kind = job_best_for_kind,
                              .calibrate = job_calibrate,
                              .program = program,
                              .options = options,
                              .builds = builds,
                              .call = call,
                              .call_packing = call_packing,
                              .copy = copy,
                              .step = step,
                              .memory_object = memory_object,
                              .data = job_data,
                              .read = job_read,
                              .expect = job_expect,
                              .expect_bytes = job_expect_bytes,
                              .expect_small = job_expect_small,
                              .declare_image = declare_image};

static job *record(const bench_case *item, const cls_device *facts, const knob_set *given,
                   job_services services, const cls_variant *variant) {
  job *self = heap_allocate(1, sizeof *self);
  self->item = item;
  self->device = *facts;
  self->given = *given;
  self->services = services;
  self->checked = (output_check){.user = item->settings.tolerance,
                                 .rounds_toward_zero = facts->rounds_toward_zero,
                                 .flushes_half_subnormals = facts->flushes_half_subnormals};
  self->method = "full";
  self->public = case_job(item);
  self->public.api = &calls;
  self->public.device = &self->device;
  item->benchmark->plan(&self->public);
  if (variant && !variant->plan)
    job_skip(self, "%s", variant->summary);
  else if (variant && !self->stop.failed)
    variant->plan(&self->public);
  for (size_t at = 0; at < self->buffer_count; at++)
    self->public.has_supplied_inputs |= supplied_input(item, &self->buffers[at].spec) != NULL;
  self->checked.has_supplied_inputs = self->public.has_supplied_inputs;
  if (self->work.bytes == 0)
    for (size_t at = 0; at < self->buffer_count; at++) {
      cls_role role = self->buffers[at].spec.role;
      int passes = role_is_uploaded(role) + role_is_downloaded(role) + (role == CLS_CONSTANT);
      self->work.bytes += passes * (double)self->buffers[at].bytes;
    }
  return self;
}

job *job_plan(const bench_case *item, const cls_device *facts, const knob_set *given,
              job_services services) {
  return record(item, facts, given, services, benchmark_variant(item->benchmark, item->variant));
}

job *job_plan_problem(const bench_case *item) {
  static const cls_device any = {.has_fp64 = true,
                                 .has_int64 = true,
                                 .version = 120,
                                 .compute_units = 1,
                                 .vector_width = 1,
                                 .sub_group_size = 1,
                                 .max_group_size = 256,
                                 .local_bytes = 32768,
                                 .global_bytes = UINT64_MAX,
                                 .max_buffer_bytes = UINT64_MAX,
                                 .max_group_extents = {256, 256, 256}};
  return record(item, &any, &(knob_set){0}, (job_services){0}, NULL);
}
