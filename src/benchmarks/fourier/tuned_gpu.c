/* Chooses the group, stages and tile of each pass of kernels/fourier/pass_gpu.cl.

   The thresholds are empirical. docs/performance.md gives the kernel times that they reach on an
   NVIDIA H200, beside VkFFT's. */
#include "benchmarks/fourier/tuned_gpu.h"

#include "benchmarks/common/stream.h"
#include "benchmarks/fourier/bluestein.h"
#include "benchmarks/fourier/exchange.h"

enum {
  GPU_GROUP = 256,  /* work-items in a large group; a small one has half as many */
  SECTOR = 32,      /* bytes in the smallest access to global memory */
  FAR_STRIDE = 1024 /* in points; a pass with a longer stride keeps the largest tile */
};

/* What the device and the knobs allow. */
typedef struct {
  uint64_t group, radix, lines, slices, length;
  uint64_t capacity; /* points that local memory holds at a time */
  bool is_binary;    /* the size is a power of two, so that tiles fill groups exactly */
} limits;

/* Only a power of two can be exchanged in slices. */
static uint64_t slices_of(const limits *limit, uint64_t length) {
  return limit->is_binary && length > limit->capacity ? limit->slices : 1;
}

/* The stages for a tile of this many lines, with blocks of at most `registers`; or none. */
static stage_list stages_within(const limits *limit, uint64_t length, uint64_t lines,
                                uint64_t registers) {
  if (lines > limit->group || lines * length > slices_of(limit, length) * limit->capacity)
    return (stage_list){0};
  return stages_choose(length, (stage_limits){registers, limit->group / lines, MOST_STAGES});
}

/* The same with any blocks. Those over the radix are for tiles that fit in no other way. */
static stage_list tile_stages(const limits *limit, uint64_t length, uint64_t lines) {
  stage_list stages = stages_within(limit, length, lines, limit->radix);
  return stages.count ? stages : stages_within(limit, length, lines, limit->slices * limit->radix);
}

static bool fits(const void *context, uint64_t length, line_kind kind) {
  const limits *limit = context;
  uint64_t lines = kind == INTERLEAVED_LINE ? limit->lines : 1;
  return length <= limit->length &&
         (length <= limit->radix || tile_stages(limit, length, lines).count);
}

/* The length whose stages cost least, among those of small radices. */
static uint64_t convolution_length(const fourier_method *method, fourier_task task) {
  const limits *limit = method->limits;
  uint64_t shortest = 2 * task.shape.columns - 1, best = 0, least = UINT64_MAX;
  uint64_t lines = cls_min(task.inner, SECTOR / point_bytes(method->job));
  for (uint64_t length = shortest; length <= cls_min(3 * shortest / 2, limit->length); length++) {
    factor_list primes = small_factors(length);
    if (product_of(&primes) != length || primes.items[primes.count - 1] > 7)
      continue;
    stage_list stages = tile_stages(limit, length, lines);
    if (stages.count && stages_cost(&stages) < least) {
      least = stages_cost(&stages);
      best = length;
    }
  }
  return best;
}

/* How many interleaved lines move together: four sectors' worth, or fewer where that saves a pass.
   Accesses of a single sector slow a pass by a third. */
static uint64_t fastest_lines(cls_job *job, limits limit) {
  fourier_task task = {fourier_shape_of(job), 1, "x", "y", 0};
  uint64_t *sides[] = {&task.shape.rows, &task.shape.columns};
  for (size_t at = 0; at < CLS_LENGTH(sides); at++)
    *sides[at] = is_smooth(*sides[at]) ? *sides[at] : padded_length(*sides[at], PADDING_MULTIPLE);
  uint64_t shortest = SECTOR / point_bytes(job), best = 0;
  size_t fewest = SIZE_MAX;
  for (limit.lines = 4 * shortest; limit.lines >= shortest; limit.lines /= 2) {
    size_t count = passes_of(job, task, (line_rule){fits, &limit}).count;
    if (count < fewest) {
      fewest = count;
      best = limit.lines;
    }
  }
  return best;
}

static limits gpu_limits(cls_job *job) {
  fourier_shape shape = fourier_shape_of(job);
  uint64_t points = fourier_points(shape);
  bool is_binary = is_power_of_two(points), is_half = job->precision == CLS_FP16;
  /* On a small problem, large tiles leave most compute units idle, which costs more than a pass,
     though less than the seven that a convolution would take. */
  bool is_small = is_smooth(points) &&
                  shape.count * points <= (uint64_t)job->device->compute_units * GPU_GROUP * 16;
  bool has_large_group =
      !is_binary || (points > GPU_GROUP * 8 && (!is_small || points <= GPU_GROUP * 16));
  /* Radix 32 takes 100 registers. OpenCL cannot tell how many there are, so a large local memory
     stands for a large register file. Of the powers of two from 64 to 4096, only fp16 gains. */
  bool takes_radix_32 = !is_small && fits_local(job, GPU_GROUP * 32, 32) &&
                        (points <= 32 || points > GPU_GROUP * 16 || is_half || !is_binary);
  limits limit = {.group = cls_group_size(job, has_large_group ? GPU_GROUP : GPU_GROUP / 2),
                  .radix = cls_knob(job, "radix", takes_radix_32 ? 32 : 16),
                  .length = LONGEST_LINE,
                  .is_binary = is_binary};
  limit.capacity =
      is_binary ? limit.group * limit.radix : job->device->local_bytes / real_bytes(job);
  while (is_binary && limit.capacity > limit.radix && !fits_local(job, limit.capacity, limit.radix))
    limit.capacity /= 2;
  /* GPUs that report a warp or a wavefront fetch by sectors, and have the registers for slices.
     With slices a compute unit holds one group at a time, which pays only if a line then fits in
     one pass. */
  bool has_warps = job->device->sub_group_size >= 32;
  bool needs_two_slices = points == 2 * limit.capacity || shape.columns == 2 * limit.capacity;
  bool takes_slices = has_warps && !is_small && (!is_binary || (needs_two_slices && !is_half));
  limit.slices = cls_knob(job, "slices", takes_slices ? 2 : 1);
  limit.lines = cls_knob(
      job, "lines", has_warps ? fastest_lines(job, limit) : CACHE_LINE / (2 * real_bytes(job)));
  uint64_t longest = is_binary ? limit.slices * limit.capacity : power_above(limit.capacity);
  limit.length = cls_knob(job, "length", cls_max(4, cls_min(LONGEST_LINE, longest)));
  return limit;
}

/* Even a short line gets a team of several work-items, so that their accesses fill a sector. */
static uint64_t short_line_registers(uint64_t length) {
  return cls_max(length / 8, cls_min(4, cls_max(2, length / 4)));
}

static gpu_tile tile_of(const cls_job *job, const limits *limit, const fourier_pass *pass) {
  uint64_t length = pass->length;
  gpu_tile tile = {.slices = slices_of(limit, length)};
  uint64_t room = cls_max(1, tile.slices * limit->capacity / length);
  uint64_t usual_group = limit->is_binary ? limit->group : cls_min(limit->group, GPU_GROUP / 2);
  tile.transposes = pass->stride == 1 && length > 1 && length <= limit->radix &&
                    length <= cls_min(usual_group, room) && job->precision != CLS_FP64;
  /* A tile is a multiple of this many lines. Interleaved ones need it to coalesce. */
  uint64_t together = limit->is_binary && pass->stride > FAR_STRIDE
                          ? room
                          : cls_min(cls_min(limit->lines, 16), pass->stride);
  together = tile.transposes ? length : cls_min(together, cls_min(room, limit->group));
  if (tile.transposes)
    stages_append(&tile.stages, length);
  else if (pass->reorders && short_line_registers(length) < limit->radix)
    tile.stages = stages_within(limit, length, cls_min(together, 16), short_line_registers(length));
  for (uint64_t lines = together; !tile.stages.count; lines /= 2)
    tile.stages = tile_stages(limit, length, together = lines);
  uint64_t most = cls_min(room, limit->group / tile.stages.team);
  together = cls_min(together, most);
  tile.lines = together * cls_max(1, cls_min(most, usual_group / tile.stages.team) / together);
  return tile;
}

static void transform(fourier_method *method, fourier_task task) {
  cls_job *job = method->job;
  pass_list list = passes_of(job, task, (line_rule){fits, method->limits});
  for (size_t at = 0; at < list.count; at++) {
    const fourier_pass *pass = &list.items[at];
    gpu_tile tile = tile_of(job, method->limits, pass);
    cls_argument table = exchange_program(method, "fourier/pass_gpu.cl", pass, &tile);
    cls_define(job, "TRANSPOSES", tile.transposes);
    cls_define(job, "BACKWARD", at % 2);
    uint64_t group = tile.lines * tile.stages.team;
    pass_launch(job, pass, table, NULL,
                cls_range_1d(cls_divide_up(pass->lines, tile.lines) * group, group));
  }
}

void fourier_on_gpu(cls_job *job) {
  limits limit = gpu_limits(job);
  launch_any_size(&(fourier_method){job, &limit, 0, transform, convolution_length}, 1);
}
