/* The headline figure of an iteration: the `value` column. */
#ifndef EXECUTE_HEADLINE_H
#define EXECUTE_HEADLINE_H

#include "execute/iteration.h"

/* The time behind the headline figure. */
double headline_seconds(const execution *run, const timing *times, bool by_events);

/* The bytes or operations that the headline figure counts. */
double headline_work(const job *plan);

/* The headline figure, in the benchmark's unit. */
double headline_value(const job *plan, double seconds);

#endif
