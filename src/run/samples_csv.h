/* The file of --samples: one line for each timed iteration. */
#ifndef RUN_SAMPLES_CSV_H
#define RUN_SAMPLES_CSV_H

#include "process/outcome.h"

void samples_add_header(text *target);

/* `origin` is when the run began, on the host's clock. Rows and rounds count from 1. */
void samples_add_round(text *target, const row *record, size_t row_number, size_t round,
                       const outcome *result, double origin);

#endif
