/* What a worker does for each stage of a chain. For any other case, these do nothing. */
#ifndef WORKER_STAGES_H
#define WORKER_STAGES_H

#include "execute/execution.h"
#include "process/outcome.h"

/* While the outputs are open: verifies each stage on what it received, up to the first that fails.
   `is_first_check` says that no earlier turn has checked the kernels. */
void stages_verify(execution *run, bool keeps_expected, bool is_first_check);

/* After stages_verify: writes each stage's arrays, under its name. */
void stages_dump(const job *plan, const char *folder, failure *error);

/* If the samples had no event stamps, times the stages apart on the host's clock. */
bool stages_time_if_needed(execution *run, outcome *result);

#endif
