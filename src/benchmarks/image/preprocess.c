/* preprocess: a camera's NV12 frame into a network's input, which is resized RGB from 0 to 1. */
#include "benchmarks/common/stream.h"

#include <math.h>

enum {
  CHANNELS = 3,
  LONGEST_SIDE = 1 << 15, /* so that the kernels find positions in 32 bits */
  /* In roundoffs of 1, which is white. A channel's products add up to 3.2 at most, and each is
     rounded three times, twice in its constant. With the offset and the sums, that makes 14. Each
     of the two blends adds 9: 6 for its weight, which holds a division, and 3 for its operations.
   */
  ROUNDINGS = 32
};

static const char *broken_rule(const cls_job *job) {
  if (job->size[0] % 2 || job->size[1] % 2 || cls_max(job->size[0], job->size[1]) > LONGEST_SIDE)
    return "the frame's rows and columns must be even, and at most 32768";
  return NULL;
}

static void plan(cls_job *job) {
  uint64_t rows = job->size[0], columns = job->size[1];
  cls_declare(job, .name = "luma", .role = CLS_INPUT, .type = CLS_UINT8, .shape = {rows, columns});
  cls_declare(job, .name = "chroma", .role = CLS_INPUT, .type = CLS_UINT8,
              .shape = {rows / 2, columns / 2, 2});
  cls_declare(job, .name = "y", .role = CLS_OUTPUT,
              .shape = {cls_param(job, "rows"), cls_param(job, "columns"), CHANNELS});
  cls_count_work(job, .operations = 1);
}

static cls_argument extent(uint64_t count) {
  return cls_arg_scalar(CLS_UINT32, (double)count);
}

static void naive(cls_job *job) {
  uint64_t rows = cls_param(job, "rows"), columns = cls_param(job, "columns");
  cls_program(job, "image/preprocess_naive.cl");
  cls_launch(job, "preprocess_naive", image_range_naive(job, rows, columns), cls_arg_buffer("luma"),
             cls_arg_buffer("chroma"), cls_arg_buffer("y"), extent(job->size[0]),
             extent(job->size[1]), extent(rows), extent(columns));
}

/* Long strips read and write memory best. A strip's lines and layout take up to 80 bytes a pixel.
   Non-temporal stores pay only without resizing, whose arithmetic hides prefetches of the output.
 */
static cls_range shape_for_cpu(cls_job *job, uint64_t rows, uint64_t columns) {
  enum { STRIP_VECTORS = 128, MOST_STRIP_PIXELS = 4096 };
  uint64_t width = cls_knob(job, "width", register_width(job));
  uint64_t unroll = cls_knob(job, "unroll", STRIP_VECTORS);
  uint64_t share = cls_divide_up(rows, 4 * (uint64_t)job->device->compute_units);
  uint64_t band = cls_knob(job, "band", cls_min(32, share));
  if (width * unroll > MOST_STRIP_PIXELS)
    cls_skip(job, "`width` times `unroll` is more pixels than a work-item has room for");
  cls_program(job, "image/preprocess_cpu.cl");
  define_tile(job, (tile_shape){1, width, unroll});
  cls_define(job, "BAND", band);
  bool is_resized = rows != job->size[0] || columns != job->size[1];
  define_bypass(job, is_resized ? 0 : rows * columns * CHANNELS * cls_type_bytes(job->precision));
  return cls_range_2d(cls_divide_up(columns, width * unroll), cls_divide_up(rows, band), 1, 1);
}

static cls_range shape_for_gpu(cls_job *job, uint64_t rows, uint64_t columns) {
  enum { FEWEST_SLAB_ROWS = 32 }; /* since slabs are rounded up to whole vectors */
  uint64_t group = cls_group_size(job, usual_group(job));
  uint64_t slab_bytes = group * CHANNELS * sizeof(float);
  uint64_t most_slabs = cls_min(job->device->local_bytes / slab_bytes, rows / FEWEST_SLAB_ROWS);
  uint64_t slabs = cls_knob(job, "unroll", gpu_share(job, rows * columns, cls_min(4, most_slabs)));
  uint64_t width = cls_knob(job, "width", cls_min(4, group));
  uint64_t slab_rows = slabs == 1 ? rows : cls_round_up(cls_divide_up(rows, slabs), width);
  if (width > group)
    cls_skip(job, "`width` is more than `group`");
  require_local(job, slabs * slab_bytes);
  cls_program(job, "image/preprocess_gpu.cl");
  define_tile(job, (tile_shape){group, width, slabs});
  cls_define(job, "SLAB_ROWS", slab_rows);
  return cls_range_1d(slab_rows * columns, group);
}

static void tuned(cls_job *job) {
  enum { CPU_WINDOW = 4 }; /* the columns that preprocess_cpu.cl loads at once */
  uint64_t rows = cls_param(job, "rows"), columns = cls_param(job, "columns");
  cls_range range = cls_takes_cpu_path(job) && job->size[1] >= CPU_WINDOW
                        ? shape_for_cpu(job, rows, columns)
                        : shape_for_gpu(job, rows, columns);
  cls_define(job, "SOURCE_ROWS", job->size[0]);
  cls_define(job, "SOURCE_COLUMNS", job->size[1]);
  cls_define(job, "ROWS", rows);
  cls_define(job, "COLUMNS", columns);
  cls_launch(job, "preprocess", range, cls_arg_buffer("luma"), cls_arg_buffer("chroma"),
             cls_arg_buffer("y"));
}

/* The source pixels on either side of an output pixel's centre, and the share of each. */
typedef struct {
  uint64_t at[2];
  double share[2];
} neighbours;

static neighbours neighbours_of(uint64_t at, uint64_t from, uint64_t to) {
  double centre = fmax(0, ((double)at + 0.5) * (double)from / (double)to - 0.5);
  uint64_t first = (uint64_t)centre;
  double weight = centre - (double)first;
  return (neighbours){{first, cls_min(first + 1, from - 1)}, {1 - weight, weight}};
}

static void add_colour(double *sum, double share, uint8_t luma, const uint8_t *chroma) {
  double c = 1.164 * (luma - 16), u = chroma[0] - 128, v = chroma[1] - 128;
  double colour[CHANNELS] = {c + 1.596 * v, c - 0.392 * u - 0.813 * v, c + 2.017 * u};
  for (size_t channel = 0; channel < CHANNELS; channel++) {
    /* Clamps to 0..255 without branches, which random colours would defeat. */
    double clamped = (255 + fabs(colour[channel]) - fabs(colour[channel] - 255)) / 2;
    sum[channel] += share * clamped * (1.0 / 255);
  }
}

static void add_source_row(cls_job *job, double *sums, uint64_t row, double share,
                           const neighbours *across, size_t columns) {
  const uint8_t *luma = cls_data(job, "luma"), *chroma = cls_data(job, "chroma");
  luma += row * job->size[1];
  chroma += row / 2 * job->size[1];
  for (size_t column = 0; share > 0 && column < columns; column++)
    for (size_t side = 0; side < 2; side++) {
      uint64_t at = across[column].at[side];
      add_colour(sums + CHANNELS * column, share * across[column].share[side], luma[at],
                 chroma + at / 2 * 2);
    }
}

static void verify(cls_job *job) {
  size_t rows = (size_t)cls_param(job, "rows"), columns = (size_t)cls_param(job, "columns");
  size_t count = CHANNELS * columns;
  neighbours *across = cls_allocate(job, columns, sizeof *across);
  double *expected = cls_allocate(job, count, sizeof *expected);
  double *white = cls_allocate(job, count, sizeof *white);
  for (size_t column = 0; column < columns; column++)
    across[column] = neighbours_of(column, job->size[1], columns);
  for (size_t at = 0; at < count; at++)
    white[at] = 1;
  for (uint64_t row = 0; row < rows; row++) {
    neighbours down = neighbours_of(row, job->size[0], rows);
    memset(expected, 0, count * sizeof *expected);
    for (size_t side = 0; side < 2; side++)
      add_source_row(job, expected, down.at[side], down.share[side], across, columns);
    cls_expect(job, "y", row * count, count, expected, .scale = white, .roundings = ROUNDINGS);
  }
}

const cls_benchmark preprocess_benchmark = {
    .interface_version = CLS_INTERFACE_VERSION,
    .name = "preprocess",
    .summary = "A camera's NV12 frame to RGB from 0 to 1, resized bilinearly",
    .size_kind = CLS_SIZE_IMAGE,
    .size_help = "the frame's rows by columns: even, and up to 32768",
    .default_size = "1080x1920",
    .precisions = CLS_BIT(CLS_FP16) | CLS_BIT(CLS_FP32),
    .params =
        (const cls_key[]){
            {"rows", "The output's rows", CLS_INTEGER, "640", 1, LONGEST_SIDE, CLS_ANY, NULL},
            {"columns", "The output's columns", CLS_INTEGER, "640", 1, LONGEST_SIDE, CLS_ANY, NULL},
            {0}},
    .knobs = (const cls_key[]){STREAM_KNOBS,
                               BYPASS_KNOB,
                               {"band", "Rows for each of a CPU's work-items", CLS_INTEGER, NULL, 1,
                                256, CLS_ANY, NULL},
                               {0}},
    .variants = (const cls_variant[]){{"naive", "One pixel for each work-item", naive},
                                      {"tuned", "Pixels staged, and stored as vectors", tuned},
                                      {0}},
    .unit = CLS_UNIT_IMAGES,
    .work_help = "1 image",
    .tolerance_help = "32 unit roundoffs of the scale, 1",
    .broken_rule = broken_rule,
    .plan = plan,
    .verify = verify,
};
