/* Finds a CSV's header and delimiter, and picks the wanted cells from each row. */
#include "results/csv_table.h"

#include "base/files.h"
#include "results/csv_split.h"
#include "results/csv_write.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

/* The header is the first line that names LEAST_NAMES wanted columns. A title line above it is
 * unlikely to name so many. */
enum { LEAST_NAMES = 4, MOST_TITLE_LINES = 100, MOST_HEADER_BYTES = 1 << 20 };

/* Where the wanted columns are in the file's records. */
typedef struct {
  size_t places[COLUMN_COUNT];
  size_t found, least_cells, most_cells;
  const char *repeated;
  bool is_padded;
} layout;

#define ABSENT SIZE_MAX

bool csv_table_fail(const csv_table *table, size_t line, failure *error, const char *format, ...) {
  text message = {0};
  va_list arguments;
  va_start(arguments, format);
  text_format_list(&message, format, arguments);
  va_end(arguments);
  fail(error, "%s:%zu: %s", table->path, line, text_string(&message));
  text_free(&message);
  return false;
}

bool csv_load(const char *path, text *contents, failure *error) {
  if (file_read(path, (size_t)CSV_MOST_MIB << 20, contents))
    return true;
  if (errno == EFBIG)
    return fail(error, "%s is larger than the limit of %d MiB", path, CSV_MOST_MIB);
  return fail(error, "cannot read %s: %s", path, strerror(errno));
}

static size_t byte_order_mark(const char *at) {
  return strncmp(at, "\xef\xbb\xbf", 3) == 0 ? 3 : 0;
}

/* "Total ms" names total_ms. */
static bool is_name(const char *cell, const char *name) {
  for (cell += byte_order_mark(cell); *name; cell++, name++)
    if (strncasecmp(cell, name, 1) != 0 && !(*name == '_' && (*cell == ' ' || *cell == '-')))
      return false;
  return !*cell;
}

static layout read_layout(const csv_table *table, const csv_splitter *header) {
  layout shape = {.most_cells = header->count};
  for (size_t which = 0; which < table->width; which++)
    shape.places[which] = ABSENT;
  size_t padded = 0;
  for (size_t at = 0; at < header->count; at++) {
    size_t length = strlen(header->cells[at]), which = 0;
    const char *name = csv_trim(header->cells[at]);
    while (which < table->width && !is_name(name, table->wanted[which].name))
      which++;
    if (which == table->width)
      continue;
    if (shape.places[which] != ABSENT)
      shape.repeated = table->wanted[which].name;
    shape.places[which] = at;
    shape.found++;
    shape.least_cells = at + 1;
    padded += strlen(name) < length;
  }
  shape.is_padded = padded >= LEAST_NAMES;
  return shape;
}

/* Tries each delimiter on a copy of the line. Sets up `source` and `shape` if one fits. */
static bool is_header(const csv_table *table, csv_splitter *source, layout *shape) {
  size_t length = strcspn(source->next, "\r\n");
  text copy = {0};
  csv_splitter trial = {0};
  bool fits = false;
  for (const char *each = ",;\t|"; *each && !fits && length && length < MOST_HEADER_BYTES; each++) {
    for (int pads = 0; pads < 2 && !fits; pads++) { /* quoted names behind spaces need padding */
      text_clear(&copy);
      text_add_bytes(&copy, source->next, length);
      trial.next = copy.bytes;
      trial.delimiter = source->delimiter = *each;
      trial.is_padded = pads;
      csv_split(&trial);
      *shape = read_layout(table, &trial);
      source->is_padded = pads || shape->is_padded;
      fits = shape->found >= LEAST_NAMES;
    }
  }
  source->folds_crlf = csv_line_end(source->next + length) == 2;
  free(trial.cells);
  text_free(&copy);
  return fits;
}

/* Leaves `source` at the start of the header. */
static bool find_header(const csv_table *table, const text *contents, csv_splitter *source,
                        layout *shape) {
  if (!contents->length)
    return false;
  source->next = contents->bytes + byte_order_mark(contents->bytes);
  for (source->line = 1; *source->next && source->line <= MOST_TITLE_LINES; source->line++) {
    if (is_header(table, source, shape))
      return true;
    source->next += strcspn(source->next, "\r\n");
    source->next += csv_line_end(source->next);
  }
  return false;
}

bool csv_table_has_column(const csv_table *table, const text *contents, size_t which) {
  csv_splitter source = {0};
  layout shape;
  return find_header(table, contents, &source, &shape) && shape.places[which] != ABSENT;
}

static bool is_blank_from(const csv_splitter *record, size_t first) {
  for (size_t at = first; at < record->count; at++)
    if (record->cells[at][strspn(record->cells[at], " \t")])
      return false;
  return true;
}

/* Files joined with cat repeat their header. */
static bool repeats_header(const csv_table *table, const layout *shape,
                           const csv_splitter *record) {
  for (size_t which = 0; which < table->width; which++)
    if (table->has[which] &&
        !is_name(record->cells[shape->places[which]], table->wanted[which].name))
      return false;
  return true;
}

static void add_row(csv_table *table, const layout *shape, const csv_splitter *record,
                    size_t line) {
  table->cells = heap_grow(table->cells, table->count, table->width * sizeof *table->cells);
  char **cells = table->cells + table->count * table->width;
  *APPEND(table->lines, table->count) = line;
  for (size_t which = 0; which < table->width; which++) {
    char *cell = table->has[which] ? record->cells[shape->places[which]] : NULL;
    if (cell && cell[0])
      cells[which] = cell + (cell[0] == '\'' && csv_needs_guard(cell));
  }
}

static bool take_record(csv_table *table, const layout *shape, const csv_splitter *record,
                        size_t line, failure *error) {
  if (is_blank_from(record, 0))
    return true;
  if (record->count < shape->least_cells)
    return csv_table_fail(table, line, error, "the row is truncated: it has %zu of %zu cells",
                          record->count, shape->most_cells);
  if (!is_blank_from(record, shape->most_cells))
    return csv_table_fail(
        table, line, error,
        "the row has %zu cells and the header %zu; a cell that holds the delimiter "
        "needs quotes",
        record->count, shape->most_cells);
  if (!repeats_header(table, shape, record))
    add_row(table, shape, record, line);
  return true;
}

static bool take_header(csv_table *table, const csv_splitter *record, layout *shape,
                        failure *error) {
  *shape = read_layout(table, record);
  for (size_t which = 0; which < table->width; which++)
    table->has[which] = shape->places[which] != ABSENT;
  table->has_others = shape->found < shape->least_cells || !is_blank_from(record, shape->found);
  return !shape->repeated ||
         csv_table_fail(table, table->header_line, error,
                        "two columns are named '%s'; rename or remove one", shape->repeated);
}

/* Rows are counted before any is stored, so that refusing a file costs no more memory than its
   text. `source` is at the header, which counts as a record. */
static bool check_row_count(const csv_table *table, const csv_splitter *source, failure *error) {
  size_t line = csv_line_of_record(source, CSV_MOST_ROWS + 1);
  return !line ||
         csv_table_fail(table, line, error, "more rows than the limit of %d", CSV_MOST_ROWS);
}

static bool take_records(csv_table *table, const char *start, csv_splitter *source,
                         failure *error) {
  layout shape = {0};
  while (*source->next) {
    size_t line = source->line;
    record_end end = csv_split(source);
    if (end == RECORD_STRAY_QUOTE)
      return csv_table_fail(table, line, error,
                            "text follows a closing quote; a quote inside a cell is written twice");
    if (end != RECORD_WHOLE && table->drops_torn)
      break;
    if (end == RECORD_OPEN_QUOTE)
      return csv_table_fail(table, line, error, "the file is truncated: a quote is never closed");
    if (line == table->header_line ? !take_header(table, source, &shape, error)
                                   : !take_record(table, &shape, source, line, error))
      return false;
    table->whole_bytes = (size_t)(source->next - start);
  }
  return true;
}

/* A power cut can leave zero bytes in place of a file's last block. */
static bool is_text(const csv_table *table, const text *contents, failure *error) {
  const char *bytes = text_string(contents);
  size_t readable = strlen(bytes), length = contents->length, line = 1;
  while (table->drops_torn && length > readable && !bytes[length - 1])
    length--;
  if (length == readable)
    return true;
  for (size_t at = 0; at < readable; at++)
    line += bytes[at] == '\n';
  return csv_table_fail(
      table, line, error,
      "a zero byte: this is not UTF-8 text. From a spreadsheet, save as CSV UTF-8");
}

bool csv_table_split(csv_table *table, text *contents, failure *error) {
  csv_splitter source = {0};
  layout shape;
  if (!is_text(table, contents, error))
    return false;
  if (!contents->length)
    return csv_table_fail(table, 1, error, "the file is empty");
  if (!find_header(table, contents, &source, &shape))
    return csv_table_fail(table, 1, error,
                          "not a file of results: none of the first %d lines is a header with "
                          "columns such as benchmark, size and value",
                          MOST_TITLE_LINES);
  table->delimiter = source.delimiter;
  table->header_line = source.line;
  bool taken = check_row_count(table, &source, error) &&
               take_records(table, contents->bytes, &source, error);
  free(source.cells);
  return taken;
}

bool csv_table_require(const csv_table *table, size_t which, failure *error) {
  return table->has[which] ||
         csv_table_fail(table, table->header_line, error, "the header has no column '%s'",
                        table->wanted[which].name);
}

void csv_table_free(csv_table *table) {
  free(table->cells);
  free(table->lines);
  table->cells = NULL;
  table->lines = NULL;
  table->count = 0;
}
