/* Transforms of any size, from a variant's transforms of smooth sizes. */
#ifndef BENCHMARKS_FOURIER_BLUESTEIN_H
#define BENCHMARKS_FOURIER_BLUESTEIN_H

#include "benchmarks/fourier/method.h"

/* The most points that any task for the method's `transform` will have. */
uint64_t most_task_points(const fourier_method *method);

/* Records the launches from x to y. The products with the chirp take vectors of `width` lanes. */
void launch_any_size(fourier_method *method, uint64_t width);

#endif
