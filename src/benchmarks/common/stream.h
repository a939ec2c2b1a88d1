/* The host's side of kernels/common/stream.cl and reduce.cl: how a flat array is split up. */
#ifndef BENCHMARKS_COMMON_STREAM_H
#define BENCHMARKS_COMMON_STREAM_H

#include <clsuite.h>

/* clang-format off */
#define WIDTH_KNOB {"width", "Elements in a vector", CLS_INTEGER, NULL, 1, 16, CLS_POWER_OF_TWO, NULL}
#define BYPASS_KNOB {"bypass", "1 writes around a CPU's cache", CLS_INTEGER, NULL, 0, 1, CLS_ANY, NULL}
#define STREAM_KNOBS CLS_PATH_KNOB, CLS_GROUP_KNOB, WIDTH_KNOB, \
  {"unroll", "Vectors for each work-item", CLS_INTEGER, NULL, 1, 4096, CLS_POWER_OF_TWO, NULL}
#define REDUCTION_KNOBS STREAM_KNOBS, \
  {"sub_group", "Work-items that share a group's sum", CLS_INTEGER, NULL, 1, 128, CLS_POWER_OF_TWO, NULL}, \
  {"partitions", "Groups that share the array", CLS_INTEGER, NULL, 1, 1 << 20, CLS_ANY, NULL}
/* clang-format on */

/* The knobs of an element-wise benchmark. */
extern const cls_key elementwise_knobs[];

/* Each defines the current program's shape for `count` elements, and returns the launch's range. */

/* One element for each work-item. */
cls_range stream_naive(cls_job *job, uint64_t count);

/* `arrays` is how many arrays of that length the kernel reads and writes in all. */
cls_range stream_tuned(cls_job *job, uint64_t count, unsigned arrays);

/* A group for each partition. */
cls_range reduction_naive(cls_job *job, uint64_t count);
cls_range reduction_tuned(cls_job *job, uint64_t count);

/* Reads the `bypass` knob for a kernel that moves this many bytes: see STORE_OUTPUT. */
void define_bypass(cls_job *job, uint64_t bytes);

/* One work-item for each element of an image. */
cls_range image_range_naive(const cls_job *job, uint64_t rows, uint64_t columns);

#endif
