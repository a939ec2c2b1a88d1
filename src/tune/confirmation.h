/* The tuner's last word: its finalists against the default. */
#ifndef TUNE_CONFIRMATION_H
#define TUNE_CONFIRMATION_H

#include "base/statistics.h"
#include "tune/search.h"

typedef struct {
  knob_set knobs;
  bool beats_default;
  interval speedup; /* over the default, where it does */
} winner;

/* The default wins unless a finalist is verified in every round and faster beyond the noise. */
winner confirm_winner(supervisor *workers, const bench_case *item, const search_result *found);

#endif
