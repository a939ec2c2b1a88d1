/* The buffers and images of a user's kernel. */
#ifndef CUSTOM_BUFFERS_H
#define CUSTOM_BUFFERS_H

#include "custom/formula.h"

/* With a NULL handle, only evaluates the formulas, to find their errors. */
void custom_declare(const calculator *self, const custom_argument *argument, cls_job *handle);

#endif
