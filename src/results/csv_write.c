/* Writes rows with RFC 4180 quoting. */
#include "results/csv_write.h"

#include <string.h>

bool csv_needs_guard(const char *cell) {
  char first = cell[strspn(cell, "' ")];
  return first && strchr("=+-@\t\r\n", first);
}

void csv_add_text(text *target, const char *cell) {
  /* Semicolons and tabs are quoted too, since spreadsheets in many locales split at them. */
  const char *quote = strpbrk(cell, ",\"\r\n;\t") ? "\"" : "";
  text_add(target, quote);
  if (csv_needs_guard(cell))
    text_add(target, "'");
  for (const char *mark = strchr(cell, '"'); mark; mark = strchr(cell, '"')) {
    text_add_bytes(target, cell, (size_t)(mark - cell));
    text_add(target, "\"\"");
    cell = mark + 1;
  }
  text_add(target, cell);
  text_add(target, quote);
}

void csv_add_number(text *target, const char *number) {
  const char *point = strchr(number, '.');
  text_add(target, number);
  if (point && strspn(point + 1, "0123456789") == 3 && !point[4])
    text_add(target, "0");
}

void csv_add_cell(text *target, const row *record, column which) {
  if (columns[which].kind == CELL_TEXT)
    csv_add_text(target, row_text(record, which));
  else
    csv_add_number(target, row_text(record, which));
}

void csv_add_header(text *target) {
  for (column each = 0; each < COLUMN_COUNT; each++)
    text_format(target, "%s%c", columns[each].name, each + 1 < COLUMN_COUNT ? ',' : '\n');
}

void csv_add_row(text *target, const row *record) {
  for (column each = 0; each < COLUMN_COUNT; each++) {
    csv_add_cell(target, record, each);
    text_add(target, each + 1 < COLUMN_COUNT ? "," : "\n");
  }
}
