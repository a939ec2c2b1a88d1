/* The reference: transforms of any length in double, on the host. */
#ifndef BENCHMARKS_FOURIER_HOST_DFT_H
#define BENCHMARKS_FOURIER_HOST_DFT_H

#include "benchmarks/fourier/host_fft.h"

/* The plan for an axis of `length` points, `inner` apart. */
typedef struct {
  size_t length, inner;
  host_fft fft; /* of the axis itself if that is smooth, and else of one padded line */
  host_points chirp, filter, line; /* for Bluestein's algorithm */
} host_dft;

host_dft host_dft_plan(cls_job *job, size_t length, size_t inner);

/* Transforms `total` points in place, a multiple of length x inner. */
void host_dft_run(const host_dft *plan, host_points points, size_t total);

/* Bluestein's filter for `length` points, padded to the length of `padded`. */
host_points chirp_filter(cls_job *job, size_t length, const host_fft *padded);

#endif
