/* The untimed runs that check a user's kernel, apart from the case's own buffers. */
#ifndef WORKER_REFERENCE_H
#define WORKER_REFERENCE_H

#include "execute/execution.h"

/* Runs the kernel with red zones around its buffers, and records a mismatch if it writes there. */
bool check_for_stray_writes(execution *run);

/* For outputs in which no comparison would show it: records a mismatch if an output was not
 * written. */
void check_outputs_are_written(execution *run);

/* Runs the reference once, and gives each checked buffer of the job its `from_reference`. */
bool reference_run(execution *run);

/* Runs the reference on slightly changed inputs, and gives those buffers their `sensitivity`. */
bool reference_measure_sensitivity(execution *run);

/* After a mismatch: fails the job if the cause is an output that even the reference does not set.
 */
void reference_explain(execution *run);

#endif
