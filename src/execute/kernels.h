/* An execution's kernels: building them, and binding their arguments. */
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

void kernels_release(execution *run);

/* All the options with which the program is built. */
void kernels_add_options(text *options, const job *plan, const planned_program *program);

/* Turns an index or a coefficient into the scalar that the kernel is given. */
cls_argument kernels_resolve_argument(const job *plan, cls_argument given);

/* Implements cls_builds; `context` is the execution. */
bool kernels_try_build(void *context, const char *file, const char *options);

#endif
