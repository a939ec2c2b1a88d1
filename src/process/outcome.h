/* What came of running a case once. */
#ifndef PROCESS_OUTCOME_H
#define PROCESS_OUTCOME_H

#include "plugin/job.h"
#include "results/row.h"

/* In seconds; NaN for a phase that the scope lacks. */
typedef enum {
  SERIES_VALUE, /* the headline figure, in its own unit */
  SERIES_FILL,
  SERIES_UPLOAD,
  SERIES_KERNEL,
  SERIES_DOWNLOAD,
  SERIES_READ,
  SERIES_TOTAL,
  SERIES_COUNT
} series;

/* The column that holds the median of each series. */
extern const column series_columns[SERIES_COUNT];

typedef struct {
  double ended_at; /* on the host's clock */
  double figures[SERIES_COUNT];
} sample;

/* NaN, or empty, where unknown. */
typedef struct {
  double temperature_c, gpu_mhz, energy_j;
  char governors[1024];
} conditions;

/* Plain data, which the worker sends as it is, and then the samples and the log. */
typedef struct {
  row_status status;
  char reason[MESSAGE_BYTES];
  char warnings[1024];
  char check[64];
  double error, tolerance, build_seconds;
  bool by_events;
  bool device_failed; /* even the engine's own small kernel did not run */
  failure dump_error;
  knob_set knobs;
  uint32_t calibrated_knobs, idle_knobs; /* the idle ones are pinned, but the plan never asked */
  conditions sensed;
  size_t sample_count, log_length;
} findings;

typedef struct {
  findings found;
  sample *samples;
  text log; /* the compiler's, when it refused */
} outcome;

/* An outcome with no figures, and the knobs that the suite pinned. */
outcome outcome_new(const bench_case *item);

void outcome_stop(outcome *result, row_status status, const char *format, ...) CLS_PRINTF(3, 4);
void outcome_warn(outcome *result, const char *format, ...) CLS_PRINTF(2, 3);
void outcome_free(outcome *result);

#endif
