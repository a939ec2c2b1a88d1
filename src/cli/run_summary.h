/* What a run says when it ends: the tables of `runner summary`, and how many rows ended how. */
#ifndef CLI_RUN_SUMMARY_H
#define CLI_RUN_SUMMARY_H

#include "cli/console.h"

typedef struct {
  size_t counts[STATUS_COUNT];
  bool ranks_knobs; /* lists every tuning, and not only the best */
  bool has_too_many;
  size_t measured;               /* kept rows that have figures */
  const char *model_description; /* the suite's, if it has a model: it may say what is left out */
  results kept;                  /* the rows that the tables need */
  arena pool;
} run_summary;

void run_summary_add(run_summary *summary, const console *screen, const row *record);
void run_summary_print(run_summary *summary, const char *csv_path);
void run_summary_free(run_summary *summary);

#endif
