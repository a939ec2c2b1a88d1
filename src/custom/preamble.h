/* What is put before the source of a user's kernel: real, and the suite's macros. */
#ifndef CUSTOM_PREAMBLE_H
#define CUSTOM_PREAMBLE_H

#include "custom/formula.h"

/* Adds the macros under `defines`. */
void preamble_add_defines(text *source, const calculator *self);

/* Adds all of it. */
void preamble_add(text *source, cls_job *handle, const custom_program *program);

#endif
