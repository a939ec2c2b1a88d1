/* The state of reading one kernel spec, and the functions that read its parts. */
#ifndef SUITE_KERNEL_SPEC_READER_H
#define SUITE_KERNEL_SPEC_READER_H

#include "custom/kernel.h"
#include "suite/expand/key_source.h"

typedef struct {
  const reader *input;
  arena *pool;
  failure *error;
  const key_source *top;
  const node *const *written; /* for each entry key, from whichever source sets it */
  custom_kernel *kernel;
  size_t written_rank;          /* of the first size; 0 with none */
  const node *uses[NAME_COUNT]; /* a formula that names each value, or NULL */
  const node *formula_being_read;
  bool knows_index;
  size_t field_count, depth; /* of the struct that is being read */
} spec_reader;

/* names.c */

/* Declares the parameters and knobs that the entry lists. */
bool spec_declare_names(spec_reader *self);

/* An inherited parameter or knob is added to the kernel when a formula first uses it. With NULL,
 * the result stays empty. */
bool spec_read_formula(spec_reader *self, const node *written, formula *result);
bool spec_read_formulas(spec_reader *self, const node *written, const char *what,
                        formula_list *result);

/* A formula with comparisons. */
bool spec_read_rule(spec_reader *self, const node *written, formula *result);

/* Reads a scalar as a formula if it is one. If not, only the result's string is set. */
bool spec_try_formula(spec_reader *self, const node *written, formula *result);

/* Once all formulas are read: whether the size is n, HxW, MxNxK or absent. */
bool spec_find_size_kind(spec_reader *self);

bool node_expect_identifier(const node *written, const char *what, failure *error);

/* defines.c */

bool spec_read_defines(spec_reader *self);

/* values.c. `parts` holds the value of each of argument_keys, or NULL. */

/* Refuses the keys whose bit is not in `allowed`. */
bool spec_allow_keys(const spec_reader *self, const node *const *parts, unsigned allowed,
                     const char *what);

/* Reads `type`, or `fields`, once the result has its kind and its role. */
bool spec_read_contents(spec_reader *self, const node *written, const node *const *parts,
                        custom_argument *result);

/* Reads `value`, `range` and `fill`, once the result has its contents. */
bool spec_read_values(spec_reader *self, const node *written, const node *const *parts,
                      custom_argument *result);

/* arguments.c */

/* Adds an argument to the kernel's; NULL on failure. */
const custom_argument *spec_read_argument(spec_reader *self, const node *written);

const custom_argument *spec_find_argument(const spec_reader *self, const node *name);

/* launches.c */

/* Reads the timed launches and the reference's, with their sources. */
bool spec_read_programs(spec_reader *self, const node *where);

#endif
