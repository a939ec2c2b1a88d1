/* Reads a row's figures, and formats numbers for people. */
#ifndef ANALYSIS_FIGURES_H
#define ANALYSIS_FIGURES_H

#include "base/statistics.h"
#include "results/row_list.h"

/* The row's value and total time, with their intervals. All is NaN unless the figure is positive.
 * An end that the row lacks equals the middle. */
interval row_value(const row *record);
interval row_total(const row *record);

/* The inverse of an estimate, times `scale`: a rate from a time, or a slow-down from a speed-up. */
interval inverse_of(interval estimate, double scale);

/* A row is of frames if it is paced by a `rate`, or has several in flight. Its total time is then a
   frame's latency. */
bool row_is_paced(const row *record);
bool row_is_frames(const row *record);

/* Iterations that end each second. */
double row_throughput(const row *record);

/* Whether the row is a part of a model. */
bool row_is_weighted(const row *record);

/* The rows that pass the test, in a new list. */
row_list rows_where(row_list rows, bool (*passes)(const row *record), arena *pool);

/* The verified rows, or all if none is. An unverified row may be fast because it is wrong. */
row_list most_trusted_rows(row_list rows, arena *pool);

/* Whether a lower value is the better one. */
bool row_measures_time(const row *record);
bool row_counts_operations(const row *record);

/* Whether `candidate` has figures, and a better value than `best`, which may be NULL. A verified
   row always beats an unverified one, which may be fast because it is wrong. */
bool row_beats(const row *candidate, const row *best);

/* The row that beats all others in a list that is not empty; the first if none has figures. */
const row *fastest_row(row_list rows);

/* What to put after a row's name or figure: " (unverified)", or nothing. */
const char *unverified_mark(const row *record);

/* The product of the size's dimensions; NaN if it has none. */
double row_elements(const row *record);

/* The value of one of the row's params, up to the next space; NULL if it has none of that name. */
const char *find_param(const row *record, const char *name);
bool param_is(const row *record, const char *name, const char *value);

/* A number as text, with three significant digits or more, and no exponent in the usual range. It
 * is empty for NaN and infinity. */
typedef struct {
  char string[32];
} figure;
figure figure_of(double number);
#define FIGURE(number) (figure_of(number).string)

/* The same for prose and pages, where a large number is rounded and grouped: 1,290,000. */
figure readable_figure_of(double number);
#define READABLE(number) (readable_figure_of(number).string)

/* As figure_of, with six significant digits, without trailing zeros. */
figure exact_figure_of(double number);

#endif
