/* Records conv-layer's tuned variant. */
#ifndef BENCHMARKS_NETWORK_CONV_LAYER_TUNED_H
#define BENCHMARKS_NETWORK_CONV_LAYER_TUNED_H

#include <clsuite.h>

void conv_layer_tuned(cls_job *job);

#endif
