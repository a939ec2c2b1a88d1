/* An execution's kernels: building them, binding their arguments, and enqueueing them. */
#ifndef EXECUTE_KERNELS_H
#define EXECUTE_KERNELS_H

#include "execute/execution.h"

/* Builds the programs and creates the kernels. If a launch's group is larger than its kernel
   allows, lowers `group_limit` to what the kernel allows. */
bool kernels_create(execution *run, uint64_t *group_limit);

/* Builds one of the plan's programs in order to look at it, and adds what the compiler says to
   `log`. The session owns the program. NULL on failure. */
cl_program kernels_build_from_source(execution *run, size_t index, bool warns, text *log,
                                     failure *error);

bool kernels_bind(execution *run);

/* Enqueues the timed launches `repeats` times over. The caller releases the events of the first and
   last commands; where there is one command only, `last` stays NULL. In a chain's last repeat, any
   other launch that begins or ends a stage gets an event in `stage_events`. */
bool kernels_enqueue(execution *run, unsigned repeats, cl_event *first, cl_event *last);

/* Enqueues one of the plan's launches. `event` may be NULL. */
bool kernels_enqueue_one(execution *run, size_t index, cl_event *event);

/* Runs the launches of that kind, and waits for them. */
bool kernels_run_untimed(execution *run, launch_kind kind);

void kernels_release(execution *run);

/* All the options with which the program is built. */
void kernels_add_options(text *options, const job *plan, const planned_program *program);

/* Turns an index or a coefficient into the scalar that the kernel is given. */
cls_argument kernels_resolve_argument(const job *plan, cls_argument given);

/* The sizes that a range is launched with. Returns the number of dimensions. */
cl_uint kernels_extents(const cls_range *range, size_t global[3], size_t group[3]);

/* Implements cls_builds; `context` is the execution. */
bool kernels_try_build(void *context, const char *file, const char *options);

#endif
