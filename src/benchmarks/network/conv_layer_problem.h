/* A conv-layer case's size and parameters. */
#ifndef BENCHMARKS_NETWORK_CONV_LAYER_PROBLEM_H
#define BENCHMARKS_NETWORK_CONV_LAYER_PROBLEM_H

#include "benchmarks/common/half_arithmetic.h"

typedef struct {
  uint64_t batch, rows, columns, channels; /* the shape of x */
  uint64_t out_rows, out_columns, filters; /* that of an image of y */
  uint64_t side, stride;
  bool is_depthwise;
  uint64_t terms; /* the products in one sum */
} conv_problem;

static inline conv_problem conv_problem_of(const cls_job *job) {
  conv_problem p = {.batch = cls_param(job, "batch"),
                    .rows = job->size[0],
                    .columns = job->size[1],
                    .channels = cls_param(job, "channels"),
                    .side = cls_param(job, "k"),
                    .stride = cls_param(job, "stride"),
                    .is_depthwise = cls_param(job, "depthwise")};
  p.out_rows = cls_divide_up(p.rows, p.stride);
  p.out_columns = cls_divide_up(p.columns, p.stride);
  p.filters = p.is_depthwise ? p.channels : cls_param(job, "filters");
  p.terms = p.side * p.side * (p.is_depthwise ? 1 : p.channels);
  return p;
}

/* The pixels of y, in the whole batch. */
static inline uint64_t conv_pixels(const conv_problem *p) {
  return p->batch * p->out_rows * p->out_columns;
}

/* Whether the variant half may add up each sum in a single half, as a block of windows does. Even
   the largest depthwise window has too few terms for that to overflow, or be inexact in the exact
   run. */
static inline bool conv_has_short_sums(const conv_problem *p) {
  return p->is_depthwise || p->terms <= 2 * HALF_CHAIN;
}

#endif
