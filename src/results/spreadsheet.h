/* Recognises cells that a spreadsheet changed when it opened a file of results and saved it. */
#ifndef RESULTS_SPREADSHEET_H
#define RESULTS_SPREADSHEET_H

#include "results/row.h"

/* A spreadsheet takes text such as the label 1.10 for a number, and saves it as 1.1. Returns one
   standard form for all ways of writing that number, or NULL if the text is no number. */
const char *text_as_number(const char *cell, arena *pool);

/* Whether two rows' cells are equal, or one could be the other as a spreadsheet saves it: a number
   rounded or written in another way, or a timestamp in a local format. */
bool cells_match_after_spreadsheet(const row *left, const row *right, column which);

/* Looks for a figure that is far above another figure of the row that it cannot exceed, as when a
   spreadsheet read 24.948 as 24948. Returns whether there is one, and sets the two columns. */
bool find_contradiction(const row *record, column *too_large, column *limit);

#endif
