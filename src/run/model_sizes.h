/* How many cases each model has in its suite. Rows record that, so that a run which was filtered,
   sharded or interrupted never passes for a whole model. */
#ifndef RUN_MODEL_SIZES_H
#define RUN_MODEL_SIZES_H

#include "suite/suite.h"

typedef struct {
  struct model_size *items; /* sorted by label; the caller frees them */
  size_t count;
} model_sizes;

model_sizes model_sizes_of(const suite_set *suites);

/* NaN for a case that has no weight. */
double model_size_for(const model_sizes *sizes, const bench_case *item);

#endif
