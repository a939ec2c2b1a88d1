/* Reads --side. */
#ifndef RUN_SIDES_H
#define RUN_SIDES_H

#include "process/supervisor.h"

typedef struct {
  run_side items[MOST_SIDES]; /* the first is the baseline */
  size_t count;               /* without --side there is one, with no name */
  arena pool;
} side_list;

/* Each argument is NAME or NAME:VARIABLE=VALUE. Free the list even after a failure. */
bool sides_read(side_list *sides, string_list arguments, failure *error);

/* The value that the side gives the variable, or NULL. */
const char *side_variable(const run_side *side, const char *name);

/* Changes with the side's name and environment. It is 0 for the side with no name. */
uint64_t side_hash(const run_side *side);

void sides_free(side_list *sides);

#endif
