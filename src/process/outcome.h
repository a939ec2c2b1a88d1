/* The status, samples and sensor readings of one round of a case. */
#ifndef PROCESS_OUTCOME_H
#define PROCESS_OUTCOME_H

#include "base/failure.h"
#include "plugin/case.h"
#include "process/explanation.h"
#include "process/pick_history.h"
#include "results/row.h"

/* In seconds; NaN for a phase that the scope lacks. */
typedef enum {
  SERIES_VALUE, /* the headline figure, in its own unit */
  SERIES_WAIT,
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
  double temperature_c, gpu_mhz;
  double energy_j, energy_seconds; /* of one iteration; the time over which that was measured */
  char governors[1024];
} conditions;

/* How an output was verified. With `hashes`, a later round can tell that it has the very same
   output for the same inputs, and so need not work out the expected values again. */
typedef struct {
  char method[64]; /* for the `check` column */
  double error, tolerance;
  uint64_t hashes[MAX_DATA_SETS]; /* of each data set's outputs that passed, or 0 */
} verification;

typedef struct {
  row_status status;
  char reason[MESSAGE_BYTES];
  char warnings[1024];
  verification verified;
  size_t checks; /* the iterations whose output was checked */
  double work;   /* of one iteration, as the headline figure counts it */
  double build_seconds;
  double host_probe_seconds;
  double frames_per_second; /* NaN in the kernel scope */
  double processor_seconds; /* of one iteration */
  double drift;   /* the last samples' time over the first ones'; 1 unless they clearly differ */
  bool by_events; /* the kernels were timed by the device's event stamps */
  bool value_on_host; /* the host's processors do work that the headline figure times */
  bool device_failed; /* the device did not open, or did not even run a helper kernel */
  failure dump_error;
  knob_set knobs;
  uint64_t calibrated_knobs;
  uint64_t unused_knobs;            /* pinned, but the plan never asked for them */
  double stage_seconds[MAX_STAGES]; /* of a chain: each stage's median kernel time */
  size_t stage_count;
  pick_history picks; /* the turn's, with any that it added */
  conditions sensed;
  sample *samples;
  size_t sample_count;
  text log; /* the compiler's, when it refused a program */
  explanation explained;
} outcome;

/* An outcome with no figures, and the knobs that the suite pinned. */
outcome outcome_new(const bench_case *item);

/* Any outcome with figures has STATUS_OK, but its row is unverified if nothing was compared. */
row_status outcome_row_status(const outcome *result);

void outcome_stop(outcome *result, row_status status, const char *format, ...) CLS_PRINTF(3, 4);
void outcome_warn(outcome *result, const char *format, ...) CLS_PRINTF(2, 3);
void outcome_free(outcome *result);

#endif
