/* Collects rounds. */
#include "run/rounds.h"

#include <stdlib.h>

bool pass_includes(const bench_case *item, unsigned passes_left) {
  return passes_left <= item->settings.rounds;
}

bool history_add_round(case_history *history, supervisor *workers, bench_case item,
                       size_t dump_row) {
  if (history->count) {
    if (history->rounds[history->count - 1].found.status != STATUS_OK)
      return true;
    /* Every round measures what the first one settled on. */
    pin_knobs(&item, &history->rounds->found.knobs);
  }
  outcome result;
  if (!supervisor_run(workers, &item, dump_row, &result))
    return false;
  *APPEND(history->rounds, history->count) = result;
  return true;
}

void history_free(case_history *history) {
  for (size_t at = 0; at < history->count; at++)
    outcome_free(&history->rounds[at]);
  free(history->rounds);
  *history = (case_history){0};
}
