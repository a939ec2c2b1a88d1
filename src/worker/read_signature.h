/* The worker's part of `runner init`. */
#ifndef WORKER_READ_SIGNATURE_H
#define WORKER_READ_SIGNATURE_H

#include "opencl/device.h"
#include "plugin/case.h"
#include "process/kernel_signature.h"

/* Builds the source of a user's kernel, and describes `entry`, or with "" the only kernel. */
kernel_signature read_signature(const device *target, const bench_case *item, const char *entry);

#endif
