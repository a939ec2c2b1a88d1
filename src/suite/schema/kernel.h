/* The parts of the JSON Schema that describe users' kernels and .npy files. */
#ifndef SUITE_SCHEMA_KERNEL_H
#define SUITE_SCHEMA_KERNEL_H

#include "base/json.h"
#include "suite/keys.h"

void schema_add_kernel_definitions(json *out);

/* Adds the forms of `inputs`, or of a key that defines a kernel. */
void schema_add_kernel_key(json *out, entry_key key);

/* Adds the `if` and `then` that take an entry with `benchmark: kernel`. */
void schema_add_kernel_branch(json *out);

#endif
