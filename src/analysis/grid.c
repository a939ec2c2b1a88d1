/* Formats Markdown tables itself, and passes terminal tables to base/table for alignment. */
#include "analysis/grid.h"

#include "analysis/markup.h"

#include <string.h>

static void add_markdown_rule(grid *out) {
  for (const char *at = out->aligned.alignment; *at; at++)
    text_add(&out->line, *at == 'r' ? "|--:" : "|---");
  text_add(&out->line, "|\n");
}

void grid_add(grid *out, colour shade, const char *string) {
  if (!out->style.is_markdown) {
    table_add(&out->aligned, out->style.is_terminal ? shade : COLOUR_NONE, "%s", string);
    return;
  }
  size_t across = strlen(out->aligned.alignment);
  const char *stress = shade == COLOUR_RED && string[0] ? "**" : "";
  text_add(&out->line, "| ");
  text_add(&out->line, stress);
  markdown_add_text(&out->line, string);
  text_add(&out->line, stress);
  text_add(&out->line, ++out->cells % across ? " " : " |\n");
  if (out->cells == across)
    add_markdown_rule(out);
}

void grid_add_titles(grid *out, const char *const *titles) {
  for (; *titles; titles++)
    grid_add(out, COLOUR_BOLD, *titles);
}

void grid_print(grid *out) {
  fputs(text_string(&out->line), out->style.stream);
  table_print(&out->aligned, out->style.stream, "  ");
  fputc('\n', out->style.stream);
  text_free(&out->line);
}

void print_paragraph(text_style style, colour shade, const char *sentence) {
  text safe = {0}, line = {0};
  (style.is_markdown ? markdown_add_text : text_add_printable)(&safe, sentence);
  if (style.is_markdown)
    text_format(&line, "%s%s", shade == COLOUR_BOLD ? "### " : "", text_string(&safe));
  else
    text_add_coloured(&line, style.stream, shade, text_string(&safe));
  fprintf(style.stream, "%s\n\n", text_string(&line));
  text_free(&safe);
  text_free(&line);
}

static void print_line(text_style style, const char *before, const char *string,
                       const char *after) {
  text safe = {0};
  (style.is_markdown ? markdown_add_text : text_add_printable)(&safe, string);
  fprintf(style.stream, "%s%s%s\n", before, text_string(&safe), after);
  text_free(&safe);
}

void print_table_title(text_style style, const char *title) {
  print_line(style, style.is_markdown ? "### " : "", title, style.is_markdown ? "\n" : ":");
}

void print_list(text_style style, const char *title, const char *first, const char *const *others) {
  const char *bullet = style.is_markdown ? "- " : "  ";
  print_table_title(style, title);
  print_line(style, bullet, first, "");
  for (; *others; others++)
    print_line(style, bullet, *others, "");
  fputc('\n', style.stream);
}
