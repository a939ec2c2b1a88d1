/* qgemm's tuned variant: packs the weights once, and picks the kernel that reads them. The kernels'
   files describe their -D options. */
#include "benchmarks/algebra/gemm_product.h"
#include "benchmarks/common/half_arithmetic.h"
#include "benchmarks/language/matrix_units.h"
#include "benchmarks/language/qgemm.h"

enum {
  STRIP = 32, /* as in qgemm_packed.cl */
  MOST_THIN_SUMS = 256,
  MOST_THIN_ROWS = 32, /* by default, on a GPU */
  MOST_MMA_ROWS = 64
};

/* A group's part of y, and the team that shares each of its sums: see qgemm_team.cl. */
typedef struct {
  uint64_t m, n;
  uint64_t member; /* work-items in a member of the team */
} team_tile;

/* Records the packing in the current program. */
static void record_packing(cls_job *job, const qgemm_problem *p) {
  uint64_t strips = cls_divide_up(p->n, STRIP);
  cls_define(job, "BITS", p->bits);
  cls_launch_packing(job, "qgemm_pack",
                     cls_range_1d(strips * p->blocks * STRIP, cls_min(64, usual_group(job))),
                     cls_arg_buffer("q"), cls_arg_buffer("scales"), cls_arg_buffer("packed"),
                     cls_arg_index(p->n), cls_arg_index(p->blocks));
}

static uint64_t tile_count(const qgemm_problem *p, team_tile tile) {
  return cls_divide_up(p->m, tile.m) * cls_divide_up(p->n, tile.n);
}

/* Work-items for each compute unit. A product that memory bounds ran fastest on an H200 with many
   short-lived groups, and one that arithmetic bounds with just enough to fill the device. */
enum { MANY_WAVES = 8192, ONE_WAVE = 1024 };

/* Enough members to give each compute unit that many, as far as the blocks along K, the group and
   local memory allow. */
static uint64_t team_size(const cls_job *job, const qgemm_problem *p, team_tile tile,
                          uint64_t items) {
  uint64_t wanted =
      cls_divide_up(items * job->device->compute_units, tile_count(p, tile) * tile.member);
  uint64_t in_group = usual_group(job) / tile.member;
  uint64_t in_local = job->device->local_bytes / (tile.m * tile.n * sizeof(float));
  return cls_power_below(cls_min(cls_min(wanted, p->blocks), cls_min(in_group, in_local)));
}

static void launch_teams(cls_job *job, const qgemm_problem *p, const char *entry, team_tile tile,
                         uint64_t team) {
  team = cls_knob(job, "team", team);
  uint64_t group = team * tile.member;
  require_local(job, team * tile.m * tile.n * sizeof(float));
  cls_define(job, "TILE_M", tile.m);
  cls_define(job, "TILE_N", tile.n);
  cls_define(job, "TEAM", team);
  cls_define(job, "GROUP", group);
  cls_launch(job, entry, cls_range_1d(tile_count(p, tile) * group, group), cls_arg_buffer("x"),
             cls_arg_buffer("packed"), cls_arg_buffer("y"), cls_arg_index(p->m),
             cls_arg_index(p->n), cls_arg_index(p->k));
}

static bool is_power_of_two(uint64_t count) {
  return cls_power_below(count) == count;
}

/* The rows of a tile, when they are spread evenly over tiles of at most `most`. */
static uint64_t even_rows(uint64_t rows, uint64_t most) {
  return cls_divide_up(rows, cls_divide_up(rows, most));
}

/* Whether tiles this wide give each compute unit more than one group. */
static bool fills_device(const cls_job *job, const qgemm_problem *p, uint64_t rows,
                         uint64_t tile_n) {
  return tile_count(p, (team_tile){.m = rows, .n = tile_n}) > job->device->compute_units;
}

/* A strip, or less where narrower tiles, with larger teams, are needed to fill a GPU. */
static uint64_t gpu_tile_n(const cls_job *job, const qgemm_problem *p, uint64_t rows,
                           uint64_t columns) {
  uint64_t tile_n = STRIP;
  while (tile_n > cls_max(8, columns) &&
         (!fills_device(job, p, rows, tile_n) || tile_n / columns > usual_group(job)))
    tile_n /= 2;
  return tile_n;
}

/* A CPU with 512-bit vectors has 32 registers, and others have 16. */
static bool has_32_registers(const cls_job *job) {
  return job->device->vector_width >= 16;
}

/* A CPU keeps sums in up to half of its vector registers, and a GPU 4 columns of up to 4 rows. */
static void record_thin(cls_job *job, const qgemm_problem *p) {
  cls_program(job, "language/qgemm_thin.cl");
  bool is_cpu = define_path(job);
  define_math_type(job);
  uint64_t most_rows = is_cpu && has_32_registers(job) ? 8 : 4;
  uint64_t rows = cls_knob(job, "rows", even_rows(p->m, most_rows));
  uint64_t width = cls_knob(job, "width", is_cpu ? register_width(job) : 4);
  uint64_t vectors = cls_min(STRIP / width, cls_power_below(2 * most_rows / rows));
  uint64_t columns =
      is_cpu ? width * cls_knob(job, "columns", vectors) : cls_knob(job, "columns", width);
  uint64_t tile_n =
      cls_knob(job, "tile_n", is_cpu ? cls_max(8, columns) : gpu_tile_n(job, p, rows, columns));
  if (!is_power_of_two(columns) || !is_power_of_two(tile_n) || columns < width ||
      columns > cls_min(STRIP, tile_n) || rows * columns > MOST_THIN_SUMS) {
    cls_skip(job,
             "the thin kernel needs powers of two for columns and tile_n, and a work-item's "
             "columns must be at least a vector, at most %d and tile_n, and make at most %d sums",
             STRIP, MOST_THIN_SUMS);
    return;
  }
  team_tile tile = {rows, tile_n, tile_n / columns};
  cls_define(job, "WIDTH", width);
  cls_define(job, "VECTORS", columns / width);
  launch_teams(job, p, "qgemm_thin", tile, is_cpu ? 1 : team_size(job, p, tile, MANY_WAVES));
}

static void record_mma(cls_job *job, const qgemm_problem *p) {
  uint64_t rows = cls_knob(job, "tile_m", cls_min(32, cls_max(8, power_above(p->m))));
  uint64_t tile_n = cls_knob(job, "tile_n", p->m > 32 ? 2 * STRIP : STRIP);
  if (!has_matrix_units(job)) {
    cls_skip(job, "the mma kernel needs fp16, and matrix units that inline PTX reaches");
    return;
  }
  if (!is_power_of_two(rows) || !is_power_of_two(tile_n) || rows > MOST_MMA_ROWS ||
      tile_n < STRIP) {
    cls_skip(job, "the mma kernel needs powers of two: a tile_m up to %d, and a tile_n from %d",
             MOST_MMA_ROWS, STRIP);
    return;
  }
  team_tile tile = {cls_min(rows, power_above(p->m)), tile_n, tile_n / STRIP * WARP};
  cls_program(job, "language/qgemm_mma.cl");
  cls_define(job, "UNROLL", cls_knob(job, "unroll", rows > 32 ? 1 : 2));
  launch_teams(job, p, "qgemm_mma", tile,
               team_size(job, p, tile, p->m > 32 ? ONE_WAVE : MANY_WAVES));
}

static const char *record_image(cls_job *job) {
  qgemm_problem p = qgemm_problem_of(job);
  uint64_t rows = p.blocks * p.bits, pixels = cls_divide_up(p.n, 4);
  cls_declare(job, .name = "image", .role = CLS_PACKED, .type = CLS_UINT32, .is_image = true,
              .shape = {rows, pixels, 4});
  cls_program(job, "language/qgemm_image.cl");
  cls_define(job, "BITS", p.bits);
  cls_launch_packing(job, "qgemm_image", image_range_naive(job, rows, pixels), cls_arg_buffer("q"),
                     cls_arg_buffer("image"), cls_arg_index(p.n), cls_arg_index(p.blocks));
  return "image";
}

static void record_gemm(cls_job *job, const qgemm_problem *p) {
  cls_argument blocks = cls_arg_index(p->blocks);
  gemm_record_product(job, &(gemm_product){.p = {p->m, p->n, p->k, .alpha = 1},
                                           .a = "x",
                                           .b = "packed",
                                           .c = "y",
                                           .hooks = {.file = "language/qgemm_hooks.cl",
                                                     .width_b = 32 / p->bits,
                                                     .extras = &blocks,
                                                     .extra_count = 1,
                                                     .record_image = record_image}});
}

/* For a GPU. With many rows the candidates are those of any product. */
static gpu_shape shape_of(cls_job *job, const qgemm_problem *p) {
  if (p->m > MOST_THIN_ROWS)
    return gemm_product_shape(job);
  return choose_shape(
      job, "few rows",
      CLS_WORDS("usual", "small", "large", "small-image", "large-image", "sub-groups"));
}

/* The thin kernel decodes the weights again for every few rows, and gemm's once for a whole tile.
   The matrix units beat both, unless their tiles are too wide to fill the device. The limits are
   where the times crossed, on a Zen 5, a Zen 3 and an H200. */
static const char *best_kernel(cls_job *job, const qgemm_problem *p) {
  if (cls_takes_cpu_path(job))
    return p->m <= (has_32_registers(job) ? 320 : 48) ? "thin" : "gemm";
  if (shape_of(job, p).avoids_local)
    return "gemm";
  if ((p->m > 2 || fills_device(job, p, p->m, STRIP)) && !computes_in_halves(job) &&
      has_matrix_units(job))
    return "mma";
  return p->m <= MOST_THIN_ROWS ? "thin" : "gemm";
}

void qgemm_tuned(cls_job *job) {
  qgemm_problem p = qgemm_problem_of(job);
  uint64_t record_words = p.bits * STRIP + STRIP / 2;
  cls_declare(job, .name = "packed", .role = CLS_PACKED, .type = CLS_UINT32,
              .shape = {cls_divide_up(p.n, STRIP), p.blocks, record_words});
  const char *kernel = cls_knob_word(job, "kernel", best_kernel(job, &p));
  gpu_shape shape = cls_takes_cpu_path(job) ? (gpu_shape){0} : shape_of(job, &p);
  if (strcmp(kernel, "gemm") != 0 && (shape.reads_image || shape.uses_sub_groups))
    cls_skip(job, "image and sub_groups need the kernel gemm");
  if (strcmp(kernel, "mma") == 0 && computes_in_halves(job))
    cls_skip(job, "the mma kernel adds up in fp32, so it is no part of the variant half");
  if (strcmp(kernel, "thin") == 0)
    record_thin(job, &p);
  else if (strcmp(kernel, "mma") == 0)
    record_mma(job, &p);
  else
    record_gemm(job, &p);
  record_packing(job, &p);
}
