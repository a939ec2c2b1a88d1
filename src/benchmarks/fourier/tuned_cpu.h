/* The tuned variant's CPU path. */
#ifndef BENCHMARKS_FOURIER_TUNED_CPU_H
#define BENCHMARKS_FOURIER_TUNED_CPU_H

#include <clsuite.h>

/* Records a launch for each pass. */
void fourier_on_cpu(cls_job *job);

#endif
