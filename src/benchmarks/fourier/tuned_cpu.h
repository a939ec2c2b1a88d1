/* The tuned variant's CPU path. */
#ifndef BENCHMARKS_FOURIER_TUNED_CPU_H
#define BENCHMARKS_FOURIER_TUNED_CPU_H

#include <clsuite.h>

/* Records a launch for each pass. The table `roots` must be declared. */
void fourier_on_cpu(cls_job *job);

#endif
