/* Prints a line for each probe, with its best figure at the largest size, since smaller sizes may
 * fit in a cache.
 */
#include "analysis/summary/peaks.h"

#include "analysis/descriptor.h"
#include "analysis/devices.h"
#include "analysis/figures.h"
#include "analysis/wording.h"
#include "base/modes.h"
#include "base/names.h"
#include "base/table.h"

#include <math.h>
#include <string.h>

static const char *const widths[] = {"1", "2", "4", "8", "16", NULL};

static void add_param(text *name, const row *record, const char *param) {
  const char *value = find_param(record, param);
  if (value && !param_is(record, param, "best"))
    text_format(name, " %.*s", (int)strcspn(value, " "), value);
}

static const char *line_name(const row *record, arena *pool) {
  text name = {0};
  if (row_is_transfer(record)) {
    text_format(&name, "%s%s", row_text(record, COLUMN_MEMORY),
                param_is(record, "blocking", "0") ? ", non-blocking" : "");
  } else {
    text_add(&name, row_text(record, COLUMN_BENCHMARK));
    if (row_counts_operations(record))
      text_format(&name, " %s", row_text(record, COLUMN_PRECISION));
    add_param(&name, record, "op");
    add_param(&name, record, "kind");
  }
  return keep_text(&name, pool);
}

/* Groups the transfers' rows, or the other probes', into the table's lines. The rows are copies
 * whose label holds the line's name. */
static grouping lines_of(row_list rows, bool of_transfers, arena *pool) {
  row_list named = {arena_allocate(pool, rows.count, sizeof *named.items), 0};
  for (size_t at = 0; at < rows.count; at++) {
    if (!row_is_probe(rows.items[at]) || row_is_transfer(rows.items[at]) != of_transfers)
      continue;
    row *copy = arena_allocate(pool, 1, sizeof *copy);
    *copy = *rows.items[at];
    copy->cells[COLUMN_LABEL] = line_name(copy, pool);
    named.items[named.count++] = copy;
  }
  return group_rows(named, ONLY(LABEL), pool);
}

/* The best figure at the largest size that has one, among the rows with this parameter. Without a
   parameter, among all. NULL if there is none. */
static const row *peak_of(row_list line, const char *param, const char *value) {
  double largest = NAN;
  for (size_t at = 0; at < line.count; at++)
    if (row_has_figures(line.items[at]))
      largest = fmax(largest, row_elements(line.items[at]));
  const row *best = NULL;
  for (const row **each = line.items; each < line.items + line.count; each++)
    if (!(row_elements(*each) < largest) && (!param || param_is(*each, param, value)) &&
        row_beats(*each, best))
      best = *each;
  return best;
}

static void add_figure(table *grid, colour shade, double number) {
  table_add(grid, shade, "%s", FIGURE(number));
}

static double cell_of(const row *record, column which) {
  return record ? row_number(record, which) : NAN;
}

static void add_name(table *grid, const row *peak) {
  text size = {0};
  if (isnan(row_elements(peak)) || strchr(row_text(peak, COLUMN_SIZE), 'x'))
    text_add(&size, row_text(peak, COLUMN_SIZE));
  else
    text_add_byte_count(&size, (uint64_t)row_elements(peak));
  table_add(grid, COLOUR_NONE, "%s%s", row_text(peak, COLUMN_LABEL), unverified_mark(peak));
  table_add(grid, COLOUR_NONE, "%s", text_string(&size));
  text_free(&size);
}

static bool has_width(grouping lines, const char *width) {
  for (size_t at = 0; at < lines.count; at++)
    if (peak_of(lines.items[at], "width", width))
      return true;
  return false;
}

static void print_limits(FILE *stream, grouping lines) {
  table grid = {.alignment = "lrrlrrrrr"};
  for (size_t at = 0; at < lines.count; at++) {
    const row *peak = peak_of(lines.items[at], NULL, NULL);
    if (!peak)
      continue;
    if (grid.count == 0) {
      table_add_titles(&grid, CLS_WORDS("probe", "", "best", ""));
      for (const char *const *width = widths; *width; width++)
        table_add(&grid, COLOUR_BOLD, has_width(lines, *width) ? "x%s" : "%.0s", *width);
    }
    add_name(&grid, peak);
    add_figure(&grid, COLOUR_GREEN, cell_of(peak, COLUMN_VALUE));
    table_add(&grid, COLOUR_NONE, "%s", row_text(peak, COLUMN_UNIT));
    for (const char *const *width = widths; *width; width++)
      add_figure(&grid, COLOUR_NONE,
                 cell_of(peak_of(lines.items[at], "width", *width), COLUMN_VALUE));
  }
  table_print(&grid, stream, "  ");
}

/* Adds one direction's bandwidth. For a mode in which the host works on the buffer in place, also
 * adds the speed at which the host fills or reads it, and the time of mapping alone. */
static void add_direction(table *grid, const row *peak, column mapping, column pass) {
  int mode = peak ? names_find(mode_names, row_text(peak, COLUMN_MEMORY)) : -1;
  bool maps = mode >= 0 && mode_is_in_place[mode];
  add_figure(grid, COLOUR_GREEN, cell_of(peak, COLUMN_VALUE));
  add_figure(grid, COLOUR_NONE, maps ? row_elements(peak) / cell_of(peak, pass) / 1e6 : NAN);
  add_figure(grid, COLOUR_NONE, maps ? cell_of(peak, mapping) : NAN);
}

static void print_transfers(FILE *stream, grouping lines) {
  table grid = {.alignment = "lrrrrrrr"};
  for (size_t at = 0; at < lines.count; at++) {
    row_list line = lines.items[at];
    const row *peak = peak_of(line, NULL, NULL);
    if (!peak)
      continue;
    if (grid.count == 0)
      table_add_titles(&grid, CLS_WORDS("transfer, GB/s", "", "to device", "fill", "map ms",
                                        "from device", "read", "map ms"));
    add_name(&grid, peak);
    add_direction(&grid, peak_of(line, "direction", "to-device"), COLUMN_UPLOAD_MS, COLUMN_FILL_MS);
    add_direction(&grid, peak_of(line, "direction", "from-device"), COLUMN_DOWNLOAD_MS,
                  COLUMN_READ_MS);
  }
  table_print(&grid, stream, "  ");
}

static void print_safely(FILE *stream, const char *before, const char *string) {
  text line = {0};
  text_add_printable(&line, string);
  if (line.length)
    fprintf(stream, "%s%s\n", before, text_string(&line));
  text_free(&line);
}

static void add_missing(text *names, grouping lines) {
  for (size_t at = 0; at < lines.count; at++) {
    const row *first = lines.items[at].items[0];
    if (peak_of(lines.items[at], NULL, NULL))
      continue;
    text_separate(names, "; ");
    text_format(names, "%s%s", row_is_transfer(first) ? "transfer " : "",
                row_text(first, COLUMN_LABEL));
  }
}

static bool print_device(FILE *stream, named_rows device, arena *pool) {
  bool has_figure = false;
  for (size_t at = 0; at < device.rows.count; at++)
    has_figure |= row_is_probe(device.rows.items[at]) && row_has_figures(device.rows.items[at]);
  if (!has_figure)
    return false;
  grouping limits = lines_of(device.rows, false, pool);
  grouping transfers = lines_of(device.rows, true, pool);
  print_safely(stream, "Peaks of ", arena_format(pool, "%s:", device.name));
  print_limits(stream, limits);
  print_transfers(stream, transfers);
  text missing = {0};
  add_missing(&missing, limits);
  add_missing(&missing, transfers);
  print_safely(stream, "  No figure: ", text_string(&missing));
  text_free(&missing);
  fputc('\n', stream);
  return true;
}

bool print_peaks(FILE *stream, row_list rows) {
  arena pool = {0};
  named_row_lists devices = name_groups(rows, ONLY(DEVICE), &pool);
  bool has_printed = false;
  for (size_t at = 0; at < devices.count; at++)
    has_printed |= print_device(stream, devices.items[at], &pool);
  arena_free(&pool);
  return has_printed;
}
