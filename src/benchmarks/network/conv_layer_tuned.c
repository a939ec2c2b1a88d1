/* conv-layer's tuned variant: a matrix product, unless the sums are too short to pay for one. */
#include "benchmarks/network/conv_layer_tuned.h"

#include "benchmarks/algebra/gemm_product.h"
#include "benchmarks/network/conv_layer_windows.h"

/* Transposes the weights, once, and returns the name of their buffer. */
static const char *pack_weights(cls_job *job, const conv_problem *p) {
  cls_declare(job, .name = "packed_w", .role = CLS_PACKED, .shape = {p->terms, p->filters});
  cls_program(job, "network/conv_layer_packing.cl");
  cls_launch_packing(job, "conv_layer_packing",
                     cls_range_1d(p->terms * p->filters, usual_group(job)), cls_arg_buffer("w"),
                     cls_arg_buffer("packed_w"), cls_arg_index(p->filters),
                     cls_arg_index(p->terms));
  return "packed_w";
}

static void record_product(cls_job *job, const conv_problem *p, const char *weights) {
  bool gathers = p->side > 1 || p->stride > 1;
  uint64_t widest = cls_takes_cpu_path(job) ? register_width(job) : computes_in_halves(job) ? 8 : 4;
  cls_argument bias = cls_arg_buffer("bias");
  gemm_product product = {
      .p = {.m = conv_pixels(p), .n = p->filters, .k = p->terms, .alpha = 1},
      .a = "x",
      .b = weights,
      .c = "y",
      .hooks = {.file = "network/conv_layer_hooks.cl",
                .width_a = gathers ? gemm_aligned_width(p->channels, widest) : 0,
                .extras = &bias,
                .extra_count = 1}};
  gemm_record_product(job, &product);
  if (!gathers)
    return;
  cls_define(job, "IN_ROWS", p->rows);
  cls_define(job, "IN_COLUMNS", p->columns);
  cls_define(job, "CHANNELS", p->channels);
  cls_define(job, "SIDE", p->side);
  cls_define(job, "STRIDE", p->stride);
}

/* Work-items that are neighbours in a block of windows share no loads, so only a product has a
   shape with sub-groups. */
static gpu_shape shape_of(cls_job *job, const conv_problem *p) {
  if (cls_takes_cpu_path(job))
    return (gpu_shape){0};
  if (p->is_depthwise)
    return choose_shape(job, "depthwise",
                        CLS_WORDS("usual", "small", "large", "small-image", "large-image"));
  return choose_shape(
      job, "few channels",
      CLS_WORDS("usual", "small", "large", "small-image", "large-image", "sub-groups"));
}

void conv_layer_tuned(cls_job *job) {
  conv_problem p = conv_problem_of(job);
  if (p.is_depthwise) {
    conv_layer_windows(job, &p, "w", shape_of(job, &p));
    return;
  }
  /* Timed with 3x3 windows and 32 filters: on a Zen 3, windows win up to 32 channels. On an H200
   * they win with 3, and lose with 8. */
  bool has_few_channels = p.channels <= (cls_takes_cpu_path(job) ? 32 : 7);
  bool suits_windows = p.side > 1 && has_few_channels &&
                       (!computes_in_halves(job) || conv_has_short_sums(&p)) &&
                       !shape_of(job, &p).uses_sub_groups;
  if (strcmp(cls_knob_word(job, "method", suits_windows ? "windows" : "product"), "windows") == 0)
    conv_layer_windows(job, &p, pack_weights(job, &p), shape_of(job, &p));
  else
    record_product(job, &p, pack_weights(job, &p));
}
