/* Chooses the block of windows for a depthwise layer, or one with few channels. */
#include "benchmarks/network/conv_layer_windows.h"

#include "benchmarks/algebra/gemm_launch.h"

enum { MOST_SUMS = 256, MOST_UNROLLED = 1024 }; /* numbers in a block; multiply-adds of vectors */
enum { MOST_PATCH = 1024 };                     /* floats */

typedef struct {
  uint64_t rows, columns, vectors, width;
} window_block;

/* The blocks here were the fastest of about twenty each, timed on 3x3 layers on a Zen 3 and on an
   NVIDIA H200. Several rows pay only while windows overlap, and are small enough to unroll. */
static bool shares_rows(const conv_problem *p) {
  return p->stride <= 2 && p->side > 1 && p->side <= 7;
}

/* A non-temporal store pays only if it fills a cache line. */
static bool fills_lines(const cls_job *job, const conv_problem *p, uint64_t block_filters) {
  return block_filters * cls_type_bytes(job->precision) % CACHE_LINE == 0 &&
         p->filters % block_filters == 0;
}

static uint64_t moved_bytes(const cls_job *job, const conv_problem *p) {
  return (p->batch * p->rows * p->columns * p->channels + conv_pixels(p) * p->filters) *
         cls_type_bytes(job->precision);
}

/* Multiply-adds need eight independent sums to hide their latency. A last block of filters repeats
   some of the block before, so of two or three vectors it takes what repeats fewer. */
static window_block dense_cpu_block(const cls_job *job, const conv_problem *p) {
  uint64_t width = register_width(job), vectors = cls_divide_up(p->filters, width);
  if (p->filters < 2 * width)
    return (window_block){1, 8, 1, width};
  if (p->filters >= 3 * width && cls_round_up(vectors, 3) < cls_round_up(vectors, 2))
    return (window_block){1, 3, 3, width};
  return (window_block){1, 4, 2, width};
}

static window_block cpu_block(const cls_job *job, const conv_problem *p) {
  if (!p->is_depthwise)
    return dense_cpu_block(job, p);
  if (moved_bytes(job, p) > job->device->cache_bytes && fills_lines(job, p, 16))
    return (window_block){1, 4, 1, 16};
  if (!shares_rows(p))
    return (window_block){1, 4, 1, register_width(job)};
  /* In a small image most blocks are at an edge, where a smaller block wastes less. */
  return (window_block){p->stride == 1 && p->rows >= 32 ? 3 : 2, 2, 1, register_width(job)};
}

static window_block gpu_block(const cls_job *job, const conv_problem *p, gpu_shape shape) {
  if (shape.is_small)
    return (window_block){1, 2, 1, 4};
  bool is_tall = p->is_depthwise && p->stride == 1 && has_many_registers(job, shape);
  uint64_t vectors = shape.is_large && !p->is_depthwise ? 2 : 1;
  return shares_rows(p) ? (window_block){is_tall ? 4 : 2, 2, vectors, 4}
                        : (window_block){1, 4, vectors, 4};
}

static window_block choose_block(cls_job *job, const conv_problem *p, bool is_cpu,
                                 gpu_shape shape) {
  window_block block = is_cpu ? cpu_block(job, p) : gpu_block(job, p, shape);
  block.rows = cls_knob(job, "rows", block.rows);
  block.columns = cls_knob(job, "columns", block.columns);
  uint64_t most = is_cpu ? cls_power_below(p->filters) : gemm_aligned_width(p->filters, 16);
  block.width = cls_min(most, cls_knob(job, "width", cls_min(most, block.width)));
  most = p->filters / block.width;
  if (!p->is_depthwise)
    block.vectors = cls_min(most, cls_knob(job, "vectors", cls_min(most, block.vectors)));
  while (!is_cpu && block.vectors > 1 && most % block.vectors)
    block.vectors--;
  return block;
}

/* On a CPU, constants do not speed a depthwise layer up, so all sizes share one program. */
static void define_sizes(cls_job *job, const conv_problem *p, bool is_cpu) {
  if (!is_cpu || !p->is_depthwise) {
    cls_define(job, "FIXED_CHANNELS", p->channels);
    cls_define(job, "FIXED_FILTERS", p->filters);
  }
  if (!is_cpu) {
    cls_define(job, "FIXED_ROWS", p->rows);
    cls_define(job, "FIXED_COLUMNS", p->columns);
  }
}

/* A CPU converts eight halves as fast as one, and a dense layer would load them singly. */
static void define_patch(cls_job *job, const conv_problem *p, window_block block) {
  uint64_t row = ((block.columns - 1) * p->stride + p->side) * p->channels;
  uint64_t rows = (block.rows - 1) * p->stride + p->side;
  if (job->precision == CLS_FP16 && !computes_in_halves(job) && row >= 8 &&
      rows * row <= MOST_PATCH)
    cls_define(job, "PATCH_ROW", row);
}

static void skip_unless_possible(cls_job *job, const conv_problem *p, window_block block,
                                 gpu_shape shape) {
  if (shape.uses_sub_groups)
    cls_skip(job, "blocks of windows share no loads within a sub-group");
  if (shape.reads_image && block.width != 4)
    cls_skip(job,
             "a pixel of the image holds 4 filters, so width must be 4, and divide the filters");
  if (computes_in_halves(job) && !conv_has_short_sums(p))
    cls_skip(job, "these sums are too long for blocks of windows to add up in halves");
}

void conv_layer_windows(cls_job *job, const conv_problem *p, const char *weights, gpu_shape shape) {
  if (shape.reads_image)
    weights = record_image_of(job, (image_source){weights, p->terms, p->filters, false, false});
  cls_program(job, "network/conv_layer_windows.cl");
  bool is_cpu = define_path(job);
  window_block block = choose_block(job, p, is_cpu, shape);
  skip_unless_possible(job, p, block, shape);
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
  define_sizes(job, p, is_cpu);
  if (is_cpu && !p->is_depthwise)
    define_patch(job, p, block);
  define_shape(job, shape);
  define_math_type(job);
  if (fills_lines(job, p, block.vectors * block.width))
    define_bypass(job, moved_bytes(job, p));
  uint64_t down = p->batch * cls_divide_up(p->out_rows, block.rows);
  uint64_t across =
      cls_divide_up(p->out_columns, block.columns) * p->filters / (block.vectors * block.width);
  cls_range range =
      is_cpu ? cls_range_1d(down, 1) : cls_range_1d(down * across, cls_group_size(job, 128));
  cls_launch(job, "conv_layer_windows", range, cls_arg_buffer("x"), cls_arg_buffer(weights),
             cls_arg_buffer("bias"), cls_arg_buffer("y"), cls_arg_index(p->batch),
             cls_arg_index(p->rows), cls_arg_index(p->columns), cls_arg_index(p->channels),
             cls_arg_index(p->filters));
}
