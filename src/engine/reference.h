/* The reference of a user's kernel: other launches, whose outputs are the expected ones. */
#ifndef ENGINE_REFERENCE_H
#define ENGINE_REFERENCE_H

#include "engine/execution.h"

/* Runs it once, untimed, and gives each checked buffer of the job its `from_reference`. */
bool reference_run(execution *run);

/* After a mismatch: says so if the cause is an output that even the reference does not set. */
void reference_explain(execution *run);

#endif
