/* Formats samples, each beside its case so that the file stands alone. */
#include "run/samples_csv.h"

#include "results/csv_table.h"
#include "results/csv_write.h"

#include <math.h>

#define NAMING_SET (CASE_SET | ONLY(SIDE) | ONLY(DEVICE))

/* In the order in which samples_add_round writes them. Returns how many there are. */
static size_t list_columns(column_facts listed[COLUMN_COUNT]) {
  size_t count = 0;
  listed[count++] = (column_facts){"row", .kind = CELL_INTEGER};
  FOR_EACH_COLUMN (each, NAMING_SET)
    listed[count++] = columns[each];
  listed[count++] = (column_facts){"round", .kind = CELL_INTEGER};
  listed[count++] = (column_facts){"iteration", .kind = CELL_INTEGER};
  listed[count++] = (column_facts){"time_s", .kind = CELL_NUMBER};
  listed[count++] = columns[COLUMN_VALUE];
  listed[count++] = columns[COLUMN_UNIT];
  for (series phase = SERIES_WAIT; phase <= SERIES_TOTAL; phase++)
    listed[count++] = columns[series_columns[phase]];
  return count;
}

void samples_add_header(text *target) {
  column_facts listed[COLUMN_COUNT];
  for (size_t at = 0, count = list_columns(listed); at < count; at++)
    text_format(target, "%s%c", listed[at].name, at + 1 < count ? ',' : '\n');
}

static void add_earlier_sample(text *target, const csv_table *table, char *const *cells,
                               size_t number) {
  text_format(target, "%zu", number);
  for (size_t at = 1; at < table->width; at++) {
    const char *cell = cells[at]                                                  ? cells[at]
                       : table->wanted[at].name == columns[COLUMN_IN_FLIGHT].name ? "1"
                                                                                  : "";
    text_add(target, ",");
    (table->wanted[at].kind == CELL_TEXT ? csv_add_text : csv_add_number)(target, cell);
  }
  text_add(target, "\n");
}

bool samples_add_renumbered(text *target, const char *path, const size_t *new_numbers, size_t count,
                            bool *has_later_rows, failure *error) {
  column_facts listed[COLUMN_COUNT];
  csv_table table = {path, listed, list_columns(listed), .drops_torn = true};
  text contents = {0};
  bool is_read = csv_load(path, &contents, error) && csv_table_split(&table, &contents, error) &&
                 csv_table_require(&table, 0, error) &&
                 csv_table_normalize_numbers(&table, error) &&
                 (!table.has_others ||
                  fail(error, "cannot continue %s, which has columns that samples do not", path));
  for (size_t at = 0; is_read && at < table.count; at++) {
    char *const *cells = table.cells + at * table.width;
    double old = cell_number(cells[0]);
    *has_later_rows |= old > (double)count;
    if (old >= 1 && old <= (double)count && new_numbers[(size_t)old - 1])
      add_earlier_sample(target, &table, cells, new_numbers[(size_t)old - 1]);
  }
  csv_table_free(&table);
  text_free(&contents);
  return is_read;
}

/* Adds a comma, and the figure unless it is NaN. */
static void add_figure(text *target, double figure) {
  char number[32] = "";
  if (!isnan(figure))
    snprintf(number, sizeof number, "%.6g", figure);
  text_add(target, ",");
  csv_add_number(target, number);
}

void samples_add_round(text *target, const row *record, size_t row_number, size_t round,
                       const outcome *result, double origin) {
  text opening = {0};
  text_format(&opening, "%zu", row_number);
  FOR_EACH_COLUMN (each, NAMING_SET) {
    text_add(&opening, ",");
    csv_add_cell(&opening, record, each);
  }
  for (size_t at = 0; at < result->sample_count; at++) {
    const sample *each = &result->samples[at];
    text_format(target, "%s,%zu,%zu,%.6f", text_string(&opening), round, at + 1,
                each->ended_at - origin);
    add_figure(target, each->figures[SERIES_VALUE]);
    text_format(target, ",%s", row_text(record, COLUMN_UNIT));
    for (series phase = SERIES_WAIT; phase <= SERIES_TOTAL; phase++)
      add_figure(target, 1e3 * each->figures[phase]);
    text_add(target, "\n");
  }
  text_free(&opening);
}
