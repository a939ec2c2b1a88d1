/* The runner's own kernels: they check the event clock, evict the cache, or keep a device busy. */
#ifndef EXECUTE_HELPER_KERNELS_H
#define EXECUTE_HELPER_KERNELS_H

#include "execute/execution.h"

typedef enum { EVENTS_TRUSTED, EVENTS_WRONG, DEVICE_FAILING } clock_check;

/* Runs a small kernel, and compares its event stamps with the host's clock. */
clock_check check_clocks(session *open);

/* Prepares `evictor`, which the caller releases. Errors are recorded in the job of `measured`. */
bool evictor_prepare(execution *evictor, execution *measured);
bool evict_cache(execution *evictor, execution *measured);

/* A lead-in keeps the device busy for `seconds`, while the host queues what is to follow it. The
   caller releases it. Errors are recorded in the job of `measured`. */
bool lead_in_prepare(execution *lead_in, execution *measured, double seconds);

#endif
