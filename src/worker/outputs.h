/* Judges the outputs of one job, while they are open and any reference has run. */
#ifndef WORKER_OUTPUTS_H
#define WORKER_OUTPUTS_H

#include "execute/execution.h"

/* The job holds any mismatch. Only the session, the case and the job of `run` are used. */
void outputs_verify(execution *run);

/* Both record a mismatch. If there is one already, its message follows theirs. */
void report_likely_cause(job *plan, const char *cause);
void report_changed_input(job *plan, const char *name);

#endif
