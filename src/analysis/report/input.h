/* What a report is drawn from. */
#ifndef ANALYSIS_REPORT_INPUT_H
#define ANALYSIS_REPORT_INPUT_H

#include "plugin/registry.h"
#include "results/csv_read.h"
#include "results/samples_read.h"

typedef struct {
  const results *files;
  size_t file_count;
  const trace_list *traces;
  const registry *known; /* for the counts of work behind the roofline chart */
} report_input;

#endif
