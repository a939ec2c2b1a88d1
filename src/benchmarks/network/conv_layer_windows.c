/* Chooses the block of windows for a depthwise layer, or one with few channels. */
#include "benchmarks/network/conv_layer_windows.h"

#include "benchmarks/algebra/gemm_launch.h"

enum { MOST_SUMS = 256, MOST_UNROLLED = 1024 }; /* numbers in a block; multiply-adds of vectors */

typedef struct {
  uint64_t rows, columns, vectors, width;
} window_block;

static window_block choose_block(cls_job *job, const conv_problem *p, bool is_cpu) {
  window_block block = {.rows = is_cpu || p->side > 5 ? 1 : 2, .columns = 4, .vectors = 1};
  uint64_t width = cls_knob(job, "width", is_cpu ? register_width(job) : 4);
  block.width =
      is_cpu ? cls_min(width, cls_power_below(p->filters)) : gemm_aligned_width(p->filters, width);
  if (!p->is_depthwise)
    block.vectors = cls_min(cls_knob(job, "vectors", is_cpu ? 2 : 1), p->filters / block.width);
  while (!is_cpu && p->filters % (block.vectors * block.width))
    block.vectors--;
  block.rows = cls_knob(job, "rows", block.rows);
  block.columns = cls_knob(job, "columns", block.columns);
  return block;
}

void conv_layer_windows(cls_job *job, const conv_problem *p, const char *weights) {
  cls_program(job, "network/conv_layer_windows.cl");
  bool is_cpu = define_path(job);
  window_block block = choose_block(job, p, is_cpu);
  uint64_t sums = block.rows * block.columns * block.vectors;
  bool unrolls = sums * p->side * p->side <= MOST_UNROLLED;
  if (sums * block.width > MOST_SUMS || (block.rows > 1 && !unrolls))
    cls_skip(job, "the block of windows is too large to unroll: lower rows, columns or vectors");
  cls_define(job, "DEPTHWISE", p->is_depthwise);
  cls_define(job, "SIDE", p->side);
  cls_define(job, "STRIDE", p->stride);
  cls_define(job, "BLOCK_ROWS", block.rows);
  cls_define(job, "BLOCK_COLUMNS", block.columns);
  cls_define(job, "VECTORS", block.vectors);
  cls_define(job, "WIDTH", block.width);
  cls_define(job, "UNROLL_ROWS", unrolls);
  if (!is_cpu || !p->is_depthwise) {
    cls_define(job, "FIXED_CHANNELS", p->channels);
    cls_define(job, "FIXED_FILTERS", p->filters);
  }
  uint64_t down = p->batch * cls_divide_up(p->out_rows, block.rows);
  uint64_t across =
      cls_divide_up(p->out_columns, block.columns) * p->filters / (block.vectors * block.width);
  cls_range range = is_cpu ? cls_range_2d(1, down, 1, 1)
                           : cls_range_2d(across, down, cls_group_size(job, 128), 1);
  cls_launch(job, "conv_layer_windows", range, cls_arg_buffer("x"), cls_arg_buffer(weights),
             cls_arg_buffer("bias"), cls_arg_buffer("y"), cls_arg_index(p->batch),
             cls_arg_index(p->rows), cls_arg_index(p->columns), cls_arg_index(p->channels),
             cls_arg_index(p->filters));
}
