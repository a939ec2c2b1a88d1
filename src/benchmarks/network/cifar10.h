/* The network's shape, which its plan and its reference share. */
#ifndef BENCHMARKS_NETWORK_CIFAR10_H
#define BENCHMARKS_NETWORK_CIFAR10_H

#include <clsuite.h>

enum { SIDE = 32, FILTER = 3, FEATURES = 64, HIDDEN = 384, CLASSES = 10 };

void cifar10_verify(cls_job *job);

#endif
