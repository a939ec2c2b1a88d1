/* Checks a launch's arguments against its kernel's parameters. */
#ifndef EXECUTE_SIGNATURE_H
#define EXECUTE_SIGNATURE_H

#include "execute/execution.h"

/* Checks their number and, if `by_kind` and the driver tells, their kinds and types. */
bool signature_check(execution *run, cl_kernel kernel, const cls_kernel_call *call, bool by_kind);

#endif
