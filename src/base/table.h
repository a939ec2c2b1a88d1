/* Rows of text in aligned columns, for a terminal. */
#ifndef BASE_TABLE_H
#define BASE_TABLE_H

#include "base/heap.h"
#include "base/text.h"

#include <stdio.h>

typedef enum { COLOUR_NONE, COLOUR_BOLD, COLOUR_RED, COLOUR_GREEN, COLOUR_YELLOW } colour;

/* Whether the stream is a terminal that takes cursor movements. */
bool stream_is_terminal(FILE *stream);

/* Adds the string, in colour if the stream is a terminal and NO_COLOR is not set. */
void text_add_coloured(text *target, FILE *stream, colour shade, const char *string);

/* The columns that UTF-8 text takes up. */
size_t display_width(const char *string);

/* Set `alignment` and leave the rest zero. Cells fill rows from left to right. */
typedef struct {
  const char *alignment; /* 'l' or 'r' for each column */
  struct table_cell *cells;
  size_t count;
  arena pool;
} table;

/* Control characters are escaped, so users' text is safe here. */
void table_add(table *grid, colour shade, const char *format, ...) CLS_PRINTF(3, 4);

/* Adds a bold cell for each title; the list ends with NULL. */
void table_add_titles(table *grid, const char *const *titles);

/* Prints the rows behind `indent`, leaving out columns with no text at all, and frees them. */
void table_print(table *grid, FILE *stream, const char *indent);

#endif
