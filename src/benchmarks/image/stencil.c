/* Chooses a stencil's kernel, and the register block that each work-item computes. */
#include "benchmarks/image/stencil.h"

enum {
  /* stencil_aligned.cl keeps the weights and the sums in a GPU's registers, which sets its limits.
   */
  MOST_ALIGNED_TAPS = 11 * 11,
  MOST_ALIGNED_ROWS = 31,
  MOST_SUMS = 64,
  /* Up to this many taps, memory is the limit and not arithmetic. */
  MEMORY_BOUND_TAPS = 3 * 3,
  /* Up to this height of filter, a CPU's block has two rows. */
  SHORT_FILTER_ROWS = 7
};

typedef struct {
  uint64_t rows, columns, filter_rows, filter_columns;
} problem;

typedef struct {
  uint64_t rows;     /* for each work-item */
  uint64_t columns;  /* likewise */
  uint64_t max_skew; /* how far a row's pixels may be shifted to align them */
} block;

static bool is_memory_bound(problem p) {
  return p.filter_rows * p.filter_columns <= MEMORY_BOUND_TAPS;
}

static uint64_t define_rows(cls_job *job, problem p, uint64_t wanted) {
  uint64_t rows = cls_knob(job, "rows", cls_min(wanted, power_above(p.rows)));
  cls_define(job, "ROWS", rows);
  return rows;
}

/* Whether every band of `rows` rows starts on a vector boundary. */
static bool bands_align(problem p, uint64_t rows, uint64_t width) {
  return p.rows <= rows || rows * p.columns % width == 0;
}

/* A small block has half the usual rows, and a large one twice as many. */
static uint64_t rows_in_shape(gpu_shape shape, uint64_t usual) {
  return shape.is_small ? cls_divide_up(usual, 2) : shape.is_large ? cls_min(16, 2 * usual) : usual;
}

/* A small image gets smaller blocks, though rows that share their loads are worth some idleness. */
static block aligned_block(cls_job *job, problem p, gpu_shape shape) {
  uint64_t sums = gpu_share(job, p.rows * p.columns * 9 / 4, 32);
  uint64_t usual_rows = cls_min(sums, is_memory_bound(p) || sums < 32 ? 4 : 8);
  uint64_t rows = define_rows(job, p, rows_in_shape(shape, usual_rows));
  uint64_t width = cls_min(stream_width(job), cls_power_below(sums / cls_min(rows, 4)));
  if (!is_memory_bound(p) || shape.is_small || p.columns % width != 0)
    width = cls_min(4, width);
  while (!bands_align(p, rows, width))
    width /= 2;
  width = cls_knob(job, "width", width);
  if (!bands_align(p, rows, width))
    cls_skip(job, "`rows` rows of this image are not whole vectors of that `width`");
  if (rows * width > MOST_SUMS)
    cls_skip(job, "`rows` times `width` is more sums than a work-item has registers for");
  cls_define(job, "WIDTH", width);
  cls_define(job, "PHASE", p.columns % width);
  return (block){rows, width, p.columns % width ? width - 1 : 0};
}

static uint64_t bytes_moved(const cls_job *job, problem p) {
  return 2 * p.rows * p.columns * cls_type_bytes(job->precision);
}

static block strip_block(cls_job *job, problem p, uint64_t width, uint64_t rows, uint64_t run) {
  width = cls_knob(job, "width", width);
  rows = define_rows(job, p, rows);
  run = cls_knob(job, "unroll", run);
  bool is_aligned = rows == 1 || p.columns % width == 0;
  if (rows == 1) /* non-temporal stores to several rows can be ten times slower than plain ones */
    define_bypass(job, bytes_moved(job, p));
  cls_define(job, "WIDTH", width);
  cls_define(job, "RUN", run);
  cls_define(job, "ALIGNED", is_aligned);
  return (block){rows, width * run, is_aligned && p.columns % width ? width - 1 : 0};
}

/* Eight registers of sums keep two multiply-add pipelines busy. A block's rows share their loads,
   which pays most for a high filter. Where memory is the limit, a block has one row, so that its
   stores can be non-temporal. */
static block cpu_block(cls_job *job, problem p) {
  uint64_t width = cls_knob(job, "width", cls_min(16, 2 * register_width(job)));
  bool is_streamed = is_memory_bound(p) && bytes_moved(job, p) > job->device->cache_bytes;
  uint64_t sums = cls_min(MOST_VECTORS, cls_power_below(8 * register_width(job) / width));
  block each = strip_block(job, p, width,
                           is_streamed                          ? 1
                           : p.filter_rows <= SHORT_FILTER_ROWS ? 2
                                                                : sums,
                           512);
  cls_define(job, "VECTORS", cls_knob(job, "vectors", cls_power_below(sums / each.rows)));
  return each;
}

static block gpu_block(cls_job *job, problem p, gpu_shape shape) {
  if (p.filter_rows * p.filter_columns <= MOST_ALIGNED_TAPS && p.filter_rows <= MOST_ALIGNED_ROWS)
    return aligned_block(job, p, shape);
  if (shape.reads_image || shape.uses_sub_groups)
    cls_skip(job, "image and sub_groups need a filter of at most %d taps", MOST_ALIGNED_TAPS);
  cls_define(job, "VECTORS", 1);
  return strip_block(job, p, 1, rows_in_shape(shape, 16), 1);
}

void launch_stencil(cls_job *job, const char *weights, uint64_t filter_rows,
                    uint64_t filter_columns, gpu_shape shape) {
  problem p = {job->size[0], job->size[1], filter_rows, filter_columns};
  cls_define(job, "FILTER_ROWS", filter_rows);
  cls_define(job, "FILTER_COLUMNS", filter_columns);
  bool cpu = define_path(job);
  block each = cpu ? cpu_block(job, p) : gpu_block(job, p, shape);
  define_shape(job, shape);
  uint64_t items = cls_divide_up(p.columns + each.max_skew, each.columns);
  uint64_t bands = cls_divide_up(p.rows, each.rows), group = cls_group_size(job, cpu ? 1 : 128);
  /* A sub-group lies along a row, unless the image is too narrow or too flat for that. */
  uint64_t across = cls_max(cls_min(32, power_above(items)), group / power_above(bands));
  across =
      cls_min(group, cls_knob(job, "across", group_columns(job, group, cls_min(group, across))));
  cls_launch(job, "stencil", cls_range_2d(items, bands, across, group / across),
             cls_arg_buffer("x"), cls_arg_buffer(weights), cls_arg_buffer("y"),
             cls_arg_index(p.rows), cls_arg_index(p.columns));
}
