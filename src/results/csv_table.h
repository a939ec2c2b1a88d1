/* Reads named columns from a CSV file that may have been through a spreadsheet. */
#ifndef RESULTS_CSV_TABLE_H
#define RESULTS_CSV_TABLE_H

#include "base/failure.h"
#include "base/text.h"
#include "results/row.h"

enum { CSV_MOST_MIB = 256, CSV_MOST_ROWS = 2000000 };

/* Set `path`, `wanted`, `width` and `drops_torn`, and leave the rest zero. */
typedef struct {
  const char *path;
  const column_facts *wanted;
  size_t width;    /* of `wanted`; at most COLUMN_COUNT */
  bool drops_torn; /* a last record with no line end is left out, and is no error */

  char delimiter;
  size_t header_line;
  bool has[COLUMN_COUNT]; /* for each wanted column */
  bool has_others;        /* columns that are not wanted */
  char **cells;           /* `width` for each row; NULL where empty */
  size_t *lines;          /* where each row starts */
  size_t count;
  size_t whole_bytes; /* up to the end of the last whole record */
} csv_table;

/* Reads the whole file, within the size limit. */
bool csv_load(const char *path, text *contents, failure *error);

/* Whether the text has a header, with this column among those wanted. */
bool csv_table_has_column(const csv_table *table, const text *contents, size_t which);

/* Finds the header and takes the rows below it. The cells point into `contents`. */
bool csv_table_split(csv_table *table, text *contents, failure *error);

/* Fails unless the header has the column. */
bool csv_table_require(const csv_table *table, size_t which, failure *error);

/* Leaves each number with a decimal point and no other separator, or fails on a cell that is no
   number or could be read in two ways. */
bool csv_table_normalize_numbers(csv_table *table, failure *error);

/* Fails with "FILE:LINE: message". */
bool csv_table_fail(const csv_table *table, size_t line, failure *error, const char *format, ...)
    CLS_PRINTF(4, 5);

void csv_table_free(csv_table *table);

#endif
