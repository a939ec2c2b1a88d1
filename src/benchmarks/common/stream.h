/* The host's side of kernels/common/tile_walk.cl and reduce.cl: how a flat array is split up. */
#ifndef BENCHMARKS_COMMON_STREAM_H
#define BENCHMARKS_COMMON_STREAM_H

#include <clsuite.h>

/* clang-format off */
#define WIDTH_KNOB {"width", "Elements in a vector", CLS_INTEGER, NULL, 1, 16, CLS_POWER_OF_TWO, NULL}
#define BYPASS_KNOB {"bypass", "1 writes around a CPU's cache", CLS_INTEGER, NULL, 0, 1, CLS_ANY, NULL}
#define UNROLL_KNOB {"unroll", "Vectors for each work-item", CLS_INTEGER, NULL, 1, 4096, CLS_POWER_OF_TWO, NULL}
#define STREAM_KNOBS CLS_PATH_KNOB, CLS_GROUP_KNOB, WIDTH_KNOB, UNROLL_KNOB
#define REDUCTION_KNOBS STREAM_KNOBS, \
  {"sub_group", "Work-items that share a group's sum", CLS_INTEGER, NULL, 1, 128, CLS_POWER_OF_TWO, NULL}, \
  {"partitions", "Groups that share the array", CLS_INTEGER, NULL, 1, 1 << 20, CLS_ANY, NULL}
/* clang-format on */

enum { CACHE_LINE = 64 }; /* in bytes */

/* The knobs of an element-wise benchmark. */
extern const cls_key elementwise_knobs[];

typedef struct {
  uint64_t group, width, unroll;
} tile_shape;

static inline uint64_t tile_elements(tile_shape tile) {
  return tile.group * tile.width * tile.unroll;
}

/* The size of a kernel's `real`, which for fp16 is a float. */
static inline uint64_t real_bytes(const cls_job *job) {
  return cls_type_bytes(cls_arithmetic_type(job->precision));
}

/* The smallest power of two that is at least `count`. */
static inline uint64_t power_above(uint64_t count) {
  return cls_power_below(2 * count - 1);
}

/* The elements in one access to memory: a cache line on a CPU, 16 bytes on a GPU, and at
   most 16. */
uint64_t stream_width(cls_job *job);

/* The elements of the arithmetic type in one of a CPU's registers. */
uint64_t register_width(const cls_job *job);

/* The default group size on a GPU: 256, or less on a device with low limits. */
uint64_t usual_group(const cls_job *job);

/* The outputs for each of a GPU's work-items, as a power of two up to `most`. A small job's time is
   that of one work-item, so it gets fewer, until each compute unit has 1024 work-items. */
static inline uint64_t gpu_share(const cls_job *job, uint64_t outputs, uint64_t most) {
  return cls_power_below(cls_min(most, outputs / 1024 / job->device->compute_units));
}

/* The most rows that a two-dimensional group may have, as a power of two. Some devices allow 1. */
static inline uint64_t most_group_rows(const cls_job *job) {
  return cls_power_below(job->device->max_group_extents[1]);
}

/* The work-items in each row of a group: `wanted`, or more if it would have too many rows. */
static inline uint64_t group_columns(const cls_job *job, uint64_t group, uint64_t wanted) {
  return cls_max(wanted, group / most_group_rows(job));
}

/* Reads the `path` knob, and defines CPU_PATH in the current program if it says so. */
bool define_path(cls_job *job);

/* Defines GROUP, WIDTH and UNROLL. */
void define_tile(cls_job *job, tile_shape tile);

/* A team is the part of a group that shares one reduction. Defines SUB_GROUP for teams of this
   size, and TEAMS, the number of them in a group, which it returns. */
uint64_t define_teams(cls_job *job, uint64_t team, uint64_t group);

/* Skips the case unless the device has this much local memory. */
void require_local(cls_job *job, uint64_t bytes);

/* The next four define GROUP, WIDTH and UNROLL for `count` elements, and return the
   launch's range. */

/* One element for each work-item. */
cls_range stream_naive(cls_job *job, uint64_t count);

/* `arrays` is how many arrays of that length the kernel reads and writes in all. */
cls_range stream_tuned(cls_job *job, uint64_t count, unsigned arrays);

/* A group for each partition. */
cls_range reduction_naive(cls_job *job, uint64_t count);

/* `resident` is how many of the kernel's groups a GPU's compute unit holds at once. */
cls_range reduction_tuned(cls_job *job, uint64_t count, uint64_t resident);

/* Declares the buffer `arrivals`, and returns whether one launch finishes the reduction. It does if
   it has one group. It also does, and ONE_LAUNCH is defined, if `may_fuse` and the device can run
   kernels/common/last_group.cl. Each row of a two-dimensional range is a reduction of its own, with
   its own counter. */
bool define_one_launch(cls_job *job, cls_range range, bool may_fuse);

/* The bound of a sum of `count` terms of one sign, in roundoffs of the sum. */
double long_sum_roundings(const cls_job *job, uint64_t count);

/* The most terms of such a sum that a work-item may add up in a row. */
double longest_chain(uint64_t count);

/* Skips the case if a work-item would add up more. */
void require_short_chain(cls_job *job, uint64_t chain, uint64_t count);

/* Reads the `bypass` knob for a kernel that moves this many bytes: see STORE_OUTPUT. */
void define_bypass(cls_job *job, uint64_t bytes);

/* One work-item for each element of an image. */
cls_range image_range_naive(const cls_job *job, uint64_t rows, uint64_t columns);

#endif
