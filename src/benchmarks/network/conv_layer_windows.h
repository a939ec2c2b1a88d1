/* The host's side of kernels/network/conv_layer_windows.cl. */
#ifndef BENCHMARKS_NETWORK_CONV_LAYER_WINDOWS_H
#define BENCHMARKS_NETWORK_CONV_LAYER_WINDOWS_H

#include "benchmarks/common/shapes.h"
#include "benchmarks/network/conv_layer_problem.h"

/* `weights` is a buffer of terms x filters. */
void conv_layer_windows(cls_job *job, const conv_problem *p, const char *weights, gpu_shape shape);

#endif
