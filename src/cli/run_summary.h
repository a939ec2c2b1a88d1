/* What a run says when it ends: its winning modes, its peaks, and how many rows ended how. */
#ifndef CLI_RUN_SUMMARY_H
#define CLI_RUN_SUMMARY_H

#include "cli/console.h"

typedef struct {
  size_t counts[STATUS_COUNT];
  bool has_too_many;
  row_list kept; /* those that the tables need */
  arena pool;
} closing;

void closing_add(closing *summary, const console *screen, const row *record);
void closing_print(const closing *summary, const console *screen, const char *csv_path);
void closing_free(closing *summary);

#endif
