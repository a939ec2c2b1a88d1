/* What the descriptors of the three transforms share. */
#ifndef BENCHMARKS_FOURIER_FOURIER_H
#define BENCHMARKS_FOURIER_FOURIER_H

#include "benchmarks/fourier/shape.h"

/* Kernels index within one transform in 32 bits. */
enum { FOURIER_MOST_POINTS = 1 << 30 };

extern const cls_variant fourier_variants[];

/* The size rule of fft and fft2d, whose size is that of one transform. */
const char *fourier_broken_rule(const cls_job *job);

/* Declares x and y with these shapes, and counts the work. A second extent of 0 makes a vector. */
void fourier_declare(cls_job *job, const uint64_t x_shape[2], const uint64_t y_shape[2]);

#endif
