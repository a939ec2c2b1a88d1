/* Finds the elements of an output that are sums which cancel. When each input changes by a small
   fraction, a sum moves by about that fraction of its terms, however small the sum itself is. */
#ifndef WORKER_SENSITIVITY_H
#define WORKER_SENSITIVITY_H

#include "execute/execution.h"

/* Terms may also cancel in one trial by chance, but hardly in all of these. */
enum { SENSITIVITY_TRIALS = 8 };

/* Whether any loaded input has values that inputs_perturb would change. */
bool inputs_can_be_perturbed(const job *plan);

/* Changes the host's copy of the inputs, differently for each trial, and marks it for loading. */
void inputs_perturb(execution *run, unsigned trial);

/* Raises the buffer's `sensitivity` to what one trial's output shows. */
void sensitivity_add_trial(job *plan, planned_buffer *buffer, const void *written);

#endif
