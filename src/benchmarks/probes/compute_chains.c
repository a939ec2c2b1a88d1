/* The host's side of kernels/probes/compute_reflection.cl, compute_ring.cl and compute_mixed.cl.

   Work-item i takes its seeds from row i % PERIOD, so the reference computes only PERIOD sums. */
#include "benchmarks/probes/compute.h"

#include <math.h>
#include <stdio.h>

enum { PERIOD = 7, ROW = 16 * MOST_CHAINS, OPTIONS_BYTES = 320 };

typedef enum { REFLECTION, RING, MIXED } recurrence;

static bool is_dot4(const cls_job *job) {
  return cls_param_is(job, "op", "dot4");
}

static recurrence recurrence_of(const cls_job *job) {
  if (cls_param_is(job, "op", "mixed"))
    return MIXED;
  return cls_is_float(job->precision) || cls_param_is(job, "op", "mad24") ? REFLECTION : RING;
}

static const char *program_of(const cls_job *job) {
  static const char *const files[] = {[REFLECTION] = "probes/compute_reflection.cl",
                                      [RING] = "probes/compute_ring.cl",
                                      [MIXED] = "probes/compute_mixed.cl"};
  return files[recurrence_of(job)];
}

static cls_type seed_type(const cls_job *job) {
  return is_dot4(job) ? CLS_INT32 : job->precision;
}

/* The registers that one vector takes up. */
static uint64_t registers_of(const cls_job *job, uint64_t width) {
  uint64_t register_bytes = 4 * cls_max(1, job->device->is_cpu ? job->device->vector_width : 1);
  uint64_t element_bytes = recurrence_of(job) == MIXED ? 4 : cls_type_bytes(seed_type(job));
  return cls_divide_up(width, cls_max(1, register_bytes / element_bytes));
}

static uint64_t chains_of(cls_job *job, uint64_t width) {
  return cls_max(3, cls_knob(job, "chains", usual_chains(job)) / registers_of(job, width));
}

static uint64_t steps_of(cls_job *job) {
  return cls_knob(job, "steps", MOST_STEPS);
}

/* Loop overhead matters only where a GPU can issue a multiply-add in every cycle, so only those
   loops are unrolled far. Elsewhere a short body saves seconds of compiling. */
static uint64_t unroll_of(cls_job *job, uint64_t width) {
  bool is_full_rate = job->precision <= CLS_FP32 && recurrence_of(job) == REFLECTION;
  uint64_t unroll = cls_knob(job, "unroll",
                             job->device->is_cpu          ? 2
                             : is_full_rate               ? 32
                             : job->precision == CLS_FP64 ? 16
                                                          : 4);
  uint64_t excess =
      cls_divide_up(chains_of(job, width) * registers_of(job, width), chains_of(job, 1));
  return cls_max(recurrence_of(job) == REFLECTION ? 2 : 1, cls_power_below(unroll / excess));
}

/* One program has every width, so that a sweep compiles once. */
static const char *options_for(cls_job *job, const char *step) {
  char *options = cls_allocate(job, OPTIONS_BYTES, 1);
  int length = snprintf(options, OPTIONS_BYTES, "%s%s -DPERIOD=%d -DROW=%d", step,
                        job->device->is_cpu ? " -DONE_KERNEL" : "", PERIOD, ROW);
  for (unsigned width = 1; width <= 16; width *= 2)
    length += snprintf(options + length, (size_t)(OPTIONS_BYTES - length),
                       " -DCHAINS_%u=%u -DUNROLL_%u=%u", width, (unsigned)chains_of(job, width),
                       width, (unsigned)unroll_of(job, width));
  return options;
}

static bool builds(cls_job *job, const char *step) {
  return cls_builds(job, program_of(job), options_for(job, step));
}

static const char *dot4_step(cls_job *job) {
  if (cls_has_extension(job, "cl_khr_integer_dot_product"))
    return job->device->version >= 300 ? "-DDOT4_KHR -cl-std=CL3.0" : "-DDOT4_KHR";
  if (cls_has_extension(job, "cl_arm_integer_dot_product_int8"))
    return "-DDOT4_ARM";
  if (!takes_ptx(job) || !builds(job, "-DDOT4_PTX"))
    cls_skip(job, "the device has no integer dot product");
  return "-DDOT4_PTX";
}

/* A driver may have arithmetic on halves without the extension, and so without its functions. */
static const char *unlisted_half_step(cls_job *job) {
  const char *plain = "-DMULTIPLY_ADD=WITH_OPERATORS";
  if (!builds(job, plain))
    cls_skip(job, "the device has no fp16 arithmetic");
  else if (cls_param_is(job, "op", "fma"))
    cls_skip(job, "the device has no fma for fp16");
  return plain;
}

static const char *float_step(cls_job *job) {
  if (job->precision == CLS_FP16 && !cls_has_extension(job, "cl_khr_fp16"))
    return unlisted_half_step(job);
  const char *op = cls_param_value(job, "op").word;
  bool has_fma = job->device->native_fma & CLS_BIT(job->precision);
  if (cls_param_is(job, "op", "best"))
    op = cls_best_of(job, "op", has_fma ? CLS_WORDS("mad", "fma") : CLS_WORDS("mad")).word;
  if (strcmp(op, "mad") == 0)
    return "-DMULTIPLY_ADD=mad";
  if (!has_fma)
    cls_skip(job, "the device does not list CL_FP_FMA, so its fma may be emulated in software");
  return "-DMULTIPLY_ADD=fma";
}

/* The build options that select a step's instruction. */
static const char *step_options(cls_job *job) {
  if (is_dot4(job))
    return dot4_step(job);
  if (recurrence_of(job) != REFLECTION)
    return "";
  return cls_is_float(job->precision) ? float_step(job) : "-DMULTIPLY_ADD=mad24";
}

static void make_whole(cls_job *job, const void *context, uint64_t first, size_t count,
                       double *values) {
  (void)job, (void)context, (void)first;
  for (size_t at = 0; at < count; at++)
    values[at] = floor(values[at]);
}

/* The ranges keep every value on the way, and each work-item's sum, an exact integer. */
static void declare_inputs(cls_job *job) {
  static const double ranges[][2] = {
      [REFLECTION] = {-1000, -100}, [RING] = {-0x1p31, 0x1p31 - 1}, [MIXED] = {1, 4}};
  const double *range = ranges[recurrence_of(job)];
  cls_declare(job, .name = "seeds", .role = CLS_INPUT, .type = seed_type(job),
              .shape = {PERIOD, ROW}, .low = range[0], .high = range[1], .generate = make_whole);
  if (recurrence_of(job) == MIXED)
    cls_declare(job, .name = "factors", .role = CLS_INPUT, .shape = {MOST_STEPS}, .low = 1,
                .high = 3, .generate = make_whole);
}

static uint64_t group_of(cls_job *job) {
  /* Some CPU drivers put a group's work-items into the lanes of their vectors. */
  return cls_group_size(job, job->device->is_cpu ? 16 : 256);
}

/* The bits of two halves that both equal `value`, which is a small integer other than 0. */
static cls_argument pair_of_halves(double value) {
  int exponent = 0;
  double fraction = frexp(fabs(value), &exponent);
  double bits = (value < 0 ? 0x8000 : 0) + (exponent + 13 + 2 * fraction) * 1024;
  return cls_arg_scalar(CLS_UINT32, bits * 0x10001);
}

void record_chains(cls_job *job) {
  const char *step = step_options(job);
  uint64_t width = probe_width(job), group = group_of(job), items = probe_items(job, group);
  cls_type real = cls_arithmetic_type(job->precision);
  declare_inputs(job);
  cls_declare(job, .name = "sums", .role = CLS_OUTPUT, .shape = {items},
              .type = recurrence_of(job) == RING ? CLS_UINT32 : real);
  cls_count_work(job, .operations = (is_dot4(job) ? 8 : 2) * (double)items *
                                    (double)(chains_of(job, width) * width * steps_of(job)));
  cls_program(job, program_of(job));
  cls_options(job, "%s", options_for(job, step));
  const char *entry = job->device->is_cpu ? "chains" : probe_entry(job, "chains", width);
  cls_argument lanes = cls_arg_scalar(CLS_UINT32, (double)width);
  cls_range range = cls_range_1d(items, group);
  cls_argument seeds = cls_arg_buffer("seeds"), sums = cls_arg_buffer("sums");
  cls_argument loops =
      cls_arg_scalar(CLS_UINT32, (double)steps_of(job) / (double)unroll_of(job, width));
  if (recurrence_of(job) == REFLECTION && job->precision == CLS_FP16)
    cls_launch(job, entry, range, seeds, sums, lanes, loops, pair_of_halves(-1),
               pair_of_halves(MIRROR), pair_of_halves(MIRROR + 1));
  else if (recurrence_of(job) == REFLECTION)
    cls_launch(job, entry, range, seeds, sums, lanes, loops, REFLECTION_ARGUMENTS(real, 1));
  else if (recurrence_of(job) == MIXED)
    cls_launch(job, entry, range, seeds, sums, lanes, loops, cls_arg_buffer("factors"));
  else
    cls_launch(job, entry, range, seeds, sums, lanes, loops);
}

static uint64_t dot4(uint64_t a, uint64_t b) {
  int sum = 0;
  for (unsigned shift = 0; shift < 32; shift += 8)
    sum += (int8_t)(a >> shift) * (int8_t)(b >> shift);
  return (uint64_t)sum;
}

/* Low bits never depend on high ones, so 64 bits stand in for every narrower type. */
static double ring_sum(cls_job *job, const double *seeds, size_t chains, size_t width) {
  uint64_t x[ROW] = {0}, sum = 0;
  size_t lanes = chains * width;
  bool dots = is_dot4(job);
  for (size_t at = 0; at < lanes; at++)
    x[at] = (uint64_t)(int64_t)seeds[at];
  for (uint64_t step = steps_of(job); step > 0; step--) {
    for (size_t at = 0, next = width, after = 2 * width; at < lanes; at++) {
      x[at] += dots ? dot4(x[next], x[after]) : x[next] * x[after];
      next = next + 1 == lanes ? 0 : next + 1;
      after = after + 1 == lanes ? 0 : after + 1;
    }
  }
  for (size_t at = 0; at < lanes; at++)
    sum += x[at];
  sum &= UINT64_MAX >> (64 - 8 * cls_type_bytes(seed_type(job)));
  return (uint32_t)(sum + (sum >> 32));
}

static double sum_of(cls_job *job, const char *buffer, uint64_t first, size_t count) {
  double *values = cls_allocate(job, count, sizeof *values), sum = 0;
  cls_read(job, buffer, first, count, values);
  for (size_t at = 0; at < count; at++)
    sum += values[at];
  return sum;
}

void verify_chains(cls_job *job) {
  size_t width = (size_t)probe_width(job), chains = (size_t)chains_of(job, width);
  size_t lanes = chains * width, steps = (size_t)steps_of(job);
  double sums[PERIOD], seeds[ROW];
  for (size_t row = 0; row < PERIOD; row++) {
    if (recurrence_of(job) == RING) {
      cls_read(job, "seeds", row * ROW, lanes, seeds);
      sums[row] = ring_sum(job, seeds, chains, width);
    } else if (recurrence_of(job) == MIXED) {
      sums[row] = sum_of(job, "seeds", row * ROW, lanes) * sum_of(job, "factors", 0, steps);
    } else {
      sums[row] = sum_of(job, "seeds", row * ROW, lanes) + (double)lanes * (double)steps / 2;
    }
  }
  expect_periodic(job, "sums", probe_items(job, group_of(job)), sums, PERIOD);
}
