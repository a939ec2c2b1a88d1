/* Times the best candidates again beside the default, to confirm a winner. */
#ifndef TUNE_CONFIRMATION_H
#define TUNE_CONFIRMATION_H

#include "base/statistics.h"
#include "process/supervisor.h"
#include "tune/search.h"

typedef struct {
  knob_set knobs;
  bool beats_default;
  interval speedup; /* over the default, where it does */
  failure error;    /* why nothing could be held against the default */
  failure dropped;  /* a candidate that had worked in the search failed now */
} winner;

/* The default wins unless a candidate is verified in every round and faster beyond the noise. */
winner confirm_winner(supervisor *workers, const bench_case *item, const search_result *found);

#endif
