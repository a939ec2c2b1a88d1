/* Splits transforms into passes over global memory. kernels/fourier/pass.cl explains the terms. */
#ifndef BENCHMARKS_FOURIER_PASSES_H
#define BENCHMARKS_FOURIER_PASSES_H

#include "benchmarks/fourier/factors.h"
#include "benchmarks/fourier/method.h"

/* The upper limit of the knob `length`. */
enum { LONGEST_LINE = 1 << 19 };

typedef enum { CONTIGUOUS_LINE, INTERLEAVED_LINE, STACKED_LINE } line_kind;

/* Which lines one pass can take. It must take any line whose length is a small prime. */
typedef struct {
  bool (*fits)(const void *limits, uint64_t length, line_kind kind);
  const void *limits;
} line_rule;

typedef struct {
  const char *source, *target; /* buffers, which may be the same */
  bool reorders;               /* lines lie otherwise in the target than in the source */
  uint64_t length, points;     /* of a line: as it is transformed, and in memory */
  uint64_t lines;              /* in the whole launch */
  uint64_t stride;             /* the distance between a line's points in the source */
  uint64_t inner;              /* the distance between neighbours along the axis */
  uint64_t prior_span;         /* the length of the transforms that earlier passes have left */
  uint64_t stack;              /* rows in a line */
  uint64_t hop;                /* the distance between transforms in the source */
  /* If it reorders: the lengths of the later passes along its axis, and along the next one. */
  factor_list later, next_axis;
} fourier_pass;

/* Each pass does at least one prime factor. */
typedef struct {
  fourier_pass *items;
  size_t count;
} pass_list;

/* As few passes as the rule allows. */
pass_list passes_of(cls_job *job, fourier_task task, line_rule rule);

#endif
