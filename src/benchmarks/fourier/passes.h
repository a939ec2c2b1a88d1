/* Splits transforms into trips through global memory. kernels/fourier/pass.cl explains the terms.
 */
#ifndef BENCHMARKS_FOURIER_PASSES_H
#define BENCHMARKS_FOURIER_PASSES_H

#include "benchmarks/fourier/shape.h"

/* Each pass does at least one of a transform's 30 levels. */
enum { MOST_PASSES = 30 };

/* The most points of a line: in one piece, interleaved with others, and as a stack of rows. */
typedef struct {
  uint64_t whole, apart, stacked;
} line_limits;

typedef struct {
  bool sorts, is_in_place;
  uint64_t length, stride, inner, lines;
  uint64_t sorted_rows, stack;
  uint64_t hop; /* the distance between transforms in the source */
} pass;

typedef struct {
  pass items[MOST_PASSES];
  size_t count;
} pass_list;

/* As few passes as the limits allow. */
pass_list passes_of(fourier_shape shape, line_limits longest);

#endif
