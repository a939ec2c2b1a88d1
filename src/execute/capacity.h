/* Whether a case can run here at all. What does not fit is a skip, with the figures. */
#ifndef EXECUTE_CAPACITY_H
#define EXECUTE_CAPACITY_H

#include "execute/execution.h"

/* Why the device cannot take the case whatever its plan, or NULL. */
const char *case_unsupported(const bench_case *item, const device *target);

/* Whether the plan's types, buffers and launches are within the device's limits. */
bool plan_fits(const execution *run);

/* Whether the buffers that are still to be allocated fit the host's free memory. */
bool memory_suffices(execution *run);

#endif
