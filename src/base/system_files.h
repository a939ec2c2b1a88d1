/* The kernel's files under /proc and /sys, read only. CLSUITE_SYSTEM_ROOT moves their root. */
#ifndef BASE_SYSTEM_FILES_H
#define BASE_SYSTEM_FILES_H

#include "base/heap.h"
#include "base/names.h"

/* The file FOLDER/NAME, without its last newline; "" if it cannot be read. */
const char *system_text(const char *folder, const char *name, arena *pool);

/* NaN if it cannot be read. */
double system_number(const char *folder, const char *name);

/* The paths of the folder's entries whose names begin with `prefix`, sorted. */
string_list system_entries(const char *folder, const char *prefix, arena *pool);

/* What can be allocated without swapping or passing the control group's limit; else SIZE_MAX. */
uint64_t system_free_memory(void);

#endif
