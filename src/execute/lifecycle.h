/* Setting an execution up, and tearing it down. */
#ifndef EXECUTE_LIFECYCLE_H
#define EXECUTE_LIFECYCLE_H

#include "execute/execution.h"

/* Only plans, and leaves the execution as it is. The caller frees the plan. */
job *execution_plan(execution *run, const knob_set *knobs);

/* Plans with these knobs, compiles and allocates. When called again, it keeps the buffers that the
   new plan shares with the old one. */
bool execution_prepare(execution *run, const knob_set *knobs);

/* A driver may refuse a launch with CL_OUT_OF_RESOURCES, in groups that its own query allowed. If
   that is why the execution failed, halves the limit on this case's groups, and returns true: the
   caller then prepares it again. */
bool execution_lower_group_limit(execution *run);

/* Generates the data, for the exact run or the ordinary one, and puts it on the device. */
bool execution_load(execution *run, bool exact);

/* Releases all but the generated inputs. Once `item` is set to a case with the same inputs,
   execution_prepare takes them over. */
void execution_keep_only_inputs(execution *run);

void execution_release(execution *run);

#endif
