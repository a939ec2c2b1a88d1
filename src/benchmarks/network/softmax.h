/* What softmax's plan and its reference share. */
#ifndef BENCHMARKS_NETWORK_SOFTMAX_H
#define BENCHMARKS_NETWORK_SOFTMAX_H

#include "benchmarks/common/layers.h"

enum { INPUT_RANGE = 16 };

/* Over `all`, the image is one long row. */
static inline layer rows_of(const cls_job *job) {
  layer shape = whole_image(job);
  return cls_param_is(job, "axis", "row") ? shape
                                          : (layer){"x", "y", 1, shape.rows * shape.columns};
}

void softmax_verify(cls_job *job);

#endif
