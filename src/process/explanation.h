/* What --explain shows of a case: its launches, and its compiler's log. */
#ifndef PROCESS_EXPLANATION_H
#define PROCESS_EXPLANATION_H

#include "process/codec.h"

enum { MOST_EXPLAINED = 32, LONGEST_EXPLAINED_LOG = 8192 };

/* Stands for all of an iteration's launches of one kernel over one range. */
typedef struct {
  char entry[128]; /* empty for a copy between buffers */
  size_t count;
  double seconds; /* of all of them together; NaN if they were not timed */
  size_t dimensions;
  uint64_t global[3], group[3]; /* the group is zeros where the driver chooses */
  /* NaN where the driver did not say. */
  double private_bytes, local_bytes, group_limit, preferred_multiple;
} explained_launch;

/* A zeroed one says that nothing was asked for, or that the worker died. */
typedef struct {
  bool is_given;
  bool is_library_call; /* its launches cannot be seen */
  explained_launch *launches;
  size_t count;
  size_t omitted; /* launches for which MOST_EXPLAINED left no room */
  text build_log;
  failure timing_error;
} explanation;

void code_explanation(codec *self, explanation *explained);

#endif
