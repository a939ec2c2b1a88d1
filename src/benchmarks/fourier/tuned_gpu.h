/* The tuned variant's GPU path. */
#ifndef BENCHMARKS_FOURIER_TUNED_GPU_H
#define BENCHMARKS_FOURIER_TUNED_GPU_H

#include <clsuite.h>

/* Records a launch for each pass. */
void fourier_on_gpu(cls_job *job);

#endif
