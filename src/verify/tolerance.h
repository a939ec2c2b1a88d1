/* A suite's own bound: accept where the error is at most absolute + relative x scale. */
#ifndef VERIFY_TOLERANCE_H
#define VERIFY_TOLERANCE_H

#include <stdbool.h>

typedef struct {
  bool given; /* false leaves the bound to the benchmark */
  double relative, absolute;
} tolerance;

#endif
