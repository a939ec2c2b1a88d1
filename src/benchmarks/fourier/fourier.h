/* What the descriptors of the three transforms share. */
#ifndef BENCHMARKS_FOURIER_FOURIER_H
#define BENCHMARKS_FOURIER_FOURIER_H

#include "benchmarks/fourier/shape.h"

/* Kernels count within one transform in 32 bits. */
enum { FOURIER_MOST_POINTS = 1 << 30 };

#define FOURIER_TOLERANCE_HELP                                                                     \
  "2 log2 N unit roundoffs of the scale, each transform's L2 norm, and for any one value twice "   \
  "that of the largest; fp16 adds two roundoffs of a half for the passes"

extern const cls_key fourier_knobs[];
extern const cls_variant fourier_variants[];

/* The rule for sizes whose extents are the transform's own. */
const char *fourier_broken_rule(const cls_job *job);

/* Declares x and y with these shapes, each of two extents or with a 0 last, and counts the work. */
void fourier_declare(cls_job *job, const uint64_t x_shape[2], const uint64_t y_shape[2]);

void fourier_naive(cls_job *job);
void fourier_tuned(cls_job *job);
void fourier_verify(cls_job *job);

#endif
