/* Writes the items of `args`, each with a comment on what was guessed. */
#ifndef INIT_ARGUMENTS_H
#define INIT_ARGUMENTS_H

#include "base/text.h"
#include "init/guess.h"

/* All that the guesses are made from. */
typedef struct {
  const kernel_signature *signature;
  const char *source, *body; /* as source_text.h gives them */
  range_guess range;
  bool has_real; /* the runner defines the type `real` for this source */
  arena *pool;
} studied_kernel;

/* Adds one line. Fails for an argument that no suite can describe. */
bool add_argument(text *suite, const studied_kernel *kernel, size_t position, failure *error);

/* Adds a name so that no YAML reader takes it for a boolean or for nothing. */
void add_name(text *suite, const char *name);

#endif
