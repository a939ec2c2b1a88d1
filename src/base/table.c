/* Aligns and colours text. */
#include "base/table.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

struct table_cell {
  const char *string;
  colour shade;
};

bool stream_is_terminal(FILE *stream) {
  const char *terminal = getenv("TERM");
  return isatty(fileno(stream)) && !(terminal && strcmp(terminal, "dumb") == 0);
}

void text_add_coloured(text *target, FILE *stream, colour shade, const char *string) {
  static const char *const codes[] = {"", "1", "31", "32", "33"};
  const char *no_color = shade ? getenv("NO_COLOR") : NULL;
  if (shade && !(no_color && no_color[0]) && stream_is_terminal(stream))
    text_format(target, "\033[%sm%s\033[0m", codes[shade], string);
  else
    text_add(target, string);
}

size_t display_width(const char *string) {
  size_t width = 0;
  for (const unsigned char *at = (const unsigned char *)string; *at; at++) {
    /* Judged by the lead byte: U+3000 to U+DFFF holds the East Asian scripts, which are wide. */
    bool is_wide = (*at >= 0xe3 && *at <= 0xed) || *at >= 0xf0;
    width += is_wide ? 2 : (*at & 0xc0) != 0x80;
  }
  return width;
}

void table_add(table *grid, colour shade, const char *format, ...) {
  text raw = {0}, printable = {0};
  va_list arguments;
  va_start(arguments, format);
  text_format_list(&raw, format, arguments);
  va_end(arguments);
  text_add_printable(&printable, text_string(&raw));
  *APPEND(grid->cells, grid->count) =
      (struct table_cell){arena_copy(&grid->pool, text_string(&printable)), shade};
  text_free(&raw);
  text_free(&printable);
}

void table_add_titles(table *grid, const char *const *titles) {
  for (; *titles; titles++)
    table_add(grid, COLOUR_BOLD, "%s", *titles);
}

void table_print(table *grid, FILE *stream, const char *indent) {
  size_t across = strlen(grid->alignment);
  size_t *widths = arena_allocate(&grid->pool, across, sizeof *widths);
  for (size_t at = 0; at < grid->count; at++) {
    size_t width = display_width(grid->cells[at].string);
    if (width > widths[at % across])
      widths[at % across] = width;
  }
  text line = {0};
  int pending = 0; /* spaces are added only before text, so that no line ends with them */
  for (size_t at = 0; at < grid->count; at++) {
    const struct table_cell *cell = &grid->cells[at];
    size_t place = at % across;
    int padding = (int)(widths[place] - display_width(cell->string));
    bool is_right = grid->alignment[place] == 'r';
    pending += is_right ? padding : 0;
    if (cell->string[0]) {
      for (; pending > 0; pending -= 8)
        text_add_bytes(&line, "        ", pending < 8 ? (size_t)pending : 8);
      text_add_coloured(&line, stream, cell->shade, cell->string);
      pending = 0;
    }
    pending += (is_right ? 0 : padding) + (widths[place] ? 2 : 0);
    if (place + 1 == across || at + 1 == grid->count) {
      fprintf(stream, "%s%s\n", indent, text_string(&line));
      text_clear(&line);
      pending = 0;
    }
  }
  text_free(&line);
  free(grid->cells);
  arena_free(&grid->pool);
  *grid = (table){.alignment = grid->alignment};
}
