/* Cuts CSV text into records and cells, in place. */
#ifndef RESULTS_CSV_SPLIT_H
#define RESULTS_CSV_SPLIT_H

#include <stdbool.h>
#include <stddef.h>

typedef enum {
  RECORD_WHOLE,
  RECORD_UNENDED,    /* the text ends before the line does */
  RECORD_OPEN_QUOTE, /* the text ends inside quotes */
  RECORD_STRAY_QUOTE /* more text follows a closing quote */
} record_end;

typedef struct {
  char *next; /* the rest of the text, which ends with a zero byte */
  size_t line;
  char delimiter;
  bool is_padded;  /* spaces around cells are dropped */
  bool folds_crlf; /* CRLF inside quotes stands for LF */
  char **cells;    /* of the last record; the caller frees the array */
  size_t count, capacity;
} csv_splitter;

/* Takes the next record. Its cells are unquoted strings inside the text. */
record_end csv_split(csv_splitter *source);

/* Looks ahead without changing the text. Returns the line of the record that follows `count`
   others, or 0 if the text ends first. Blank records do not count. */
size_t csv_line_of_record(const csv_splitter *source, size_t count);

/* The length of the line end at `at`: 2 for CRLF, 1 for LF or CR, else 0. */
size_t csv_line_end(const char *at);

/* Cuts spaces, tabs and no-break spaces off both ends. */
char *csv_trim(char *cell);

#endif
