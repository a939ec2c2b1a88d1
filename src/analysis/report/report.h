/* One self-contained HTML page of results. */
#ifndef ANALYSIS_REPORT_REPORT_H
#define ANALYSIS_REPORT_REPORT_H

#include "results/csv_read.h"
#include "results/samples_read.h"

typedef struct {
  const results *files;
  size_t file_count;
  const trace_list *traces;
  /* The operations and bytes of one iteration of a row's case; false if they are unknown. */
  bool (*count_work)(const void *context, const row *record, double *operations, double *bytes);
  const void *context;
} report_input;

/* How every page starts. */
extern const char report_opening[];

void report_add_page(text *page, const report_input *input);

#endif
