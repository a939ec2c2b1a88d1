/* Checks a file of results, and undoes what spreadsheets do to names. */
#include "results/csv_read.h"

#include "base/names.h"
#include "base/utf8.h"
#include "results/csv_split.h"
#include "results/csv_table.h"
#include "results/csv_write.h"
#include "results/spreadsheet.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

_Static_assert(sizeof(row) == COLUMN_COUNT * sizeof(char *), "a table's cells are used as rows");

static const char *const units[] = {"GFLOP/s",  "GOP/s", "GB/s", "images/s",
                                    "frames/s", "us",    "ns",   NULL};

static bool check_format(const csv_table *table, failure *error) {
  for (size_t at = 0; at < table->count && table->has[COLUMN_FORMAT]; at++) {
    const char *cell = table->cells[at * COLUMN_COUNT + COLUMN_FORMAT];
    if (table->has[COLUMN_STATUS] && !table->cells[at * COLUMN_COUNT + COLUMN_STATUS])
      continue; /* not a result, such as a line of totals; check_row has a better message for it */
    if (!cell)
      return csv_table_fail(table, table->lines[at], error,
                            "the row is truncated: format is empty");
    if (cell_number(cell) > RESULTS_FORMAT)
      return csv_table_fail(table, table->lines[at], error,
                            "format %.20s is newer than format %d, which this runner reads; use a "
                            "newer runner",
                            cell, RESULTS_FORMAT);
  }
  return true;
}

static bool check_columns(const csv_table *table, failure *error) {
  FOR_EACH_COLUMN (each, columns_with(IS_REQUIRED))
    if (!csv_table_require(table, each, error))
      return false;
  return true;
}

static char *trim_name(char *cell) {
  cell = cell ? csv_trim(cell) : NULL;
  return cell && cell[0] ? cell : NULL;
}

static char *normalize_word(char *cell) {
  for (char *at = cell; at && *at; at++)
    if (*at >= 'A' && *at <= 'Z')
      *at += 'a' - 'A';
  return trim_name(cell);
}

static void normalize_unit(char *cell) {
  int known = names_find(units, cell);
  if (known >= 0)
    memcpy(cell, units[known], strlen(cell) + 1);
}

/* A size with one dimension is a number to a spreadsheet: 1,048,576 or 1048576.00. Sizes are whole,
   so a separator before three digits groups thousands, and one before other zeros is decimal. */
static void normalize_size(char *cell) {
  size_t length = strlen(cell), tail = 0;
  if (strspn(cell, "0123456789., '\xc2\xa0\xe2\x80\xaf") < length)
    return;
  while (tail < length && isdigit((unsigned char)cell[length - 1 - tail]))
    tail++;
  if (tail < length && tail != 3) {
    if (strspn(cell + length - tail, "0") < tail)
      return;
    cell[length - tail] = '\0';
  }
  char *to = cell;
  for (const char *from = cell; *from; from++)
    if (isdigit((unsigned char)*from))
      *to++ = *from;
  *to = '\0';
}

static bool is_utf8(const char *string) {
  while (*string && utf8_length(string))
    string += utf8_length(string);
  return !*string;
}

static bool normalize_row(const csv_table *table, size_t at, failure *error) {
  char **cells = table->cells + at * COLUMN_COUNT;
  const column_set names = columns_with(IS_NAME) | ONLY(UNIT), words = columns_with(IS_WORD);
  FOR_EACH_COLUMN (each, names)
    cells[each] = trim_name(cells[each]);
  FOR_EACH_COLUMN (each, words)
    cells[each] = normalize_word(cells[each]);
  if (cells[COLUMN_UNIT])
    normalize_unit(cells[COLUMN_UNIT]);
  char *size = cells[COLUMN_SIZE];
  if (size && strstr(size, "e+"))
    return csv_table_fail(table, table->lines[at], error,
                          "size '%.40s' has been rounded; import the column as text", size);
  if (size)
    normalize_size(size);
  /* In another encoding a label would match nothing. Drivers' own strings are taken as they are. */
  if (cells[COLUMN_LABEL] && !is_utf8(cells[COLUMN_LABEL]))
    return csv_table_fail(table, table->lines[at], error,
                          "the label is not UTF-8 text. From a spreadsheet, save as CSV UTF-8");
  return true;
}

static bool check_row(const csv_table *table, size_t at, failure *error) {
  char **cells = table->cells + at * COLUMN_COUNT;
  const char *status = cells[COLUMN_STATUS] ? cells[COLUMN_STATUS] : "";
  if (!cells[COLUMN_BENCHMARK])
    return csv_table_fail(table, table->lines[at], error, "the row names no benchmark");
  if (!status[0])
    return csv_table_fail(table, table->lines[at], error, "the row has no status; is it a result?");
  if (names_find(status_names, status) >= 0)
    return true;
  text message = {0};
  names_add_unknown(&message, "status", status, status_names);
  csv_table_fail(table, table->lines[at], error, "%s", text_string(&message));
  text_free(&message);
  return false;
}

/* Format 1 has no in_flight column, and calls a row ok although nothing checked its output. */
static void upgrade_format_1(row *record) {
  if (!record->cells[COLUMN_IN_FLIGHT])
    record->cells[COLUMN_IN_FLIGHT] = "1";
  if (strcasecmp(row_text(record, COLUMN_CHECK), "none") == 0 && row_status_of(record) == STATUS_OK)
    record->cells[COLUMN_STATUS] = status_names[STATUS_UNVERIFIED];
}

static bool check_figures(const csv_table *table, const row *record, size_t line, failure *error) {
  column too_large = 0, limit = 0;
  return !find_contradiction(record, &too_large, &limit) ||
         csv_table_fail(table, line, error,
                        "the row contradicts itself: %s is %.40s, but %s is %.40s. A spreadsheet "
                        "may have taken a decimal point for a thousands separator; use the "
                        "original file, or import it with English number formats",
                        columns[too_large].name, row_text(record, too_large), columns[limit].name,
                        row_text(record, limit));
}

static bool take_rows(results *file, bool is_interrupted, failure *error) {
  csv_table table = {file->path, columns, COLUMN_COUNT, .drops_torn = is_interrupted};
  bool is_good = csv_table_split(&table, &file->contents, error) && check_format(&table, error) &&
                 check_columns(&table, error);
  /* When a run resumes its own file, names are left exactly as written, so that they match the
   * run's cases. */
  for (size_t at = 0; is_good && at < table.count; at++)
    is_good = ((is_interrupted && file->has_own_header) || normalize_row(&table, at, error)) &&
              check_row(&table, at, error);
  is_good = is_good && csv_table_normalize_numbers(&table, error);
  row *rows = (row *)table.cells;
  for (size_t at = 0; is_good && at < table.count; at++) {
    upgrade_format_1(&rows[at]);
    is_good = check_figures(&table, &rows[at], table.lines[at], error);
  }
  if (!is_good) {
    csv_table_free(&table);
    return false;
  }
  memcpy(file->has, table.has, sizeof file->has);
  file->rows = rows;
  file->lines = table.lines;
  file->count = table.count;
  file->has_added_columns = table.has_others;
  file->whole_bytes = table.whole_bytes;
  return true;
}

static bool parse(results *file, bool is_interrupted, failure *error) {
  text header = {0};
  csv_add_header(&header);
  const char *contents = text_string(&file->contents);
  size_t length = strnlen(contents, header.length);
  bool agrees = strncmp(contents, header.bytes, length) == 0;
  bool is_torn = agrees && length < header.length;
  for (size_t at = length; is_torn && at < file->contents.length; at++)
    agrees = is_torn = !contents[at];
  text_free(&header);
  file->has_own_header = agrees && (is_interrupted || !is_torn);
  if (is_torn && is_interrupted)
    return true;
  if (is_torn && length)
    return fail(error, "%s:1: the file is truncated within its header", file->path);
  return take_rows(file, is_interrupted, error);
}

bool results_parse(results *file, const char *path, text *contents, failure *error) {
  *file = (results){path, .contents = *contents};
  *contents = (text){0};
  return parse(file, false, error);
}

bool results_read(results *file, const char *path, failure *error) {
  *file = (results){.path = path};
  return csv_load(path, &file->contents, error) && parse(file, false, error);
}

bool results_read_interrupted(results *file, const char *path, failure *error) {
  *file = (results){.path = path};
  return csv_load(path, &file->contents, error) && parse(file, true, error);
}

void results_free(results *file) {
  free(file->rows);
  free(file->lines);
  text_free(&file->contents);
  arena_free(&file->pool);
  *file = (results){0};
}
