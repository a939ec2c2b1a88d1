/* Results as CSV text. */
#ifndef RESULTS_CSV_WRITE_H
#define RESULTS_CSV_WRITE_H

#include "base/text.h"
#include "results/row.h"

/* Whether a text cell is written behind an apostrophe, so that no spreadsheet takes it for a
   formula. Text that already looks like that, such as '=1, gets another apostrophe, so that the
   reader can always remove the first. */
bool csv_needs_guard(const char *cell);

/* Adds one text cell, guarded and quoted as needed. */
void csv_add_text(text *target, const char *cell);

/* Adds a number in a form that reads the same in every locale. Where a point groups thousands, a
   spreadsheet takes 24.948 for 24948, so exactly three decimals get a fourth: 24.9480. */
void csv_add_number(text *target, const char *number);

/* Adds a row's cell as text or as a number, according to its column. */
void csv_add_cell(text *target, const row *record, column which);

/* Each adds a whole line. */
void csv_add_header(text *target);
void csv_add_row(text *target, const row *record);

#endif
