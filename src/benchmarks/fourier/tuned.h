/* The tuned variant of the three transforms. */
#ifndef BENCHMARKS_FOURIER_TUNED_H
#define BENCHMARKS_FOURIER_TUNED_H

#include <clsuite.h>

extern const cls_key fourier_knobs[];

void fourier_tuned(cls_job *job);

#endif
