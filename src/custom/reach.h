/* Finds out from its source whether a kernel uses a name. */
#ifndef CUSTOM_REACH_H
#define CUSTOM_REACH_H

#include <stdbool.h>

/* Whether the kernel mentions `name`, itself or through functions, constants and macros. Where that
   cannot be told, as for a kernel that a macro writes, whether the source has the name at all. */
bool kernel_reaches(const char *source, const char *entry, const char *name);

#endif
