/* The naive variant of the three transforms. */
#ifndef BENCHMARKS_FOURIER_NAIVE_H
#define BENCHMARKS_FOURIER_NAIVE_H

#include <clsuite.h>

void fourier_naive(cls_job *job);

#endif
