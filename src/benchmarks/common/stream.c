/* Chooses groups, vectors and partitions for flat arrays, from the device's limits. */
#include "benchmarks/common/stream.h"

#include <inttypes.h>
#include <math.h>

const cls_key elementwise_knobs[] = {STREAM_KNOBS, BYPASS_KNOB, {0}};

/* A CPU streams whole cache lines; a GPU's widest access is 16 bytes. */
uint64_t stream_width(cls_job *job) {
  return cls_min(16, (cls_takes_cpu_path(job) ? CACHE_LINE : 16) / cls_type_bytes(job->precision));
}

uint64_t register_width(const cls_job *job) {
  uint64_t floats = cls_power_below(cls_min(16, cls_max(4, job->device->vector_width)));
  return job->precision == CLS_FP64 ? floats / 2 : floats;
}

/* A reduction keeps up to five values for each work-item in local memory. */
uint64_t usual_group(const cls_job *job) {
  uint64_t most_in_local = job->device->local_bytes / (5 * real_bytes(job));
  return cls_power_below(cls_min(cls_min(256, most_in_local), job->device->max_group_size));
}

bool define_path(cls_job *job) {
  bool cpu = cls_takes_cpu_path(job);
  if (cpu)
    cls_define(job, "CPU_PATH", 1);
  if (cpu && cls_rounds_toward_zero(job))
    cls_define(job, "TOWARD_ZERO", 1);
  return cpu;
}

uint64_t define_teams(cls_job *job, uint64_t team, uint64_t group) {
  uint64_t teams = cls_min(cls_max(1, group / team), most_group_rows(job));
  cls_define(job, "SUB_GROUP", cls_min(team, 16));
  cls_define(job, "TEAMS", teams);
  return teams;
}

void require_local(cls_job *job, uint64_t bytes) {
  if (bytes > job->device->local_bytes)
    cls_skip(job, "this case needs %" PRIu64 " bytes of local memory, and the device has %" PRIu64,
             bytes, job->device->local_bytes);
}

/* A chain of d additions stays within 4 sqrt(d) unit roundoffs, and a sum in two levels has chains
   of sqrt(count). The 64 allows for the errors of the terms themselves. */
static double random_roundings(uint64_t count) {
  return 64 + 4 * sqrt(sqrt((double)count));
}

/* A chain's error has a standard deviation of sqrt(chain) / 3 roundoffs, so at this length the
   bound is six standard deviations. */
double longest_chain(uint64_t count) {
  return random_roundings(count) * random_roundings(count) / 4;
}

/* Every addition can round the same way if a user's terms repeat, or if rounding is toward zero. */
double long_sum_roundings(const cls_job *job, uint64_t count) {
  bool is_biased = job->has_supplied_inputs || cls_rounds_toward_zero(job);
  return random_roundings(count) + (is_biased ? fmin((double)count, longest_chain(count)) : 0);
}

void require_short_chain(cls_job *job, uint64_t chain, uint64_t count) {
  if ((double)chain > longest_chain(count))
    cls_skip(job, "these knobs make a chain of %" PRIu64 " additions, too long to be accurate",
             chain);
}

void define_tile(cls_job *job, tile_shape tile) {
  cls_define(job, "GROUP", tile.group);
  cls_define(job, "WIDTH", tile.width);
  cls_define(job, "UNROLL", tile.unroll);
}

static cls_range define_tiles(cls_job *job, uint64_t count, tile_shape tile) {
  define_tile(job, tile);
  return cls_range_1d(cls_divide_up(count, tile.width * tile.unroll), tile.group);
}

/* A CPU's tile is 32 KiB, or 256 KiB where that still leaves many tiles for each core. */
static tile_shape tuned_tile(cls_job *job, uint64_t count, uint64_t gpu_unroll) {
  bool cpu = cls_takes_cpu_path(job);
  uint64_t run = count < (1 << 22) ? 512 : 4096;
  return (tile_shape){cls_group_size(job, cpu ? 1 : usual_group(job)),
                      cls_knob(job, "width", stream_width(job)),
                      cls_knob(job, "unroll", cpu ? run : gpu_unroll)};
}

void define_bypass(cls_job *job, uint64_t bytes) {
  if (job->device->is_cpu && cls_knob(job, "bypass", bytes > job->device->cache_bytes))
    cls_define(job, "BYPASS_CACHE", 1);
}

cls_range stream_naive(cls_job *job, uint64_t count) {
  return define_tiles(job, count, (tile_shape){usual_group(job), 1, 1});
}

cls_range stream_tuned(cls_job *job, uint64_t count, unsigned arrays) {
  define_bypass(job, count * arrays * cls_type_bytes(job->precision));
  return define_tiles(job, count, tuned_tile(job, count, 1));
}

static uint64_t groups_of(cls_range range) {
  return cls_divide_up(range.global[0], range.group[0]);
}

cls_range reduction_naive(cls_job *job, uint64_t count) {
  cls_range range = stream_naive(job, count);
  cls_define(job, "SUB_GROUP", 1);
  return cls_range_1d(groups_of(range) * range.group[0], range.group[0]);
}

cls_range reduction_tuned(cls_job *job, uint64_t count, uint64_t resident) {
  cls_range range = define_tiles(job, count, tuned_tile(job, count, 4));
  uint64_t group = range.group[0], tiles = groups_of(range);
  uint64_t sub_group = cls_knob(job, "sub_group", cls_max(16, job->device->sub_group_size));
  cls_define(job, "SUB_GROUP", cls_min(sub_group, group));
  /* A GPU gets as many groups as it holds at once. A second launch costs more than a few tiles. */
  uint64_t wanted = cls_takes_cpu_path(job) ? 4096 : resident * job->device->compute_units;
  uint64_t partitions = tiles <= 4 ? 1 : cls_divide_up(tiles, cls_divide_up(tiles, wanted));
  return cls_range_1d(cls_min(tiles, cls_knob(job, "partitions", partitions)) * group, group);
}

static void zeros(cls_job *job, const void *context, uint64_t first, size_t count, double *values) {
  (void)job, (void)context, (void)first;
  memset(values, 0, count * sizeof *values);
}

bool define_one_launch(cls_job *job, cls_range range, bool may_fuse) {
  cls_declare(job, .name = "arrivals", .role = CLS_TABLE, .type = CLS_UINT32,
              .shape = {range.global[1]}, .generate = zeros);
  if (groups_of(range) == 1)
    return true;
  if (!may_fuse || job->device->is_cpu || !cls_builds(job, "common/last_group_trial.cl", ""))
    return false;
  cls_define(job, "ONE_LAUNCH", 1);
  return true;
}

cls_range image_range_naive(const cls_job *job, uint64_t rows, uint64_t columns) {
  uint64_t group = usual_group(job), across = group_columns(job, group, cls_min(16, group));
  return cls_range_2d(columns, rows, across, group / across);
}
