/* The timings that a run has made for cls_best_for_kind on one device. Workers come and go, so the
   supervisor keeps them, and sends them with every turn. */
#ifndef PROCESS_PICK_HISTORY_H
#define PROCESS_PICK_HISTORY_H

#include "process/codec.h"

#include <clsuite.h>

enum { MOST_PICKS = 36 };

typedef struct {
  uint64_t kind;            /* a hash of the plan's kind and candidates, and the variant */
  uint64_t program;         /* a hash of the benchmark and precision that were timed */
  double operations, bytes; /* the work that was timed */
  size_t count;             /* the candidates that ran */
  uint8_t ranking[CLS_MAX_CANDIDATES]; /* their positions in the plan's list, the best first */
} timed_pick;

typedef struct {
  timed_pick items[MOST_PICKS];
  size_t count;
  bool is_closed; /* a candidate crashed or stalled a worker, so no more are timed */
} pick_history;

void code_pick_history(codec *self, pick_history *history);

#endif
