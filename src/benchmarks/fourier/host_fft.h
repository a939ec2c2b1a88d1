/* Transforms of smooth lengths in double, on the host. */
#ifndef BENCHMARKS_FOURIER_HOST_FFT_H
#define BENCHMARKS_FOURIER_HOST_FFT_H

#include "benchmarks/fourier/factors.h"
#include "benchmarks/fourier/roots.h"

typedef struct {
  double *re, *im;
} host_points;

/* `count` zeros. */
host_points host_points_make(cls_job *job, size_t count);

static inline complex_number host_get(host_points points, size_t at) {
  return (complex_number){points.re[at], points.im[at]};
}

static inline void host_set(host_points points, size_t at, complex_number value) {
  points.re[at] = value.re;
  points.im[at] = value.im;
}

/* The plan for an axis of `length` points, `inner` apart. */
typedef struct {
  size_t length, inner;
  factor_list primes;
  root_table roots;
  /* Unless the length is a power of two: the residue modulo its odd part that each piece takes
     first, and room for one transform's real parts. */
  uint32_t *residues;
  double *spare;
} host_fft;

host_fft host_fft_plan(cls_job *job, size_t length, size_t inner);

/* Transforms `total` points in place, a multiple of length x inner. */
void host_fft_run(const host_fft *plan, host_points points, size_t total);

#endif
