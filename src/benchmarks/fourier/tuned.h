/* What the tuned variant's two paths share. */
#ifndef BENCHMARKS_FOURIER_TUNED_H
#define BENCHMARKS_FOURIER_TUNED_H

#include "benchmarks/common/stream.h"
#include "benchmarks/fourier/passes.h"

enum { MOST_STAGES = 6, LONGEST_LINE = 32768 };

static inline uint64_t point_bytes(const cls_job *job) {
  return 2 * cls_type_bytes(job->precision);
}

/* `length`, or as much of it as the most stages cover. */
static inline uint64_t deepest(uint64_t length, uint64_t radix) {
  return cls_min(length, UINT64_C(1) << MOST_STAGES * bits_of(radix));
}

static inline uint64_t stages_of(pass trip, uint64_t radix) {
  return trip.length > 1 ? cls_divide_up(bits_of(trip.length), bits_of(radix)) : 1;
}

/* Begins a program that includes fourier/pass.cl, and launches its kernel. */
void pass_program(cls_job *job, const char *file, pass trip, uint64_t width, uint64_t radix);
void pass_launch(cls_job *job, pass trip, cls_range range);

void fourier_on_cpu(cls_job *job);
void fourier_on_gpu(cls_job *job);

#endif
