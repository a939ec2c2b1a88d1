/* Reads figures from rows. */
#include "analysis/figures.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

static interval row_interval(const row *record, column middle, column low, column high) {
  interval found = {row_number(record, middle), row_number(record, low), row_number(record, high)};
  if (!(found.middle > 0) || !row_has_figures(record))
    return (interval){NAN, NAN, NAN};
  /* Intervals are compared in logarithms, so the lower end must stay above zero. */
  found.low = fmax(fmin(found.low, found.middle), found.middle * 1e-6);
  found.high = fmax(found.high, found.middle);
  return found;
}

interval row_value(const row *record) {
  return row_interval(record, COLUMN_VALUE, COLUMN_VALUE_LOW, COLUMN_VALUE_HIGH);
}

interval row_total(const row *record) {
  return row_interval(record, COLUMN_TOTAL_MS, COLUMN_TOTAL_LOW_MS, COLUMN_TOTAL_HIGH_MS);
}

interval inverse_of(interval estimate, double scale) {
  return (interval){scale / estimate.middle, scale / estimate.high, scale / estimate.low};
}

bool row_is_paced(const row *record) {
  return row_number(record, COLUMN_RATE) > 0;
}

bool row_is_frames(const row *record) {
  return row_is_paced(record) || row_number(record, COLUMN_IN_FLIGHT) > 1;
}

double row_throughput(const row *record) {
  double recorded = row_number(record, COLUMN_FRAMES_PER_S);
  return recorded > 0 ? recorded
                      : 1000 * row_number(record, COLUMN_IN_FLIGHT) / row_total(record).middle;
}

bool row_is_weighted(const row *record) {
  return row_number(record, COLUMN_WEIGHT) > 0;
}

row_list rows_where(row_list rows, bool (*passes)(const row *record), arena *pool) {
  row_list kept = {arena_allocate(pool, rows.count, sizeof *kept.items), 0};
  for (size_t at = 0; at < rows.count; at++)
    if (passes(rows.items[at]))
      kept.items[kept.count++] = rows.items[at];
  return kept;
}

row_list most_trusted_rows(row_list rows, arena *pool) {
  row_list verified = rows_where(rows, row_is_ok, pool);
  return verified.count ? verified : rows;
}

bool row_measures_time(const row *record) {
  return cell_is(record, COLUMN_UNIT, "us") || cell_is(record, COLUMN_UNIT, "ns");
}

bool row_counts_operations(const row *record) {
  return cell_is(record, COLUMN_UNIT, "GFLOP/s") || cell_is(record, COLUMN_UNIT, "GOP/s");
}

bool row_beats(const row *candidate, const row *best) {
  if (!row_has_figures(candidate))
    return false;
  if (!best || !row_has_figures(best))
    return true;
  if (row_is_ok(candidate) != row_is_ok(best))
    return row_is_ok(candidate);
  double value = row_value(candidate).middle, record = row_value(best).middle;
  return isnan(record) || (row_measures_time(candidate) ? value < record : value > record);
}

const char *unverified_mark(const row *record) {
  return row_is_unverified(record) ? " (unverified)" : "";
}

const row *fastest_row(row_list rows) {
  const row *best = rows.items[0];
  for (size_t at = 1; at < rows.count; at++)
    if (row_beats(rows.items[at], best))
      best = rows.items[at];
  return best;
}

double row_elements(const row *record) {
  double product = 1;
  char *end = NULL;
  for (const char *at = row_text(record, COLUMN_SIZE);; at = end + 1) {
    product *= (double)strtoull(at, &end, 10);
    if (*end != 'x')
      return !*end && product > 0 && isfinite(product) ? product : NAN;
  }
}

const char *find_param(const row *record, const char *name) {
  size_t length = strlen(name);
  for (const char *at = row_text(record, COLUMN_PARAMS); *at; at += strspn(at, " ")) {
    if (strncasecmp(at, name, length) == 0 && at[length] == '=')
      return at + length + 1;
    at += strcspn(at, " ");
  }
  return NULL;
}

bool param_is(const row *record, const char *name, const char *value) {
  const char *actual = find_param(record, name);
  size_t length = strlen(value);
  return actual && strcspn(actual, " ") == length && strncasecmp(actual, value, length) == 0;
}

/* Adds decimals until the digits, read as a whole number, reach `least`. This avoids printf, which
 * would take most of the time of a large table. */
static figure format_with(double number, double least) {
  figure result = {""};
  double size = fabs(number);
  if (!(size < 1e9) || (size > 0 && size < 1e-5)) {
    if (isfinite(number))
      snprintf(result.string, sizeof result.string, "%.*g", (int)log10(least) + 1, number);
    return result;
  }
  int decimals = 0;
  for (; size > 0 && size < least - 0.05; decimals++)
    size *= 10;
  char backwards[24], *to = result.string;
  int count = 0;
  for (long digits = lround(size); digits > 0 || count <= decimals; digits /= 10)
    backwards[count++] = (char)('0' + digits % 10);
  if (number < 0)
    *to++ = '-';
  while (count > 0) {
    if (count == decimals)
      *to++ = '.';
    *to++ = backwards[--count];
  }
  return result;
}

figure figure_of(double number) {
  return format_with(number, 1e2);
}

figure readable_figure_of(double number) {
  if (!(number >= 1e4 && number < 1e15))
    return figure_of(number);
  double last_place = pow(10, floor(log10(number)) - 2);
  char digits[24];
  int count = snprintf(digits, sizeof digits, "%.0f", round(number / last_place) * last_place);
  figure result = {""};
  for (int at = 0, length = 0; at < count; at++) {
    if (at && (count - at) % 3 == 0)
      result.string[length++] = ',';
    result.string[length++] = digits[at];
  }
  return result;
}

figure exact_figure_of(double number) {
  figure result = format_with(number, 1e5);
  char *end = result.string + strlen(result.string);
  if (strchr(result.string, '.') && !strchr(result.string, 'e')) {
    while (end[-1] == '0')
      end--;
    end[end[-1] == '.' ? -1 : 0] = '\0';
  }
  return result;
}
