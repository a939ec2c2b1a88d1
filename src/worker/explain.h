/* The worker's part of --explain. */
#ifndef WORKER_EXPLAIN_H
#define WORKER_EXPLAIN_H

#include "execute/execution.h"
#include "process/outcome.h"

/* Adds what is known of the launches to a concluded outcome, whose status and samples stay as they
   are. Only a case that gave figures is run again. */
void explain_case(execution *run, outcome *result);

#endif
