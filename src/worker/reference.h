/* The untimed runs that a user's kernel needs before its own. */
#ifndef WORKER_REFERENCE_H
#define WORKER_REFERENCE_H

#include "execute/execution.h"

/* Runs the kernel between wide margins, and records a mismatch if it writes there. */
bool check_for_stray_writes(execution *run);

/* Runs the reference once, and gives each checked buffer of the job its `from_reference`. */
bool reference_run(execution *run);

/* After a mismatch: says so if the cause is an output that even the reference does not set. */
void reference_explain(execution *run);

#endif
