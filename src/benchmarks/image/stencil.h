/* The host's side of kernels/image/stencil.cl, which conv2d and lrn share. */
#ifndef BENCHMARKS_IMAGE_STENCIL_H
#define BENCHMARKS_IMAGE_STENCIL_H

#include "benchmarks/common/shapes.h"
#include "benchmarks/common/stream.h"

enum { MOST_VECTORS = 8 };

/* clang-format off */
#define STENCIL_KNOBS STREAM_KNOBS, BYPASS_KNOB, \
  {"rows", "Rows for each work-item", CLS_INTEGER, NULL, 1, 16, CLS_ANY, NULL}, \
  {"vectors", "Vectors of a row that a CPU sums at once", CLS_INTEGER, NULL, 1, MOST_VECTORS, CLS_POWER_OF_TWO, NULL}, \
  {"across", "A group's work-items along a row", CLS_INTEGER, NULL, 1, 256, CLS_POWER_OF_TWO, NULL}
/* clang-format on */

/* Launches the current program's stencil from x to y, at the case's size. If the shape reads an
   image, `weights` names it. */
void launch_stencil(cls_job *job, const char *weights, uint64_t filter_rows,
                    uint64_t filter_columns, gpu_shape shape);

#endif
