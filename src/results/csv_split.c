/* Undoes RFC 4180 quoting, for any delimiter and line end. */
#include "results/csv_split.h"

#include "base/heap.h"

#include <string.h>

size_t csv_line_end(const char *at) {
  return at[0] == '\r' && at[1] == '\n' ? 2 : at[0] == '\r' || at[0] == '\n';
}

static size_t blank_length(const char *at) {
  return at[0] == '\xc2' && at[1] == '\xa0' ? 2 : at[0] == ' ' || at[0] == '\t';
}

char *csv_trim(char *cell) {
  while (blank_length(cell))
    cell += blank_length(cell);
  char *end = cell + strlen(cell);
  while (end > cell && (blank_length(end - 1) || (end - 1 > cell && blank_length(end - 2) == 2)))
    end -= blank_length(end - 1) ? 1 : 2;
  *end = '\0';
  return cell;
}

static bool ends_cell(const csv_splitter *source, char letter) {
  return letter == source->delimiter || letter == '\n' || letter == '\r' || letter == '\0';
}

/* Moves the text between the quotes to where the opening one was. False if they never close. */
static bool unquote(csv_splitter *source) {
  char *to = source->next, *from = to + 1;
  for (; *from && (from[0] != '"' || from[1] == '"'); from++) {
    size_t line_end = csv_line_end(from);
    source->line += line_end == 1;
    if (*from == '"' || (line_end == 2 && source->folds_crlf)) {
      source->line += line_end == 2;
      from++;
    }
    *to++ = *from;
  }
  bool is_closed = *from == '"';
  *to = '\0';
  source->next = from + is_closed;
  return is_closed;
}

static void add_cell(csv_splitter *source, char *cell) {
  if (source->count == source->capacity) {
    source->capacity = 2 * source->capacity + 64;
    source->cells = heap_resize(source->cells, source->capacity, sizeof *source->cells);
  }
  source->cells[source->count++] = cell;
}

record_end csv_split(csv_splitter *source) {
  for (source->count = 0;;) {
    if (source->is_padded)
      source->next += strspn(source->next, " ");
    char *cell = source->next;
    bool is_quoted = *cell == '"';
    if (is_quoted) {
      if (!unquote(source))
        return RECORD_OPEN_QUOTE;
      source->next += strspn(source->next, " ");
      if (!ends_cell(source, *source->next))
        return RECORD_STRAY_QUOTE;
    }
    char *end = source->next;
    while (!ends_cell(source, *end))
      end++;
    size_t line_end = csv_line_end(end);
    bool goes_on = *end == source->delimiter;
    source->next = end + line_end + goes_on;
    *end = '\0';
    add_cell(source, source->is_padded && !is_quoted ? csv_trim(cell) : cell);
    if (!goes_on) {
      source->line += line_end > 0;
      return line_end ? RECORD_WHOLE : RECORD_UNENDED;
    }
  }
}

/* A quick test that spares nearly every file the exact count. */
static bool has_line_ends(const char *at, size_t count) {
  for (at = strpbrk(at, "\r\n"); at && count > 0; at = strpbrk(at + csv_line_end(at), "\r\n"))
    count--;
  return count == 0;
}

size_t csv_line_of_record(const csv_splitter *source, size_t count) {
  if (!has_line_ends(source->next, count))
    return 0;
  size_t line = source->line;
  bool is_quoted = false, is_counted = false, may_open_quote = true;
  for (const char *at = source->next; *at; at++) {
    bool is_quote = *at == '"' && (is_quoted || may_open_quote);
    bool ends_line = csv_line_end(at) == 1;
    if (!is_counted && !is_quote && !ends_cell(source, *at) && *at != ' ' && *at != '\t') {
      if (count-- == 0)
        return line;
      is_counted = true;
    }
    is_quoted = is_quoted != is_quote;
    may_open_quote =
        is_quote || ends_cell(source, *at) || (may_open_quote && source->is_padded && *at == ' ');
    is_counted = is_counted && (is_quoted || !ends_line);
    line += ends_line;
  }
  return 0;
}
