/* Reads numbers in whichever locale a spreadsheet wrote them.

   1,234 can mean two different numbers, so the decimal mark is inferred from the file's other
   cells: 0,5 can only have a decimal comma, and 1,234.5 only a decimal point. */
#include "results/csv_split.h"
#include "results/csv_table.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

typedef struct {
  size_t line; /* 0 if there is no such cell */
  const char *name, *cell;
} example_cell;

typedef struct {
  example_cell point, comma; /* the first cells that prove each decimal mark */
  example_cell ambiguous_point,
      ambiguous_comma;            /* the first cells that are valid with either mark */
  size_t *unusual, unusual_count; /* the positions of the cells that may need rewriting */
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
static bool is_number(const char *at, char mark) {
  at += *at == '-' || *at == '+';
  size_t count = digits(at);
  bool may_group = count >= 1 && count <= 3 && *at != '0';
  at += count;
  bool is_grouped = false;
  for (size_t gap = 0; may_group && (gap = grouping_length(at, mark)) && digits(at + gap) == 3;) {
    at += gap + 3;
    is_grouped = true;
  }
  if (*at == mark) {
    size_t fraction = digits(++at);
    count += fraction;
    at += fraction;
  }
  if (count && !is_grouped && (*at == 'e' || *at == 'E')) {
    at += at[1] == '-' || at[1] == '+' ? 2 : 1;
    count = digits(at);
    at += count;
  }
  return count && !*at;
}

/* Whether the cell needs no rewriting, and adds no evidence about the decimal mark. This is the
 * fast path for nearly every cell that the runner wrote. */
static bool is_plain(const evidence *found, const char *cell) {
  size_t whole = digits(cell);
  const char *end = cell + whole;
  if (*end == '.' && found->point.line) {
    end += 1 + digits(end + 1);
    if (end[-1] == '0' || end[-1] == '.')
      return false;
  }
  return whole > 0 && whole < 100 && !*end;
}

/* The cell's decimal mark, given the file's. A number with an exponent can have its own, since a
 * spreadsheet may treat it as text and leave its point alone. */
static char own_mark(const char *cell, char mark) {
  return !strpbrk(cell, "eE") ? mark : strchr(cell, ',') ? ',' : '.';
}

/* Records which decimal mark the cell shows. Returns whether it is a number with either. */
static bool add_evidence(evidence *found, example_cell cell) {
  bool as_point = is_number(cell.cell, '.'), as_comma = is_number(cell.cell, ',');
  example_cell *kind = as_point ? &found->point : &found->comma;
  if (as_point && as_comma)
    kind = strchr(cell.cell, '.') ? &found->ambiguous_point : &found->ambiguous_comma;
  if (!kind->line && strpbrk(cell.cell, ".,") && !own_mark(cell.cell, 0))
    *kind = cell;
  return as_point || as_comma;
}

static bool choose_mark(const csv_table *table, const evidence *found, char *mark, failure *error) {
  const example_cell *point = &found->point, *comma = &found->comma;
  *mark = comma->line ? ',' : '.';
  if (point->line && comma->line)
    return csv_table_fail(
        table, comma->line, error,
        "%s '%.40s' has a decimal comma, but %s '%.40s' on line %zu has a decimal "
        "point; use one of them throughout",
        comma->name, comma->cell, point->name, point->cell, point->line);
  /* In a comma-separated file a point is taken as decimal, since the runner writes it so. */
  const example_cell *ambiguous = found->ambiguous_comma.line || table->delimiter == ','
                                      ? &found->ambiguous_comma
                                      : &found->ambiguous_point;
  if (point->line || comma->line || !ambiguous->line)
    return true;
  return csv_table_fail(
      table, ambiguous->line, error,
      "%s '%.40s' is ambiguous: its mark could set off decimals or thousands. Save "
      "the file with commas between cells and decimal points",
      ambiguous->name, ambiguous->cell);
}

/* Rewrites the number with a decimal point, no thousands separators and no trailing zeros. */
static void rewrite(char *cell, char mark) {
  char *to = cell;
  for (const char *from = cell; *from; from++)
    if (*from == mark || strchr("0123456789eE+-", *from))
      *to++ = *from == mark ? '.' : *from == 'E' ? 'e' : *from;
  *to = '\0';
  char *point = strchr(cell, '.');
  if (!point || strchr(cell, 'e'))
    return;
  while (to > point + 1 && to[-1] == '0')
    to--;
  if (to > point + 1 || (point > cell && digits(point - 1)))
    *(to == point + 1 ? point : to) = '\0';
}

static bool collect_evidence(csv_table *table, evidence *found, failure *error) {
  for (size_t at = 0; at < table->count; at++) {
    for (size_t which = 0; which < table->width; which++) {
      char **cell = &table->cells[at * table->width + which];
      if (table->wanted[which].kind == CELL_TEXT || !*cell || is_plain(found, *cell))
        continue;
      *cell = csv_trim(*cell);
      example_cell each = {table->lines[at], table->wanted[which].name, *cell};
      if (!**cell)
        *cell = NULL;
      else if (add_evidence(found, each))
        *APPEND(found->unusual, found->unusual_count) = at * table->width + which;
      else
        return csv_table_fail(table, each.line, error, "%s '%.40s' is not a number", each.name,
                              *cell);
    }
  }
  return true;
}

bool csv_table_normalize_numbers(csv_table *table, failure *error) {
  evidence found = {0};
  char mark = '.';
  bool is_good = collect_evidence(table, &found, error) && choose_mark(table, &found, &mark, error);
  for (size_t at = 0; is_good && at < found.unusual_count; at++) {
    size_t place = found.unusual[at];
    char *cell = table->cells[place];
    rewrite(cell, own_mark(cell, mark));
    is_good =
        isfinite(cell_number(cell)) ||
        csv_table_fail(table, table->lines[place / table->width], error, "%s '%.40s' is too large",
                       table->wanted[place % table->width].name, cell);
  }
  free(found.unusual);
  return is_good;
}
