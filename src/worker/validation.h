/* Checked iterations: poison, run, and verify what that run wrote. */
#ifndef WORKER_VALIDATION_H
#define WORKER_VALIDATION_H

#include "execute/iteration.h"

/* Set `run` and `dump_folder`, and leave the rest zero. */
typedef struct {
  execution *run;
  const char *dump_folder; /* or NULL */
  failure dump_error;
  uint64_t accepted_hash; /* of outputs that were verified */
  uint64_t accepted_checksum;
  bool outputs_vary; /* they have differed from one iteration to another, and were right */
} validation;

/* Both return false on an error or a mismatch, which the job holds. */

/* Loads the data, and makes the untimed runs: the exact one if planned, then an ordinary one. */
bool validate_first(validation *check);

/* Verifies the iteration just made, which followed buffers_poison. */
bool validate_last(validation *check, const timing *times);

/* Verifies the iteration just made if the host read other outputs than those verified. Only the
   first such is, since a kernel that sums in any order would need it every time. */
bool validate_if_changed(validation *check, const timing *times);

#endif
