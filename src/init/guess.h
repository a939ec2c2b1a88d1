/* Guesses a kernel's range and its integers, so that it stays within buffers of n elements. */
#ifndef INIT_GUESS_H
#define INIT_GUESS_H

#include "base/heap.h"
#include "process/kernel_signature.h"

typedef struct {
  size_t dimensions; /* of the range */
  bool
      is_square; /* the size is HxW with equal sides, so that mistaking one for the other is safe */
  bool has_sides;   /* an argument is named as a width or a height */
  bool takes_rows;  /* each work-item of a 1D range loops over a row */
  bool has_padding; /* an argument is named so, as in a convolution */
  size_t extent;    /* n, or a side */
  size_t layers;    /* the third extent of the range, and of images */
  size_t group[3];  /* zeros leave it to the driver */
} range_guess;

typedef struct {
  const char *value; /* an expression */
  const char *reason;
} value_guess;

/* `source` and `body` are as source_text.h gives them. */
range_guess guess_range(const kernel_signature *signature, const char *source, const char *body);

value_guess guess_value(const range_guess *range, const char *name, cls_type type);

#endif
