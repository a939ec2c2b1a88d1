/* The host's side of kernels/probes/mma.cl, and of wgmma.cl beside it. */
#include "benchmarks/probes/compute.h"

#include "benchmarks/common/hopper.h"

#include <stdio.h>

enum { WARP = 32, A_ROWS = 16, B_ROWS = 8, MOST_DEPTH = 32 };

/* wgmma.cl's operands have this many rows, each deep enough for four instructions. */
enum { WARPGROUP = 128, WGMMA_M = 64, WGMMA_N = 256, ROW_STEPS = 4 };

static size_t depth_of(const cls_job *job) {
  return job->precision == CLS_FP64 ? 8 : job->precision == CLS_FP16 ? 16 : 32;
}

static uint64_t chains_of(cls_job *job) {
  return cls_knob(job, "chains", 8);
}

static uint64_t steps_of(cls_job *job) {
  return cls_knob(job, "steps", 1024);
}

static uint64_t group_of(cls_job *job) {
  return cls_group_size(job, 256);
}

/* Ones and twos: every product counts, and the sums stay exact. */
static void make_small(cls_job *job, const void *context, uint64_t first, size_t count,
                       double *values) {
  (void)job, (void)context, (void)first;
  for (size_t at = 0; at < count; at++)
    values[at] = values[at] < 0 ? 1 : 2;
}

static void declare_operands(cls_job *job, uint64_t rows_a, uint64_t rows_b, uint64_t depth) {
  cls_declare(job, .name = "a", .role = CLS_INPUT, .shape = {rows_a, depth},
              .generate = make_small);
  cls_declare(job, .name = "b", .role = CLS_INPUT, .shape = {rows_b, depth},
              .generate = make_small);
}

static void record_mma(cls_job *job) {
  uint64_t group = group_of(job), unroll = cls_knob(job, "unroll", 4), chains = chains_of(job);
  char options[64];
  snprintf(options, sizeof options, "-DCHAINS=%u -DUNROLL=%u", (unsigned)chains, (unsigned)unroll);
  if (!takes_ptx(job) || !cls_builds(job, "probes/mma.cl", options))
    cls_skip(job, "the device has no matrix units that OpenCL C can reach in this precision");
  if (group < WARP)
    cls_skip(job, "matrix instructions need groups of %d or more", WARP);
  /* Each of a work-item's four sums gains at most 4 x depth in a step. */
  if (job->precision == CLS_FP16 && chains * steps_of(job) * 16 * depth_of(job) >= 1 << 24)
    cls_skip(job, "so many chains and steps leave the range of exact sums");
  uint64_t items = probe_items(job, group), depth = depth_of(job);
  declare_operands(job, A_ROWS, B_ROWS, depth);
  cls_declare(job, .name = "sums", .role = CLS_OUTPUT, .shape = {items},
              .type = job->precision == CLS_INT8 ? CLS_INT32 : cls_arithmetic_type(job->precision));
  cls_count_work(job, .operations = 2.0 * A_ROWS * B_ROWS * (double)(depth * chains) *
                                    (double)steps_of(job) * (double)items / WARP);
  cls_program(job, "probes/mma.cl");
  cls_options(job, "%s", options);
  cls_launch(job, "multiply", cls_range_1d(items, group), cls_arg_buffer("a"), cls_arg_buffer("b"),
             cls_arg_buffer("sums"),
             cls_arg_scalar(CLS_UINT32, (double)steps_of(job) / (double)unroll));
}

/* What a product of 16 x 8 adds to a lane's sums: two neighbouring columns of two rows, eight
 * apart. */
static double lane_gain(const double *a, const double *b, size_t depth, size_t lane) {
  const double *row = a + lane / 4 * depth, *column = b + lane % 4 * 2 * depth;
  double gain = 0;
  for (size_t at = 0; at < depth; at++)
    gain += (row[at] + row[8 * depth + at]) * (column[at] + column[depth + at]);
  return gain;
}

static void verify_mma(cls_job *job) {
  size_t depth = depth_of(job);
  double a[A_ROWS * MOST_DEPTH], b[B_ROWS * MOST_DEPTH], sums[WARP];
  double chains = (double)chains_of(job), steps = (double)steps_of(job);
  cls_read(job, "a", 0, A_ROWS * depth, a);
  cls_read(job, "b", 0, B_ROWS * depth, b);
  for (size_t lane = 0; lane < WARP; lane++)
    sums[lane] = chains * steps * lane_gain(a, b, depth, lane) + 2 * chains * (chains - 1);
  expect_periodic(job, "sums", probe_items(job, group_of(job)), sums, WARP);
}

/* A sum gains at most 4 x depth in a step, so in fp16 it stays below 2^19, and exact. */
static void record_wgmma(cls_job *job) {
  uint64_t group = group_of(job), depth = depth_of(job), steps = steps_of(job);
  if (group < WARPGROUP)
    cls_skip(job, "wgmma needs groups of %d or more", WARPGROUP);
  uint64_t items = probe_items(job, group);
  declare_operands(job, WGMMA_M, WGMMA_N, ROW_STEPS * depth);
  cls_declare(job, .name = "sums", .role = CLS_OUTPUT, .shape = {items}, .type = CLS_INT32);
  cls_count_work(job, .operations = 2.0 * WGMMA_M * WGMMA_N * (double)(depth * steps) *
                                    (double)items / WARPGROUP);
  cls_program(job, "probes/wgmma.cl");
  cls_launch(job, "multiply", cls_range_1d(items, group), cls_arg_buffer("a"), cls_arg_buffer("b"),
             cls_arg_buffer("sums"), cls_arg_scalar(CLS_UINT32, (double)steps / ROW_STEPS));
}

/* Each warp holds 16 rows, in parts of 8 columns that are laid out as mma's. */
static void verify_wgmma(cls_job *job) {
  size_t depth = ROW_STEPS * depth_of(job);
  double *a = cls_allocate(job, WGMMA_M * depth, sizeof *a),
         *b = cls_allocate(job, WGMMA_N * depth, sizeof *b);
  double sums[WARPGROUP] = {0}, loops = (double)steps_of(job) / ROW_STEPS;
  cls_read(job, "a", 0, WGMMA_M * depth, a);
  cls_read(job, "b", 0, WGMMA_N * depth, b);
  for (size_t item = 0; item < WARPGROUP; item++)
    for (size_t left = 0; left < WGMMA_N; left += B_ROWS)
      sums[item] +=
          loops * lane_gain(a + item / WARP * A_ROWS * depth, b + left * depth, depth, item % WARP);
  expect_periodic(job, "sums", probe_items(job, group_of(job)), sums, WARPGROUP);
}

void record_matrix(cls_job *job) {
  (takes_wgmma(job) ? record_wgmma : record_mma)(job);
}

void verify_matrix(cls_job *job) {
  (cls_knob(job, "wgmma", 0) ? verify_wgmma : verify_mma)(job);
}
