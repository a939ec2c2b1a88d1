/* Reads a row's figures, and formats numbers for people. */
#ifndef ANALYSIS_FIGURES_H
#define ANALYSIS_FIGURES_H

#include "base/statistics.h"
#include "results/row_list.h"

/* The row's value and total time, with their intervals. All is NaN unless the figure is positive.
 * An end that the row lacks equals the middle. */
interval row_value(const row *record);
interval row_total(const row *record);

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

/* The same with six significant digits, without trailing zeros. */
figure exact_figure_of(double number);

#endif
