/* Reads samples, and sorts them into traces. */
#include "results/samples_read.h"

#include "results/csv_table.h"

#include <stdlib.h>
#include <string.h>

/* The cells that are read of each sample. From SUBJECT on they are columns of results. */
enum { ROW, SECONDS, VALUE, DEVICE, SUBJECT };

static column_set subject_columns(void) {
  return CASE_SET | ONLY(UNIT);
}

static csv_table samples_table(const char *path, column_facts wanted[COLUMN_COUNT]) {
  wanted[ROW] = (column_facts){"row", .kind = CELL_INTEGER};
  wanted[SECONDS] = (column_facts){"time_s", .kind = CELL_NUMBER};
  wanted[VALUE] = columns[COLUMN_VALUE];
  wanted[DEVICE] = columns[COLUMN_DEVICE];
  size_t width = SUBJECT;
  FOR_EACH_COLUMN (each, subject_columns())
    wanted[width++] = columns[each];
  return (csv_table){path, wanted, .width = width};
}

bool holds_samples(const text *contents) {
  column_facts wanted[COLUMN_COUNT];
  csv_table table = samples_table("", wanted);
  return csv_table_has_column(&table, contents, SECONDS) &&
         csv_table_has_column(&table, contents, ROW);
}

typedef struct {
  const char *device;
  double row_number;
  timed_value point;
  char *const *cells;
} sample;

static int compare_traces(const sample *a, const sample *b) {
  if (a->row_number != b->row_number)
    return a->row_number < b->row_number ? -1 : 1;
  return strcmp(a->device, b->device);
}

static int compare_samples(const void *left, const void *right) {
  const sample *a = left, *b = right;
  int order = compare_traces(a, b);
  return order ? order
               : (a->point.seconds > b->point.seconds) - (a->point.seconds < b->point.seconds);
}

static void add_trace(trace_list *traces, const sample *samples, size_t count) {
  trace *added = APPEND(traces->items, traces->count);
  added->subject.cells[COLUMN_DEVICE] = arena_copy(&traces->pool, samples->device);
  char *const *cell = samples->cells + SUBJECT;
  FOR_EACH_COLUMN (each, subject_columns()) {
    added->subject.cells[each] = *cell ? arena_copy(&traces->pool, *cell) : NULL;
    cell++;
  }
  added->values = arena_allocate(&traces->pool, count, sizeof *added->values);
  for (; added->count < count; added->count++)
    added->values[added->count] = samples[added->count].point;
}

/* Rounds interleave the cases, so a trace's samples need not be neighbours in the file. */
static void add_traces(trace_list *traces, const csv_table *table) {
  sample *samples = heap_allocate(table->count, sizeof *samples);
  size_t count = 0;
  for (size_t at = 0; at < table->count; at++) {
    char *const *cells = table->cells + at * table->width;
    timed_value point = {cell_number(cells[SECONDS]), cell_number(cells[VALUE])};
    if (cells[ROW] && point.seconds >= 0 && point.value > 0)
      samples[count++] =
          (sample){cells[DEVICE] ? cells[DEVICE] : "", cell_number(cells[ROW]), point, cells};
  }
  qsort(samples, count, sizeof *samples, compare_samples);
  for (size_t first = 0, end = 0; first < count; first = end) {
    while (end < count && compare_traces(&samples[first], &samples[end]) == 0)
      end++;
    add_trace(traces, samples + first, end - first);
  }
  free(samples);
}

bool traces_parse(trace_list *traces, const char *path, text *contents, failure *error) {
  column_facts wanted[COLUMN_COUNT];
  csv_table table = samples_table(path, wanted);
  bool is_good =
      csv_table_split(&table, contents, error) && csv_table_require(&table, SUBJECT, error) &&
      csv_table_require(&table, VALUE, error) && csv_table_normalize_numbers(&table, error);
  if (is_good)
    add_traces(traces, &table);
  csv_table_free(&table);
  return is_good;
}

void traces_free(trace_list *traces) {
  free(traces->items);
  arena_free(&traces->pool);
  *traces = (trace_list){0};
}
