/* The tuner's last word: its finalists against the default. */
#ifndef CLI_FINALS_H
#define CLI_FINALS_H

#include "base/statistics.h"
#include "engine/search.h"

typedef struct {
  knob_set knobs;
  bool beats_default;
  interval speedup; /* over the default, where it does */
} winner;

/* The default wins unless a finalist is verified in every round and faster beyond the noise. */
winner hold_finals(supervisor *boss, const bench_case *item, const search_result *found);

#endif
