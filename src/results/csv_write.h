/* Results as CSV text. */
#ifndef RESULTS_CSV_WRITE_H
#define RESULTS_CSV_WRITE_H

#include "base/text.h"
#include "results/row.h"

/* Whether a text cell is written behind an apostrophe, so that no spreadsheet takes it for a
   formula. A cell that would look guarded is guarded too, so dropping the apostrophe of every cell
   that needs a guard gives the text back. */
bool csv_needs_guard(const char *cell);

/* Adds one text cell, guarded and quoted as needed. */
void csv_add_text(text *target, const char *cell);

/* Each adds a whole line. */
void csv_add_header(text *target);
void csv_add_row(text *target, const row *record);

#endif
