/* The reference: transforms in double, on the host. */
#ifndef BENCHMARKS_FOURIER_HOST_FFT_H
#define BENCHMARKS_FOURIER_HOST_FFT_H

#include "benchmarks/fourier/roots.h"

typedef struct {
  double *re, *im;
  const complex_number *roots; /* the table, for the longer side */
  size_t rows, columns;        /* powers of two */
  size_t count;                /* images, one after another; a power of two too */
} host_images;

/* Transforms each image along both axes, in place. */
void host_fft(const host_images *images);

#endif
