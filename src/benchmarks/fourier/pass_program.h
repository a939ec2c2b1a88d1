/* The program and the launch of one pass, for both paths of the tuned variant. */
#ifndef BENCHMARKS_FOURIER_PASS_PROGRAM_H
#define BENCHMARKS_FOURIER_PASS_PROGRAM_H

#include "benchmarks/fourier/passes.h"
#include "benchmarks/fourier/stages.h"

static inline uint64_t point_bytes(const cls_job *job) {
  return 2 * cls_type_bytes(job->precision);
}

/* The first lines of a program's source. They define the lists that are too long to be options. */
typedef struct {
  cls_job *job;
  char *text;
  size_t length, capacity;
} plan_header;

CLS_PRINTF(2, 3) void header_add(plan_header *source, const char *format, ...);

/* Begins the program of a kernel file that includes fourier/pass.cl, after the caller's own lines.
   Returns the pass's table. */
cls_argument pass_program(fourier_method *method, plan_header *source, const char *file,
                          const fourier_pass *pass, const stage_list *stages);

/* Launches the current program's kernel. It takes a scratch buffer unless that is NULL. */
void pass_launch(cls_job *job, const fourier_pass *pass, cls_argument table, const char *scratch,
                 cls_range range);

#endif
