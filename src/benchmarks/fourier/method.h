/* What a variant provides, so that bluestein.c can build a transform of any size from it. */
#ifndef BENCHMARKS_FOURIER_METHOD_H
#define BENCHMARKS_FOURIER_METHOD_H

#include "benchmarks/fourier/shape.h"

/* Transforms from one buffer to another. */
typedef struct {
  fourier_shape shape;
  /* 1, or the width of an image whose columns alone are to be transformed. The shape is then that
     of one row as long as a column, and its hop counts all points of the image. */
  uint64_t inner;
  const char *source, *target; /* the same only if `padded` is given */
  uint64_t padded;             /* 0 if the shape is smooth, and else from `convolution_length` */
} fourier_task;

static inline uint64_t task_points(fourier_task task) {
  return task.shape.count * fourier_points(task.shape) * task.inner;
}

typedef struct fourier_method fourier_method;

struct fourier_method {
  cls_job *job;
  const void *limits; /* the variant's own */
  unsigned tables;    /* for table_declare */
  /* Records the task's launches. */
  void (*transform)(fourier_method *method, fourier_task task);
  /* Optional. The length to which `transform` would pad this task's one axis, to do all of
     Bluestein's algorithm in one launch; or 0 if it cannot. */
  uint64_t (*convolution_length)(const fourier_method *method, fourier_task task);
};

#endif
