/* Fuzzes the readers of results and samples, and what diff, merge and report do with their rows. */
#include "analysis/diff/print.h"
#include "analysis/merge.h"
#include "analysis/report/report.h"
#include "analysis/summary/summary.h"
#include "results/csv_write.h"

#include <stdlib.h>
#include <string.h>

static void require(bool condition) {
  if (!condition)
    abort();
}

static text copy_of(const uint8_t *data, size_t size) {
  text copy = {0};
  text_add_bytes(&copy, data, size);
  return copy;
}

/* Whatever was accepted is written in a form that reads back to the same figures and labels. */
static void check_round_trip(const results *file, results *again) {
  text csv = {0};
  failure error = {0};
  csv_add_header(&csv);
  for (size_t at = 0; at < file->count; at++) {
    row complete = file->rows[at];
    complete.cells[COLUMN_FORMAT] = "1";
    csv_add_row(&csv, &complete);
  }
  require(results_parse(again, "again.csv", &csv, &error) && again->count == file->count);
  for (size_t at = 0; at < file->count; at++) {
    require(rows_agree(&file->rows[at], &again->rows[at], ONLY(LABEL) | ONLY(REASON)));
    double value = row_number(&file->rows[at], COLUMN_VALUE);
    require(!file->rows[at].cells[COLUMN_VALUE] ||
            value == row_number(&again->rows[at], COLUMN_VALUE));
  }
}

static void check_diff(const results *files, column by, arena *pool) {
  static FILE *nowhere;
  nowhere = nowhere ? nowhere : fopen("/dev/null", "we");
  comparison_list *list = arena_allocate(pool, 1, sizeof *list);
  failure error = {0};
  sides_of_files(list, files, 2, pool, &error);
  sides_by_column(list, files, by, NULL, pool, &error);
  for (size_t at = 0; at < list->count; at++) {
    compare(&list->items[at], DEFAULT_THRESHOLD, pool);
    diff_print(&list->items[at], (text_style){nowhere, false, at % 2}, true);
  }
  diff_print_csv(list, nowhere);
  summary_print(rows_of_files(files, 1, pool), (text_style){.stream = nowhere});
  text xml = {0};
  gate result = gate_judge(list, pool);
  diff_add_junit(&xml, list, &result);
  text_free(&xml);
}

static void check_report(const results *file, const trace_list *traces) {
  text page = {0};
  report_add_page(&page, &(report_input){file, 1, traces, &(registry){0}});
  const char *script = strstr(text_string(&page), "<script");
  require(script && !strstr(script + 1, "<script"));
  text_free(&page);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  text contents = copy_of(data, size);
  results files[2] = {{0}};
  trace_list traces = {0};
  arena pool = {0};
  failure error = {0};
  if (holds_samples(&contents)) {
    traces_parse(&traces, "samples.csv", &contents, &error);
  } else if (results_parse(&files[0], "fuzz.csv", &contents, &error)) {
    row_list merged;
    check_round_trip(&files[0], &files[1]);
    check_diff(files, size % 2 ? COLUMN_MEMORY : COLUMN_DEVICE, &pool);
    merge_results(&merged, files, 2, &pool, &(failure){0});
  }
  if (error.failed)
    require(strstr(error.message, ".csv:") != NULL);
  else
    check_report(&files[0], &traces);
  results_free(&files[0]);
  results_free(&files[1]);
  traces_free(&traces);
  arena_free(&pool);
  text_free(&contents);
  return 0;
}
