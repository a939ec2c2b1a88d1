/* attention's tuned variant: picks a kernel and its shape, and splits the positions. The kernels'
   files describe their -D options. */
#include "benchmarks/algebra/gemm_launch.h"
#include "benchmarks/language/attention.h"
#include "benchmarks/language/matrix_units.h"

enum {
  QUAD = 4,              /* as in attention_prompt_gpu.cl */
  LONGEST_SPAN = 1 << 16 /* a longer chain of weights would lose the smallest from its total */
};

/* What attention_common.cl needs to know of a kernel. */
typedef struct {
  const char *entry;
  uint64_t group, tile_m, step, lanes, out_width;
  uint64_t groups_wanted; /* for each compute unit */
  bool may_merge;         /* whether the kernel can merge the spans itself */
} kernel_shape;

/* The `width` knob, narrowed until it divides a head. */
static uint64_t load_width(cls_job *job, const attention_problem *p, uint64_t wanted,
                           uint64_t most) {
  return gemm_aligned_width(p->width, cls_min(most, cls_knob(job, "width", wanted)));
}

/* The `rows` knob, for kernels that keep the rows in one vector. */
static uint64_t vector_rows(cls_job *job, uint64_t wanted) {
  uint64_t rows = cls_knob(job, "rows", wanted);
  if (rows != cls_power_below(rows))
    cls_skip(job, "this kernel's rows must be a power of two");
  return rows;
}

/* A GPU that reports sub-groups of 32 or more is known to have registers for large blocks. */
static bool has_many_registers(const cls_job *job) {
  return job->device->sub_group_size >= 32;
}

/* Many groups keep the cores evenly loaded. On a Zen 5, that repaid the launch which merges their
   spans only past about 2,048 positions. */
static kernel_shape decode_cpu(cls_job *job, const attention_problem *p) {
  uint64_t width = load_width(job, p, register_width(job), 16);
  uint64_t rows = cls_min(width, vector_rows(job, cls_min(4, power_above(p->rows))));
  /* The sums fill up to three quarters of the vector registers. */
  uint64_t vectors = cls_max(1, (width == 16 ? 24 : 12) / rows);
  while (p->width / width % vectors)
    vectors--;
  attention_program(job, p, "language/attention_decode_cpu.cl");
  cls_define(job, "WIDTH", width);
  cls_define(job, "VECTORS", vectors);
  return (kernel_shape){.entry = "attention_decode_cpu",
                        .group = 1,
                        .tile_m = rows,
                        .step = cls_max(width, cls_knob(job, "step", 32)),
                        .lanes = rows,
                        .out_width = width,
                        .groups_wanted = p->positions > 2048 ? 32 : 1};
}

/* On an H200, one large group for each compute unit was fastest, since it leaves the fewest spans
   to merge. Each work-item then takes 8 columns, and holds 128 bytes of keys and of values. */
static kernel_shape decode_gpu(cls_job *job, const attention_problem *p) {
  bool is_large = has_many_registers(job);
  uint64_t rows = vector_rows(job, cls_min(4, power_above(p->rows)));
  uint64_t width = load_width(job, p, is_large ? stream_width(job) : 4, 8);
  /* In local memory, a work-item needs a vector of rows for each column, and up to 4 more. */
  uint64_t item_bytes = (cls_round_up(cls_divide_up(p->width, 32), 8) + 4) * rows * sizeof(float);
  uint64_t group =
      cls_group_size(job, cls_min(is_large ? 256 : 128, job->device->local_bytes / item_bytes));
  uint64_t team = power_above(cls_divide_up(p->width, is_large ? 8 : 4));
  team = cls_knob(job, "team", cls_min(team, cls_min(32, group)));
  uint64_t columns = cls_round_up(cls_divide_up(p->width, team), width);
  uint64_t turns =
      cls_power_below((is_large ? 128 : 32) / (columns * cls_type_bytes(job->precision)));
  uint64_t step = cls_knob(job, "step", cls_min(turns, cls_min(8, team)) * group / team);
  if (team > group || step * team < group)
    cls_skip(job, "the group must hold a team, and the step a position for each team");
  uint64_t scratch = cls_max(step * (team + 1), group * columns);
  require_local(job, (scratch + step + 2 * group / team + 1) * rows * sizeof(float));
  attention_program(job, p, "language/attention_decode_gpu.cl");
  cls_define(job, "WIDTH", width);
  cls_define(job, "TEAM", team);
  return (kernel_shape){.entry = "attention_decode_gpu",
                        .group = group,
                        .tile_m = rows,
                        .step = step,
                        .lanes = rows,
                        .out_width = 1,
                        .groups_wanted = is_large ? 1 : 4,
                        .may_merge = true};
}

static uint64_t prompt_cpu_bytes(const attention_problem *p, uint64_t panel, uint64_t panels,
                                 uint64_t step) {
  uint64_t pitch = cls_round_up(p->width, 16) + 16;
  return (2 * panels * panel * (p->width + 4) + step * (panel + 2 * pitch)) * sizeof(float);
}

/* The default block fills three quarters of the vector registers, as gemm's does. Where local
 * memory is short, the panels shrink first, then the step, and last the block. */
static kernel_shape prompt_cpu(cls_job *job, const attention_problem *p) {
  uint64_t lanes = cls_knob(job, "width", register_width(job));
  uint64_t vectors = cls_min(lanes == 16 ? 6 : 3, cls_divide_up(p->rows, lanes));
  uint64_t panels = 4, step = 64;
  while (prompt_cpu_bytes(p, vectors * lanes, panels, step) > job->device->local_bytes &&
         vectors * panels * step > 16)
    *(panels > 1 ? &panels : step > 16 ? &step : &vectors) /= 2;
  vectors = cls_knob(job, "rows", vectors);
  panels = cls_knob(job, "panels", panels);
  step = cls_max(QUAD, cls_knob(job, "step", step));
  uint64_t width = gemm_aligned_width(p->width, lanes);
  require_local(job, prompt_cpu_bytes(p, vectors * lanes, panels, step));
  attention_program(job, p, "language/attention_prompt_cpu.cl");
  cls_define(job, "WIDTH", width);
  cls_define(job, "VECTORS", vectors);
  return (kernel_shape){.entry = "attention_prompt_cpu",
                        .group = 1,
                        .tile_m = panels * vectors * lanes,
                        .step = step,
                        .lanes = lanes,
                        .out_width = width,
                        .groups_wanted = 8};
}

static uint64_t prompt_gpu_bytes(const attention_problem *p, uint64_t tile_m, uint64_t team,
                                 uint64_t step, uint64_t slice) {
  uint64_t pitch =
      cls_max(cls_round_up(tile_m, QUAD) + step, cls_round_up(p->width, QUAD * team)) + QUAD;
  return (2 * slice * pitch + tile_m * (step + 1)) * sizeof(float);
}

/* On an H200, blocks of 8 x 8 for 128 work-items were fastest. Where local memory is short, the
 * step shrinks first, and then the slice. */
static kernel_shape prompt_gpu(cls_job *job, const attention_problem *p) {
  bool is_large = has_many_registers(job) && job->device->local_bytes >= 32 << 10;
  uint64_t group = cls_group_size(job, cls_min(128, usual_group(job)));
  uint64_t team = cls_knob(job, "team", cls_min(group, p->width > 256 ? 32 : 16));
  uint64_t most_rows = is_large ? 8 : 4;
  uint64_t rows = vector_rows(job, p->width > 128 || p->rows <= 32 ? most_rows / 2 : most_rows);
  uint64_t tile_m = group / team * rows, shortest = cls_max(16, QUAD * team);
  uint64_t step = is_large ? 2 * shortest : shortest, slice = 8;
  if (prompt_gpu_bytes(p, tile_m, team, step, slice) > job->device->local_bytes)
    step = shortest;
  if (prompt_gpu_bytes(p, tile_m, team, step, slice) > job->device->local_bytes)
    slice = 4;
  step = cls_knob(job, "step", step);
  slice = cls_min(step, cls_knob(job, "slice", slice));
  uint64_t width = load_width(job, p, QUAD, QUAD);
  if (team > group || step < QUAD * team || step > 16 * team || p->width > 32 * team)
    cls_skip(job, "the group must hold a team, and each member have 4 to 16 of a step's positions, "
                  "and at most 32 of a head's columns");
  require_local(job, prompt_gpu_bytes(p, tile_m, team, step, slice));
  attention_program(job, p, "language/attention_prompt_gpu.cl");
  cls_define(job, "WIDTH", width);
  cls_define(job, "TEAM", team);
  cls_define(job, "SLICE", slice);
  return (kernel_shape){.entry = "attention_prompt_gpu",
                        .group = group,
                        .tile_m = cls_max(1, tile_m),
                        .step = step,
                        .lanes = rows,
                        .out_width = width,
                        .groups_wanted = 2};
}

/* The kernel takes a head in pieces of `multiple` columns. */
static bool suits_matrix_units(cls_job *job, const attention_problem *p, uint64_t multiple) {
  return p->width % multiple == 0 && p->width <= 256 && has_matrix_units(job);
}

static kernel_shape decode_mma(cls_job *job, const attention_problem *p) {
  uint64_t rows = cls_min(8, p->rows);
  uint64_t warp_bytes = rows * (cls_round_up(p->width, 64) + 4) * sizeof(float);
  uint64_t group = cls_group_size(job, cls_min(8, job->device->local_bytes / warp_bytes) * WARP);
  uint64_t warps = cls_divide_up(group, WARP);
  if (!suits_matrix_units(job, p, 8) || group < WARP)
    cls_skip(job, "decode-mma needs fp16, matrix units that inline PTX reaches, whole warps, and a "
                  "D that is a multiple of 8 up to 256");
  require_local(job, warps * warp_bytes + sizeof(uint32_t));
  attention_program(job, p, "language/attention_decode_mma.cl");
  return (kernel_shape){.entry = "attention_decode_mma",
                        .group = group,
                        .tile_m = rows,
                        .step = 16 * warps,
                        .lanes = 2,
                        .out_width = 2,
                        .groups_wanted = 1,
                        .may_merge = true};
}

static kernel_shape prompt_mma(cls_job *job, const attention_problem *p) {
  uint64_t group = cls_group_size(job, 4 * WARP);
  uint64_t step = cls_knob(job, "step", p->width > 64 ? 32 : 64);
  if (!suits_matrix_units(job, p, 16) || group < WARP || step < 16 || step > 128)
    cls_skip(job, "prompt-mma needs fp16, matrix units that inline PTX reaches, whole warps, a "
                  "step from 16 to 128, and a D that is a multiple of 16 up to 256");
  require_local(job, 2 * step * (p->width + 8) * cls_type_bytes(CLS_FP16));
  attention_program(job, p, "language/attention_prompt_mma.cl");
  return (kernel_shape){.entry = "attention_prompt_mma",
                        .group = group,
                        .tile_m = cls_divide_up(group, WARP) * 16,
                        .step = step,
                        .lanes = 2,
                        .out_width = 2,
                        .groups_wanted = 2};
}

/* The prompt's kernels need many rows to fill their blocks, and local memory that holds a head. */
static const char *best_kernel(cls_job *job, const attention_problem *p, bool is_cpu) {
  uint64_t local_bytes = job->device->local_bytes;
  if (p->rows <= 16)
    return !is_cpu && suits_matrix_units(job, p, 8) ? "decode-mma" : "decode";
  if (is_cpu)
    return prompt_cpu_bytes(p, register_width(job), 1, 16) <= local_bytes ? "prompt" : "decode";
  if (suits_matrix_units(job, p, 16))
    return "prompt-mma";
  return p->width <= 256 && usual_group(job) >= 16 && local_bytes >= 16 << 10 ? "prompt" : "decode";
}

static kernel_shape choose_kernel(cls_job *job, const attention_problem *p) {
  bool is_cpu = cls_takes_cpu_path(job);
  const char *kernel = cls_knob_word(job, "kernel", best_kernel(job, p, is_cpu));
  if (strcmp(kernel, "decode-mma") == 0)
    return decode_mma(job, p);
  if (strcmp(kernel, "prompt-mma") == 0)
    return prompt_mma(job, p);
  if (strcmp(kernel, "decode") == 0)
    return is_cpu ? decode_cpu(job, p) : decode_gpu(job, p);
  return is_cpu ? prompt_cpu(job, p) : prompt_gpu(job, p);
}

/* The spans of each tile: as many as still let the device hold all groups at once. */
static uint64_t count_spans(cls_job *job, const attention_problem *p, kernel_shape shape,
                            uint64_t tiles) {
  uint64_t splits = shape.groups_wanted * job->device->compute_units / tiles;
  splits = cls_min(splits, cls_divide_up(p->positions, cls_max(shape.step, 128)));
  splits = cls_max(splits, cls_divide_up(p->positions, LONGEST_SPAN));
  uint64_t steps = cls_divide_up(p->positions, shape.step);
  return cls_divide_up(steps, cls_divide_up(steps, cls_knob(job, "splits", cls_min(splits, 1024))));
}

/* A last group merges alone, so its time is that of its loads' latency. It loads as many spans at
   once as its registers hold. */
static uint64_t spans_at_once(kernel_shape shape, uint64_t spans, bool is_one_launch) {
  if (!is_one_launch)
    return 4;
  return cls_divide_up(spans, cls_divide_up(spans, 144 / (shape.lanes + 2)));
}

void attention_tuned(cls_job *job) {
  attention_problem p = attention_problem_of(job);
  kernel_shape shape = choose_kernel(job, &p);
  uint64_t tiles = p.kv_heads * cls_divide_up(p.rows, shape.tile_m);
  uint64_t spans = count_spans(job, &p, shape, tiles);
  cls_range range = cls_range_2d(spans * shape.group, tiles, shape.group, 1);
  /* A GPU's exponential takes twice the instructions if it must give subnormal weights. */
  if (!define_path(job))
    cls_options(job, "-cl-denorms-are-zero");
  cls_define(job, "GROUP", shape.group);
  cls_define(job, "TILE_M", shape.tile_m);
  cls_define(job, "STEP", shape.step);
  cls_define(job, "LANES", shape.lanes);
  cls_define(job, "OUT_WIDTH", shape.out_width);
  cls_define(job, "PARTIALS", spans > 1);
  bool is_one_launch = define_one_launch(job, range, shape.may_merge);
  cls_define(job, "AT_ONCE", spans_at_once(shape, spans, is_one_launch));
  if (spans > 1)
    cls_declare(job, .name = "partials", .role = CLS_SCRATCH, .type = CLS_FP32,
                .shape = {spans, p.queries, p.heads, cls_round_up(p.width, 16) + 16});
  cls_argument y = cls_arg_buffer("y"), partials = spans > 1 ? cls_arg_buffer("partials") : y;
  cls_argument queries = cls_arg_index(p.queries), positions = cls_arg_index(p.positions);
  cls_launch(job, shape.entry, range, cls_arg_buffer("q"), cls_arg_buffer("k"), cls_arg_buffer("v"),
             y, partials, cls_arg_buffer("arrivals"), queries, positions,
             cls_arg_index(p.kv_heads));
  if (is_one_launch)
    return;
  uint64_t workers =
      shape.group == 1 ? 1 : cls_min(shape.tile_m, p.rows) * cls_divide_up(p.width, shape.lanes);
  cls_launch(job, "attention_merge", cls_range_2d(workers, tiles, shape.group, 1), y, partials,
             queries, positions, cls_arg_index(p.kv_heads), cls_arg_index(spans));
}
