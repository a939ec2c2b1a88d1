/* A case's rounds. A device's cases are run in passes, each in a fresh worker. */
#ifndef RUN_ROUNDS_H
#define RUN_ROUNDS_H

#include "process/supervisor.h"

/* A zeroed history is empty. */
typedef struct {
  outcome *rounds;
  size_t count;
} case_history;

/* A case with fewer rounds than others joins for the last passes, so that every case ends in the
   last one, and rows still come out one by one and in order. */
bool pass_includes(const bench_case *item, unsigned passes_left);

/* Runs one more round, unless an earlier one failed. False when interrupted. */
bool history_add_round(case_history *history, supervisor *workers, bench_case item,
                       size_t dump_row);

void history_free(case_history *history);

#endif
