/* Checked iterations: poison, run, and verify what that run wrote. */
#ifndef WORKER_VALIDATION_H
#define WORKER_VALIDATION_H

#include "execute/iteration.h"
#include "process/outcome.h"

/* Set the first group, and leave the rest zero. */
typedef struct {
  execution *run;
  const char *dump_folder; /* or NULL */
  uint64_t accepted_hash;  /* of outputs that were verified, in this turn or an earlier one; or 0 */
  const char *stage;       /* or NULL: the name of the chain's stage that runs alone here */

  uint64_t accepted_checksum;
  failure dump_error;
  bool has_verified; /* the benchmark's `verify` has run in this turn, on the data in use */
  bool outputs_vary; /* they have differed from one iteration to another, and were right */
  size_t checks;     /* iterations whose output was checked */
} validation;

/* All return false on an error or a mismatch, which the job holds. */

/* Loads the data, and makes the untimed runs: the exact one if planned, then an ordinary one. If an
   ordinary run repeats the accepted output bit for bit, it is the only one. */
bool validate_first(validation *check);

/* Loads the data, and makes one ordinary untimed run. */
bool validate_once(validation *check);

/* Makes further untimed, checked iterations, until `wanted` have been checked or `seconds` are
 * spent. */
bool validate_more(validation *check, size_t wanted, double seconds);

/* Verifies the iteration just made, which followed buffers_poison. */
bool validate_last(validation *check, const timing *times);

/* False for a chain with a stage that works in place: only checked iterations keep a copy of what
   that stage received. */
bool can_verify_timed_output(const validation *check);

/* The cheap part of validate_if_changed, which records no mismatch. Returns false if the output
   needs verifying. */
bool validate_checksum(validation *check, const timing *times);

/* Verifies the iteration just made if the host read other outputs than those verified. Only the
   first such is, since a kernel that sums in any order would need it every time. */
bool validate_if_changed(validation *check, const timing *times);

#endif
