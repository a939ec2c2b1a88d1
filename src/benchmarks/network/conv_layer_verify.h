/* Checks conv-layer's output. */
#ifndef BENCHMARKS_NETWORK_CONV_LAYER_VERIFY_H
#define BENCHMARKS_NETWORK_CONV_LAYER_VERIFY_H

#include <clsuite.h>

void conv_layer_verify(cls_job *job);

#endif
