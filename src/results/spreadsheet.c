/* Compares cells with allowance for a spreadsheet's rounding, and checks a row against itself. */
#include "results/spreadsheet.h"

#include "base/arena_format.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

/* Takes a point or a comma for the decimal mark. NaN if the text is no number. */
static double number_in(const char *cell) {
  char copy[32], *end = NULL;
  size_t length = strlen(cell);
  if (!length || length >= sizeof copy || strspn(cell, "0123456789.,eE+-") < length)
    return NAN;
  memcpy(copy, cell, length + 1);
  char *comma = strchr(copy, ',');
  if (comma)
    *comma = '.';
  double number = strtod(copy, &end);
  return *end || !isfinite(number) ? NAN : number;
}

const char *text_as_number(const char *cell, arena *pool) {
  double number = number_in(cell);
  return isnan(number) ? NULL : arena_format(pool, "%.15g", number);
}

/* The value of a number's last digit: 0.01 for 2.35, and 1e-10 for 5.68e-08. */
static double last_place(const char *number) {
  const char *point = strchr(number, '.'), *exponent = strchr(number, 'e');
  double decimals = point ? (double)strspn(point + 1, "0123456789") : 0;
  return pow(10, (exponent ? strtod(exponent + 1, NULL) : 0) - decimals);
}

static bool is_runners_timestamp(const char *cell) {
  return strlen(cell) == strlen("2000-01-01T00:00:00Z") && cell[10] == 'T';
}

bool cells_match_after_spreadsheet(const row *left, const row *right, column which) {
  const char *a = row_text(left, which), *b = row_text(right, which);
  if ((columns[which].flags & IS_NAME ? strcasecmp(a, b) : strcmp(a, b)) == 0)
    return true;
  if (which == COLUMN_TIMESTAMP)
    return is_runners_timestamp(a) != is_runners_timestamp(b);
  if (columns[which].kind == CELL_TEXT)
    return number_in(a) == number_in(b);
  return fabs(cell_number(a) - cell_number(b)) <= 0.501 * fmax(last_place(a), last_place(b));
}

/* A misread decimal point multiplies a figure by 1000. Medians and rounding can put two figures
   slightly out of order, but never by this factor. */
static const double impossible_factor = 30;

/* A number that lost its point before three decimals is whole, and has at least three digits. */
static bool may_have_lost_point(double number) {
  return number >= 100 && number == floor(number);
}

/* Figures that the row's own statistics put in order. */
static const column ordered_pairs[][2] = {
    {COLUMN_VALUE_LOW, COLUMN_VALUE},       {COLUMN_VALUE, COLUMN_VALUE_HIGH},
    {COLUMN_TOTAL_LOW_MS, COLUMN_TOTAL_MS}, {COLUMN_TOTAL_MS, COLUMN_TOTAL_HIGH_MS},
    {COLUMN_MIN_MS, COLUMN_TOTAL_MS},       {COLUMN_TOTAL_MS, COLUMN_P95_MS}};

static bool far_exceeds(double number, double limit) {
  return limit > 0 && number > impossible_factor * limit;
}

bool find_contradiction(const row *record, column *too_large, column *limit) {
  for (size_t at = 0; at < CLS_LENGTH(ordered_pairs); at++) {
    *too_large = ordered_pairs[at][0];
    *limit = ordered_pairs[at][1];
    if (far_exceeds(row_number(record, *too_large), row_number(record, *limit)))
      return true;
  }
  /* No part of an iteration outlasts the whole. A driver's faulty clock can say otherwise, and such
     a file must still open, so here the number must also look as if it had lost its point. */
  bool is_time = strcmp(row_text(record, COLUMN_UNIT), "us") == 0;
  double total_ms = row_number(record, COLUMN_TOTAL_MS);
  *limit = COLUMN_TOTAL_MS;
  FOR_EACH_COLUMN (each, columns_with(IS_PHASE) | (is_time ? ONLY(VALUE) : 0)) {
    double number = row_number(record, each);
    *too_large = each;
    if (may_have_lost_point(number) &&
        far_exceeds(each == COLUMN_VALUE ? number / 1e3 : number, total_ms))
      return true;
  }
  return false;
}
