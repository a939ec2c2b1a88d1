/* Reads results from CSV text, as the runner wrote it or as a spreadsheet saved it. */
#ifndef RESULTS_CSV_READ_H
#define RESULTS_CSV_READ_H

#include "base/failure.h"
#include "base/text.h"
#include "results/row.h"

/* A file of results. Its cells are plain text, without quotes or the apostrophe that guards against
 * formulas, and every row has a valid status. */
typedef struct {
  const char *path;
  row *rows;
  size_t *lines; /* where each row starts in the file */
  size_t count;
  /* The file starts with exactly the header that csv_add_header writes, so rows can be appended. */
  bool has_own_header;
  bool has_added_columns; /* the file has columns that the runner does not know */
  bool has[COLUMN_COUNT]; /* whether the file has each column */
  size_t whole_bytes;     /* up to the end of the last whole record */
  text contents;          /* holds the cells */
  arena pool;             /* holds cells that were replaced after reading */
} results;

/* Each fills `file`, which needs results_free whether it succeeds or not. A file that is truncated,
   ambiguous or of a newer format fails with "FILE:LINE: why". */
bool results_read(results *file, const char *path, failure *error);

/* Takes over `contents`, and empties it. `path` is for messages. */
bool results_parse(results *file, const char *path, text *contents, failure *error);

/* Reads what an interrupted run left: a last record with no line end is not a row, and not part of
   whole_bytes. An empty file or a partly written header gives has_own_header, no rows and no whole
   bytes. */
bool results_read_interrupted(results *file, const char *path, failure *error);

void results_free(results *file);

#endif
