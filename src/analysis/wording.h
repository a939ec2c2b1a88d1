/* Cases, counts, ratios, statuses and warnings in words, for the terminal and the report alike. */
#ifndef ANALYSIS_WORDING_H
#define ANALYSIS_WORDING_H

#include "base/statistics.h"
#include "results/row_list.h"

/* Like row_cells, but with the frames' bare numbers in words: "2 in flight", "30 a second". */
const char *case_name(const row *record, column_set which, const char *separator, arena *pool);

/* Short names for the lines of a table: the workload, its size and changed parameters, the columns
   `always`, and those of `among` in which the rows differ. */
const char **case_names(row_list rows, column_set always, column_set among, arena *pool);

/* "1 case", "2 cases". */
const char *counted(size_t count, const char *noun, arena *pool);

/* A share from 0 to 1, as "0.5%" or "42%". Only 0 is written "0%". It is empty for NaN. */
const char *percent_words(double share, arena *pool);

/* "1.20 to 1.35", or why there is no interval. */
const char *interval_words(interval estimate, arena *pool);

/* "within 3%", for the bound of a tie. */
const char *tie_words(double bound, arena *pool);

/* What a status means, in two or three words: "wrong output" for `mismatch`. */
const char *status_words(row_status status);

/* Whether the row has figures, and a warning about them. */
bool row_is_warned(const row *record);

/* "unverified", "warning" or nothing; and the same in brackets, to follow a name or a figure. */
const char *doubt_word(const row *record);
const char *doubt_mark(const row *record);

/* Explains one warning from the `warnings` column, which are separated by "; ". A warning that is
   not known here is its own explanation. */
const char *explain_warning(const char *warning);

/* A sentence on its accuracy if any of the rows has figures from the variant `half`; else NULL. */
const char *half_caveat(row_list rows, arena *pool);

#endif
