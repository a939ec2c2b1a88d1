/* The parameters and knobs that users' kernels bring. Defaults, --set and --filter are checked
   before any entry is read, and must know them by then. */
#ifndef SUITE_KERNEL_ALL_NAMES_H
#define SUITE_KERNEL_ALL_NAMES_H

#include "suite/expand/value.h"

/* A zeroed one is empty. */
typedef struct {
  bool has_kernels;
  cls_key *keys[2]; /* under params, and under tuning */
} kernel_names;

/* Looks at an entry, or at some defaults. Mistakes are ignored here, and reported when the entry is
 * read. */
void kernel_names_collect(kernel_names *names, arena *pool, const node *map);

/* `known`, or a copy in which `kernel` offers the names. */
const registry *registry_with_kernel_names(const kernel_names *names, const registry *known,
                                           arena *pool);

#endif
