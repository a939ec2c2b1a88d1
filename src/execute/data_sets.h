/* A second set of the inputs that each frame uploads, so that consecutive frames differ. */
#ifndef EXECUTE_DATA_SETS_H
#define EXECUTE_DATA_SETS_H

#include "execute/execution.h"

/* `item` is the execution's own case. Its data must be loaded. */

/* Generates the second set, and switches to it. Returns false on an error, if it equals the first,
   and where constants are made from the inputs and so are right for the first set only. */
bool data_sets_add_second(execution *run, bench_case *item);

/* Later iterations upload the other set, and are verified against it. It takes no time. */
void data_sets_switch(execution *run, bench_case *item);

#endif
