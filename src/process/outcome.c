/* Fills in outcomes. */
#include "process/outcome.h"

#include "base/utf8.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

const column series_columns[SERIES_COUNT] = {
    [SERIES_VALUE] = COLUMN_VALUE,      [SERIES_WAIT] = COLUMN_WAIT_MS,
    [SERIES_FILL] = COLUMN_FILL_MS,     [SERIES_UPLOAD] = COLUMN_UPLOAD_MS,
    [SERIES_KERNEL] = COLUMN_KERNEL_MS, [SERIES_DOWNLOAD] = COLUMN_DOWNLOAD_MS,
    [SERIES_READ] = COLUMN_READ_MS,     [SERIES_TOTAL] = COLUMN_TOTAL_MS};

outcome outcome_new(const bench_case *item) {
  return (outcome){.verified = {.error = NAN, .tolerance = NAN},
                   .host_probe_seconds = NAN,
                   .drift = 1,
                   .build_seconds = NAN,
                   .knobs = pins_of(item),
                   .sensed = {NAN, NAN, NAN, 0, ""}};
}

row_status outcome_row_status(const outcome *result) {
  bool is_unchecked = result->status == STATUS_OK && strcmp(result->verified.method, "none") == 0;
  return is_unchecked ? STATUS_UNVERIFIED : result->status;
}

static void append(char *target, size_t capacity, const char *addition) {
  size_t used = strlen(target);
  snprintf(target + used, capacity - used, "%s", addition);
  utf8_repair(target + used);
}

void outcome_stop(outcome *result, row_status status, const char *format, ...) {
  text reason = {0};
  va_list arguments;
  va_start(arguments, format);
  text_format_list(&reason, format, arguments);
  va_end(arguments);
  result->status = status;
  result->sample_count = 0;
  result->reason[0] = '\0';
  append(result->reason, sizeof result->reason, text_string(&reason));
  text_free(&reason);
}

void outcome_warn(outcome *result, const char *format, ...) {
  text warning = {0};
  va_list arguments;
  va_start(arguments, format);
  text_format_list(&warning, format, arguments);
  va_end(arguments);
  char *all = result->warnings;
  if (!strstr(all, text_string(&warning))) {
    append(all, sizeof result->warnings, all[0] ? "; " : "");
    append(all, sizeof result->warnings, text_string(&warning));
  }
  text_free(&warning);
}

void outcome_free(outcome *result) {
  free(result->samples);
  text_free(&result->log);
  free(result->explained.launches);
  text_free(&result->explained.build_log);
  result->explained = (explanation){0};
  result->samples = NULL;
}
