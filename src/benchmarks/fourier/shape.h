/* The one problem behind fft, fft2d and fft-window. The peers' plugins read it too. */
#ifndef BENCHMARKS_FOURIER_SHAPE_H
#define BENCHMARKS_FOURIER_SHAPE_H

#include <clsuite.h>

/* `count` transforms of rows x columns points, which start `hop` points apart in x and follow one
   another in y. An image of one column is taken as one row, which is the same in memory. */
typedef struct {
  uint64_t rows, columns, count, hop;
} fourier_shape;

static inline fourier_shape fourier_shape_of(const cls_job *job) {
  if (cls_has_param(job, "window")) {
    uint64_t window = cls_param(job, "window"), hop = cls_param(job, "hop");
    return (fourier_shape){1, window, (job->size[0] - window) / hop + 1, hop};
  }
  uint64_t batch = cls_has_param(job, "batch") ? cls_param(job, "batch") : 1;
  uint64_t points = job->size[0] * job->size[1], rows = job->size[1] > 1 ? job->size[0] : 1;
  return (fourier_shape){rows, points / rows, cls_max(1, batch), points};
}

static inline uint64_t fourier_points(fourier_shape shape) {
  return shape.rows * shape.columns;
}

/* A plugin's list of variants, from the fields of one cls_variant. */
#define FOURIER_PEER_VARIANTS(...)                                                                 \
  ((const cls_added_variant[]){                                                                    \
      {"fft", {__VA_ARGS__}}, {"fft2d", {__VA_ARGS__}}, {"fft-window", {__VA_ARGS__}}, {0}})

#endif
