/* Puts kernel sources together. */
#ifndef OPENCL_SOURCE_H
#define OPENCL_SOURCE_H

#include "base/failure.h"
#include "base/text.h"

/* Adds `source`, or with NULL the embedded file `name`, with each `#include "FILE"` of an embedded
   file replaced by that file. Compilers' messages keep the original names and lines. */
bool source_expand(text *target, const char *name, const char *source, failure *error);

#endif
