/* One self-contained HTML page of results. */
#ifndef ANALYSIS_REPORT_REPORT_H
#define ANALYSIS_REPORT_REPORT_H

#include "plugin/registry.h"
#include "results/csv_read.h"
#include "results/samples_read.h"

typedef struct {
  const results *files;
  size_t file_count;
  const trace_list *traces;
  const registry *known; /* for the counts of work behind the roofline chart */
} report_input;

/* How every page starts. */
extern const char report_opening[];

void report_add_page(text *page, const report_input *input);

#endif
