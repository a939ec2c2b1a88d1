/* Chooses groups, vectors and partitions for flat arrays, from the device's limits. */
#include "benchmarks/common/stream.h"

const cls_key elementwise_knobs[] = {STREAM_KNOBS, BYPASS_KNOB, {0}};

typedef struct {
  uint64_t group, width, unroll;
} tile_shape;

static uint64_t naive_group(const cls_job *job) {
  return cls_power_below(cls_min(256, job->device->max_group_size));
}

static cls_range define_tiles(cls_job *job, uint64_t count, tile_shape tile) {
  cls_define(job, "GROUP", tile.group);
  cls_define(job, "WIDTH", tile.width);
  cls_define(job, "UNROLL", tile.unroll);
  return cls_range_1d(cls_divide_up(count, tile.width * tile.unroll), tile.group);
}

/* A CPU streams whole cache lines in runs of 32 KiB; a GPU's widest access is 16 bytes. */
static tile_shape tuned_tile(cls_job *job, uint64_t gpu_unroll) {
  bool cpu = cls_takes_cpu_path(job);
  uint64_t width = cls_min(16, (cpu ? 64 : 16) / cls_type_bytes(job->precision));
  return (tile_shape){cls_group_size(job, cpu ? 1 : 256), cls_knob(job, "width", width),
                      cls_knob(job, "unroll", cpu ? 512 : gpu_unroll)};
}

void define_bypass(cls_job *job, uint64_t bytes) {
  if (job->device->is_cpu && cls_knob(job, "bypass", bytes > job->device->cache_bytes))
    cls_define(job, "BYPASS_CACHE", 1);
}

cls_range stream_naive(cls_job *job, uint64_t count) {
  return define_tiles(job, count, (tile_shape){naive_group(job), 1, 1});
}

cls_range stream_tuned(cls_job *job, uint64_t count, unsigned arrays) {
  define_bypass(job, count * arrays * cls_type_bytes(job->precision));
  return define_tiles(job, count, tuned_tile(job, 1));
}

static uint64_t groups_of(cls_range range) {
  return cls_divide_up(range.global[0], range.group[0]);
}

cls_range reduction_naive(cls_job *job, uint64_t count) {
  cls_range range = stream_naive(job, count);
  cls_define(job, "SUB_GROUP", 1);
  return cls_range_1d(groups_of(range) * range.group[0], range.group[0]);
}

cls_range reduction_tuned(cls_job *job, uint64_t count) {
  cls_range range = define_tiles(job, count, tuned_tile(job, 4));
  uint64_t group = range.group[0], tiles = groups_of(range);
  uint64_t sub_group = cls_knob(job, "sub_group", cls_max(16, job->device->sub_group_size));
  cls_define(job, "SUB_GROUP", cls_min(sub_group, group));
  /* A GPU gets as many groups as it holds at once. A second launch costs more than a few tiles. */
  uint64_t wanted = cls_takes_cpu_path(job) ? 4096 : 8 * (uint64_t)job->device->compute_units;
  uint64_t partitions = tiles <= 4 ? 1 : cls_divide_up(tiles, cls_divide_up(tiles, wanted));
  return cls_range_1d(cls_min(tiles, cls_knob(job, "partitions", partitions)) * group, group);
}

cls_range image_range_naive(const cls_job *job, uint64_t rows, uint64_t columns) {
  uint64_t across = cls_min(16, naive_group(job));
  return cls_range_2d(columns, rows, across, naive_group(job) / across);
}
