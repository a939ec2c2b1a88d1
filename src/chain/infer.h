/* Gives a later stage the size, parameters and precision that its input implies. */
#ifndef CHAIN_INFER_H
#define CHAIN_INFER_H

#include "plugin/job.h"

/* What the suite leaves open. */
typedef struct {
  bool size, precision;
  uint32_t params; /* a bit for each */
} open_values;

/* Changes the open values of the case until its input fits the output of `previous`, which has one.
   If none do, returns false, and leaves the likeliest ones there, for the message. */
bool stage_infer(bench_case *item, const job *previous, open_values open);

#endif
