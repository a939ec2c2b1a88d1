/* The program and the launch of one pass, for both paths of the tuned variant. */
#ifndef BENCHMARKS_FOURIER_PASS_PROGRAM_H
#define BENCHMARKS_FOURIER_PASS_PROGRAM_H

#include "benchmarks/fourier/passes.h"

/* The kernels call up to six stages. LONGEST_LINE is the upper limit of the knob `length`. */
enum { MOST_STAGES = 6, LONGEST_LINE = 32768 };

static inline uint64_t point_bytes(const cls_job *job) {
  return 2 * cls_type_bytes(job->precision);
}

/* `length`, capped at what MOST_STAGES stages of this radix can transform. */
static inline uint64_t within_stages(uint64_t length, uint64_t radix) {
  return cls_min(length, UINT64_C(1) << MOST_STAGES * bits_of(radix));
}

static inline uint64_t stages_of(fourier_pass pass, uint64_t radix) {
  return pass.length > 1 ? cls_divide_up(bits_of(pass.length), bits_of(radix)) : 1;
}

/* Begins a program that includes fourier/pass.cl. */
void pass_program(cls_job *job, const char *file, fourier_pass pass, uint64_t width,
                  uint64_t radix);

/* Launches the current program's kernel. */
void pass_launch(cls_job *job, fourier_pass pass, cls_range range);

#endif
