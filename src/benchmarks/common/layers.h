/* The naive variants that cifar10 reuses as its layers. Each records its program and launches. */
#ifndef BENCHMARKS_COMMON_LAYERS_H
#define BENCHMARKS_COMMON_LAYERS_H

#include <clsuite.h>

typedef struct {
  const char *input, *output;
  uint64_t rows, columns; /* of the input */
} layer;

/* The layer from x to y, at the case's size. */
static inline layer whole_image(const cls_job *job) {
  return (layer){"x", "y", job->size[0], job->size[1]};
}

/* The buffers hold `images` of that shape. */
void conv2d_layer(cls_job *job, layer shape, const char *filter, uint64_t k, uint64_t images);
void relu_layer(cls_job *job, layer shape);
void lrn_layer(cls_job *job, layer shape, uint64_t span);
void maxpool_layer(cls_job *job, layer shape, uint64_t window);

/* Along rows. The output is of the arithmetic type. */
void softmax_layer(cls_job *job, layer shape);

#endif
