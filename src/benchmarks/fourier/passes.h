/* Splits transforms into passes over global memory. kernels/fourier/pass.cl explains the terms. */
#ifndef BENCHMARKS_FOURIER_PASSES_H
#define BENCHMARKS_FOURIER_PASSES_H

#include "benchmarks/fourier/shape.h"

/* Each pass does at least one of a transform's 30 levels. */
enum { MOST_PASSES = 30 };

/* The most points in a line that is contiguous, interleaved with others, or a stack of rows. */
typedef struct {
  uint64_t contiguous, interleaved, stacked;
} line_limits;

typedef struct {
  bool reorders;    /* the first pass along an axis, which stores lines in bit-reversed order */
  bool is_in_place; /* reads y instead of x */
  uint64_t length, lines;  /* points in a line, and lines in the whole launch */
  uint64_t stride;         /* the distance between a line's points in the source */
  uint64_t inner;          /* the distance between neighbours along the axis */
  uint64_t reordered_rows; /* rows, or stacks, that it stores in bit-reversed order */
  uint64_t stack;          /* rows in a line */
  uint64_t hop;            /* the distance between transforms in the source */
} fourier_pass;

typedef struct {
  fourier_pass items[MOST_PASSES];
  size_t count;
} pass_list;

/* As few passes as the limits allow. */
pass_list passes_of(fourier_shape shape, line_limits longest);

#endif
