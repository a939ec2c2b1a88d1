/* Reads numbers in whichever locale a spreadsheet wrote them.

   1,234 is two different numbers, so a cell alone cannot settle it. The file's other cells do: 0,5
   can only have a decimal comma, and 1,234.5 only a decimal point. */
#include "results/csv_split.h"
#include "results/sheet.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

typedef struct {
  size_t line; /* 0 if there is no such cell */
  const char *name, *cell;
} witness;

typedef struct {
  witness point, comma, open_point, open_comma; /* an open cell is a number either way */
  bool needs_rewriting;
} evidence;

static size_t digits(const char *at) {
  size_t count = 0;
  while (at[count] >= '0' && at[count] <= '9')
    count++;
  return count;
}

/* The length of a separator of thousands at `at`, or 0. */
static size_t grouping_length(const char *at, char mark) {
  static const char *const others[] = {" ", "'", "\xc2\xa0", "\xe2\x80\xaf", "\xe2\x80\x99"};
  if (!*at || *at == '.' || *at == ',')
    return *at && *at != mark;
  for (size_t each = 0; each < CLS_LENGTH(others); each++)
    if (strncmp(at, others[each], strlen(others[each])) == 0)
      return strlen(others[each]);
  return 0;
}

/* Whether the cell is a decimal number, given its decimal mark. */
static bool is_number(const char *at, char mark, bool *is_grouped) {
  at += *at == '-' || *at == '+';
  size_t count = digits(at);
  bool may_group = count >= 1 && count <= 3 && *at != '0';
  at += count;
  *is_grouped = false;
  for (size_t gap = 0; may_group && (gap = grouping_length(at, mark)) && digits(at + gap) == 3;) {
    at += gap + 3;
    *is_grouped = true;
  }
  if (*at == mark) {
    size_t fraction = digits(++at);
    count += fraction;
    at += fraction;
  }
  if (count && !*is_grouped && (*at == 'e' || *at == 'E')) {
    at += at[1] == '-' || at[1] == '+' ? 2 : 1;
    count = digits(at);
    at += count;
  }
  return count && !*at;
}

static bool weigh(evidence *found, witness cell) {
  bool point_groups = false, comma_groups = false;
  bool as_point = is_number(cell.cell, '.', &point_groups);
  bool as_comma = is_number(cell.cell, ',', &comma_groups);
  witness *kind = as_point ? &found->point : &found->comma;
  found->needs_rewriting |= !as_point || point_groups;
  if (as_point && as_comma) {
    if (!strpbrk(cell.cell, ".,"))
      return true;
    kind = strchr(cell.cell, '.') ? &found->open_point : &found->open_comma;
  }
  if (!kind->line)
    *kind = cell;
  return as_point || as_comma;
}

static bool choose_mark(const sheet *table, const evidence *found, char *mark, failure *error) {
  const witness *point = &found->point, *comma = &found->comma;
  *mark = comma->line ? ',' : '.';
  if (point->line && comma->line)
    return sheet_fail(table, comma->line, error,
                      "%s '%.40s' has a decimal comma, but %s '%.40s' on line %zu has a decimal "
                      "point; use one of them throughout",
                      comma->name, comma->cell, point->name, point->cell, point->line);
  /* Between commas, a point is what the runner itself writes. */
  const witness *open =
      found->open_comma.line || table->delimiter == ',' ? &found->open_comma : &found->open_point;
  if (point->line || comma->line || !open->line)
    return true;
  return sheet_fail(table, open->line, error,
                    "%s '%.40s' is ambiguous: its mark could set off decimals or thousands. Save "
                    "the file with commas between cells and decimal points",
                    open->name, open->cell);
}

static void rewrite(char *cell, char mark) {
  char *to = cell;
  for (const char *from = cell; *from; from++)
    if (*from == mark || strchr("0123456789eE+-", *from))
      *to++ = *from == mark ? '.' : *from;
  *to = '\0';
}

/* Only a long number or one with an exponent can overflow, and strtod is slow. */
static bool is_finite(const char *cell) {
  return (strlen(cell) < 300 && !strpbrk(cell, "eE")) || isfinite(strtod(cell, NULL));
}

static bool gather(sheet *table, evidence *found, failure *error) {
  for (size_t at = 0; at < table->count; at++) {
    for (size_t which = 0; which < table->width; which++) {
      char **cell = &table->cells[at * table->width + which];
      if (table->wanted[which].kind == CELL_TEXT || !*cell)
        continue;
      *cell = csv_trim(*cell);
      witness each = {table->lines[at], table->wanted[which].name, *cell};
      if (!**cell)
        *cell = NULL;
      else if (!weigh(found, each))
        return sheet_fail(table, each.line, error, "%s '%.40s' is not a number", each.name, *cell);
    }
  }
  return true;
}

bool sheet_settle_numbers(sheet *table, failure *error) {
  evidence found = {0};
  char mark = '.';
  if (!gather(table, &found, error) || !choose_mark(table, &found, &mark, error))
    return false;
  for (size_t at = 0; at < table->count; at++) {
    for (size_t which = 0; which < table->width; which++) {
      char *cell = table->cells[at * table->width + which];
      if (table->wanted[which].kind == CELL_TEXT || !cell)
        continue;
      if (found.needs_rewriting)
        rewrite(cell, mark);
      if (!is_finite(cell))
        return sheet_fail(table, table->lines[at], error, "%s '%.40s' is too large",
                          table->wanted[which].name, cell);
    }
  }
  return true;
}
