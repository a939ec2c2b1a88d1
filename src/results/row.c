/* Reads and sets the cells of a result. */
#include "results/row.h"

#include "base/names.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define COLUMN_FACTS(constant, name, kind, flags, help) {name, CELL_##kind, flags, help},
const column_facts columns[COLUMN_COUNT] = {EACH_COLUMN(COLUMN_FACTS)};

_Static_assert(SET_COLUMN_COUNT < 64, "list a column that no set needs after build_ms");

column_set columns_with(unsigned flags) {
  column_set found = 0;
#pragma GCC unroll 64
  for (unsigned each = 0; each < SET_COLUMN_COUNT; each++)
    found |= columns[each].flags & flags ? COLUMN_BIT(each) : 0;
  return found;
}

const char *const status_names[STATUS_COUNT + 1] = {"ok",    "unverified", "mismatch", "skipped",
                                                    "error", "timeout",    "crashed"};

/* Large files hold millions of numbers, and strtod is slow. Up to 15 digits and their power of ten
   are both exact in a double, so one division rounds just as strtod would. */
double cell_number(const char *cell) {
  if (!cell || !cell[0])
    return NAN;
  double digits = 0, scale = 1;
  const char *at = cell;
  for (; *at >= '0' && *at <= '9'; at++)
    digits = 10 * digits + (*at - '0');
  for (at += *at == '.'; *at >= '0' && *at <= '9'; at++) {
    digits = 10 * digits + (*at - '0');
    scale *= 10;
  }
  return !*at && at - cell <= 15 ? digits / scale : strtod(cell, NULL);
}

const char *row_shown_text(const row *record, column which) {
  const char *cell = row_text(record, which);
  return which == COLUMN_IN_FLIGHT && strcmp(cell, "1") == 0 ? "" : cell;
}

double row_number(const row *record, column which) {
  return cell_number(record->cells[which]);
}

row_status row_status_of(const row *record) {
  int found = names_find(status_names, row_text(record, COLUMN_STATUS));
  return found < 0 ? STATUS_COUNT : (row_status)found;
}

void row_set_number(row *record, column which, double number, arena *pool) {
  char string[32];
  snprintf(string, sizeof string, "%.*g", columns[which].kind == CELL_INTEGER ? 17 : 6, number);
  record->cells[which] = isfinite(number) ? arena_copy(pool, string) : NULL;
}
