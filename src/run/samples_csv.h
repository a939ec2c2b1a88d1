/* The file of --samples: one line for each timed iteration. */
#ifndef RUN_SAMPLES_CSV_H
#define RUN_SAMPLES_CSV_H

#include "process/outcome.h"

void samples_add_header(text *target);

/* Adds the samples of an earlier file, in today's columns. Those of row r get new_numbers[r - 1],
   and are left out if that is 0, or if r is past `count`, which sets `has_later_rows`. */
bool samples_add_renumbered(text *target, const char *path, const size_t *new_numbers, size_t count,
                            bool *has_later_rows, failure *error);

/* `origin` is when the run began, on the host's clock. Rows and rounds count from 1. */
void samples_add_round(text *target, const row *record, size_t row_number, size_t round,
                       const outcome *result, double origin);

#endif
