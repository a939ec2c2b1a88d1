/* Red zones: wide guard areas on both sides of each buffer, for runs that are not timed. */
#ifndef EXECUTE_RED_ZONES_H
#define EXECUTE_RED_ZONES_H

#include "execute/execution.h"

/* For plain buffers that are allocated but not yet loaded. One for which the driver has no room, or
   no sub-buffer, stays as it is. */
bool red_zones_add(execution *run);

/* Records a mismatch if any red zone changed. */
bool red_zones_check(execution *run);

#endif
