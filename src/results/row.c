/* Reads and sets the cells of a result. */
#include "results/row.h"

#include "base/names.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#define COLUMN_FACTS(constant, name, kind, help) {name, CELL_##kind, help},
const column_facts columns[COLUMN_COUNT] = {EACH_COLUMN(COLUMN_FACTS)};

const char *const status_names[STATUS_COUNT + 1] = {"ok",    "mismatch", "skipped",
                                                    "error", "timeout",  "crashed"};

const char *row_text(const row *record, column which) {
  return record->cells[which] ? record->cells[which] : "";
}

double row_number(const row *record, column which) {
  const char *cell = row_text(record, which);
  return cell[0] ? strtod(cell, NULL) : NAN;
}

row_status row_status_of(const row *record) {
  int found = names_find(status_names, row_text(record, COLUMN_STATUS));
  return found < 0 ? STATUS_COUNT : (row_status)found;
}

void row_set_number(row *record, column which, double number, arena *pool) {
  char spelling[32];
  snprintf(spelling, sizeof spelling, "%.*g", columns[which].kind == CELL_INTEGER ? 17 : 6, number);
  record->cells[which] = isfinite(number) ? arena_copy(pool, spelling) : NULL;
}
