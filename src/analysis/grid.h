/* Tables and paragraphs, for a terminal or as Markdown. Any text is safe in them. */
#ifndef ANALYSIS_GRID_H
#define ANALYSIS_GRID_H

#include "base/table.h"

typedef struct {
  FILE *stream;
  bool is_terminal, is_markdown;
} text_style;

/* Set `style` and `aligned.alignment`, and leave the rest zero. Cells fill rows from left to right.
 */
typedef struct {
  text_style style;
  table aligned;
  text line;
  size_t cells;
} grid;

void grid_add(grid *out, colour shade, const char *string);

/* The list ends with NULL. */
void grid_add_titles(grid *out, const char *const *titles);

/* Prints the table and an empty line, and frees it. */
void grid_print(grid *out);

/* Prints the heading of the table that follows. */
void print_table_title(text_style style, const char *title);

/* Prints a heading, and under it `first` and the other items, which end with NULL. */
void print_list(text_style style, const char *title, const char *first, const char *const *others);

/* Prints the text and an empty line. COLOUR_BOLD makes it a heading. */
void print_paragraph(text_style style, colour shade, const char *sentence);

#endif
