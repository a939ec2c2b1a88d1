/* Cases back into YAML. */
#ifndef SUITE_WRITE_H
#define SUITE_WRITE_H

#include "plugin/case.h"

/* Adds an item for the `benchmarks` list that expands to this one case. Settings that have their
   defaults are left out. Paths lead from the file `home`, or with NULL are absolute. */
void suite_add_entry(text *target, const bench_case *item, const char *home);

/* Adds build options whose -I folders lead from the file `beside`, rewritten to lead from `home`.
 */
void suite_add_moved_options(text *target, const char *options, const char *beside,
                             const char *home);

#endif
