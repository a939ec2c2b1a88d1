/* maxpool: the maximum of each whole, disjoint tile of an image. */
#include "benchmarks/common/layers.h"
#include "benchmarks/common/stream.h"

#include <math.h>

enum { LARGEST_SMALL_WINDOW = 8 };

static uint64_t window_of(const cls_job *job) {
  return cls_max(1, cls_param(job, "window"));
}

static const char *broken_rule(const cls_job *job) {
  if (cls_min(job->size[0], job->size[1]) < window_of(job))
    return "the image must have at least `window` rows and columns";
  return NULL;
}

/* Makes every fourth row of tiles negative, to catch a kernel whose maximum starts from zero. */
static void lower_some_rows(cls_job *job, const void *context, uint64_t first, size_t count,
                            double *values) {
  (void)context;
  uint64_t band = window_of(job) * job->size[1];
  for (size_t at = 0; at < count;) {
    size_t end = (size_t)cls_min(count, at + band - (first + at) % band);
    if ((first + at) / band % 4 == 1)
      for (; at < end; at++)
        values[at] = -fabs(values[at]);
    at = end;
  }
}

static void plan(cls_job *job) {
  uint64_t rows = job->size[0], columns = job->size[1], window = window_of(job);
  uint64_t down = rows / window, across = columns / window;
  cls_declare(job, .name = "x", .role = CLS_INPUT, .shape = {rows, columns},
              .generate = lower_some_rows);
  cls_declare(job, .name = "y", .role = CLS_OUTPUT, .shape = {down, across});
  cls_count_work(job, .bytes = (double)(down * across) * (double)(window * window + 1) *
                               (double)cls_type_bytes(job->precision));
}

void maxpool_layer(cls_job *job, layer shape, uint64_t window) {
  cls_program(job, "image/maxpool_naive.cl");
  cls_launch(job, "maxpool_naive",
             image_range_naive(job, shape.rows / window, shape.columns / window),
             cls_arg_buffer(shape.input), cls_arg_buffer(shape.output), cls_arg_index(shape.rows),
             cls_arg_index(shape.columns), cls_arg_index(window));
}

static void naive(cls_job *job) {
  maxpool_layer(job, whole_image(job), window_of(job));
}

/* A GPU's vectors must be aligned, so the width shrinks until it divides the rows of x and y. The
   unroll then grows, to keep as many bytes in flight. */
static tile_shape small_gpu_tile(cls_job *job, uint64_t rows, uint64_t columns, uint64_t window) {
  uint64_t width = stream_width(job);
  while (columns % width != 0 || columns / window % width != 0)
    width /= 2;
  uint64_t unroll = gpu_share(job, rows / window * (columns / window) / width,
                              4 * stream_width(job) / (width * window * window));
  return (tile_shape){cls_min(32, power_above(columns / window / width)), width, unroll};
}

static void pool_small(cls_job *job, uint64_t rows, uint64_t columns, uint64_t window) {
  bool cpu = cls_takes_cpu_path(job);
  uint64_t across = columns / window, group = cls_group_size(job, cpu ? 1 : 256);
  tile_shape tile =
      cpu ? (tile_shape){1, register_width(job), 4096} : small_gpu_tile(job, rows, columns, window);
  uint64_t most_down = cls_min(power_above(rows / window), most_group_rows(job));
  uint64_t down = cls_max(1, cls_min(group / tile.group, most_down));
  tile.group = group / down;
  tile.width = cls_knob(job, "width", tile.width);
  tile.unroll = cls_knob(job, "unroll", tile.unroll);
  bool is_aligned = columns % tile.width == 0 && across % tile.width == 0;
  cls_program(job, "image/maxpool_small.cl");
  define_tile(job, tile);
  define_path(job);
  cls_define(job, "WINDOW", window);
  cls_define(job, "ALIGNED", is_aligned);
  define_bypass(job, rows * columns * cls_type_bytes(job->precision));
  cls_launch(job, "maxpool",
             cls_range_2d(cls_divide_up(across, tile.width * tile.unroll), rows / window,
                          tile.group, down),
             cls_arg_buffer("x"), cls_arg_buffer("y"), cls_arg_index(rows), cls_arg_index(columns));
}

static void pool_large(cls_job *job, uint64_t rows, uint64_t columns, uint64_t window) {
  bool cpu = cls_takes_cpu_path(job);
  uint64_t group = cls_group_size(job, cpu ? 16 : 256);
  uint64_t team = cpu ? 1 : cls_min(group, power_above(window));
  uint64_t width = cls_knob(job, "width", cpu ? cls_min(8, register_width(job)) : 1);
  cls_program(job, "image/maxpool_large.cl");
  define_tile(job, (tile_shape){team, cls_min(width, cls_power_below(window)), 1});
  cls_define(job, "WINDOW", window);
  uint64_t teams = define_teams(job, team, group);
  cls_launch(job, "maxpool", cls_range_2d(team, rows / window * (columns / window), team, teams),
             cls_arg_buffer("x"), cls_arg_buffer("y"), cls_arg_index(rows), cls_arg_index(columns));
}

static void tuned(cls_job *job) {
  uint64_t window = window_of(job);
  (window <= LARGEST_SMALL_WINDOW ? pool_small : pool_large)(job, job->size[0], job->size[1],
                                                             window);
}

static void verify_block(cls_job *job, double *line, uint64_t row, uint64_t first, size_t count) {
  uint64_t columns = job->size[1];
  size_t window = (size_t)window_of(job);
  double best[CLS_BLOCK];
  for (size_t p = 0; p < window; p++) {
    cls_read(job, "x", (row * window + p) * columns + first * window, count * window, line);
    for (size_t at = 0; at < count; at++) {
      double highest = p ? best[at] : line[at * window];
      for (const double *value = line + at * window; value < line + (at + 1) * window; value++)
        highest = *value > highest ? *value : highest;
      best[at] = highest;
    }
  }
  cls_expect(job, "y", row * (columns / window) + first, count, best);
}

static void verify(cls_job *job) {
  uint64_t window = window_of(job), across = job->size[1] / window;
  double *line = cls_allocate(job, cls_min(across, CLS_BLOCK) * window, sizeof *line);
  for (uint64_t row = 0; row < job->size[0] / window; row++)
    for (uint64_t first = 0; first < across; first += CLS_BLOCK)
      verify_block(job, line, row, first, cls_block_length(first, across));
}

const cls_benchmark maxpool_benchmark = {
    .interface_version = CLS_INTERFACE_VERSION,
    .name = "maxpool",
    .summary = "The maximum of each whole, disjoint tile",
    .size_kind = CLS_SIZE_IMAGE,
    .size_help = "rows by columns, at least `window` of each",
    .default_size = "4096",
    .precisions = CLS_FLOATS | CLS_BIT(CLS_INT32),
    .params =
        (const cls_key[]){{"window", "A tile's side", CLS_INTEGER, "2", 1, 1 << 16, CLS_ANY, NULL},
                          {0}},
    .knobs = elementwise_knobs,
    .variants = (const cls_variant[]){{"naive", "One tile for each work-item", naive},
                                      {"tuned", "Vectors of small tiles; teams for large", tuned},
                                      {0}},
    .unit = CLS_UNIT_BYTES,
    .work_help = "window^2 + 1 elements for each whole tile",
    .tolerance_help = "exact; the scale is |y|",
    .broken_rule = broken_rule,
    .plan = plan,
    .verify = verify,
};
