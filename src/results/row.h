/* The result record. One list of columns drives the CSV's writer, its reader and its schema. */
#ifndef RESULTS_ROW_H
#define RESULTS_ROW_H

#include "base/heap.h"

#include <clsuite_types.h>

#define RESULTS_FORMAT 1

typedef enum { CELL_TEXT, CELL_NUMBER, CELL_INTEGER } cell_kind;

/* clang-format off */
#define EACH_COLUMN(X) \
  X(BENCHMARK, "benchmark", TEXT, "The registered name") \
  X(VARIANT, "variant", TEXT, "The implementation") \
  X(PRECISION, "precision", TEXT, "The element type") \
  X(SIZE, "size", TEXT, "The canonical size") \
  X(PARAMS, "params", TEXT, "Sorted name=value pairs that define the problem") \
  X(MEMORY, "memory", TEXT, "The memory mode") \
  X(SCOPE, "scope", TEXT, "end-to-end or kernel") \
  X(CACHE, "cache", TEXT, "warm or cold") \
  X(LABEL, "label", TEXT, "The entry's label") \
  X(STATUS, "status", TEXT, "How the case ended; only ok rows carry figures of speed") \
  X(VALUE, "value", NUMBER, "The headline figure") \
  X(UNIT, "unit", TEXT, "The unit of value") \
  X(VALUE_LOW, "value_low", NUMBER, "The lower end of the 95% interval of value") \
  X(VALUE_HIGH, "value_high", NUMBER, "The upper end of the 95% interval of value") \
  X(FILL_MS, "fill_ms", NUMBER, "The host writes each input byte once") \
  X(UPLOAD_MS, "upload_ms", NUMBER, "Handing inputs over") \
  X(KERNEL_MS, "kernel_ms", NUMBER, "First kernel's start to last kernel's end") \
  X(DOWNLOAD_MS, "download_ms", NUMBER, "Handing outputs back") \
  X(READ_MS, "read_ms", NUMBER, "The host reads each output byte once") \
  X(TOTAL_MS, "total_ms", NUMBER, "The whole iteration, on the host's clock") \
  X(TOTAL_LOW_MS, "total_low_ms", NUMBER, "The lower end of the 95% interval of total_ms") \
  X(TOTAL_HIGH_MS, "total_high_ms", NUMBER, "The upper end of the 95% interval of total_ms") \
  X(MIN_MS, "min_ms", NUMBER, "The shortest whole iteration") \
  X(P95_MS, "p95_ms", NUMBER, "The 95th percentile of whole iterations") \
  X(BUILD_MS, "build_ms", NUMBER, "Compiling the programs, or loading them from the cache") \
  X(ITERATIONS, "iterations", INTEGER, "Timed samples, over all rounds") \
  X(ROUNDS, "rounds", INTEGER, "Processes that the samples came from") \
  X(CLOCK, "clock", TEXT, "What timed the kernels: event or host") \
  X(CHECK, "check", TEXT, "How the output was verified") \
  X(ERROR, "error", NUMBER, "The worst error, in the unit of tolerance") \
  X(TOLERANCE, "tolerance", NUMBER, "The largest error accepted") \
  X(REASON, "reason", TEXT, "Why the status is not ok") \
  X(WARNINGS, "warnings", TEXT, "What may make the figures less trustworthy") \
  X(TUNING, "tuning", TEXT, "Sorted name=value pairs of the knobs in effect") \
  X(BUILD_OPTIONS, "build_options", TEXT, "The entry's options for the kernel compiler") \
  X(SEED, "seed", INTEGER, "The seed of the inputs") \
  X(TEMPERATURE_C, "temperature_c", NUMBER, "The highest temperature while sampling") \
  X(GPU_MHZ, "gpu_mhz", NUMBER, "The GPU's clock while sampling") \
  X(ENERGY_J, "energy_j", NUMBER, "The energy of one iteration") \
  X(GOVERNORS, "governors", TEXT, "Sorted name=governor pairs") \
  X(DEVICE, "device", TEXT, "The device's name") \
  X(DEVICE_VERSION, "device_version", TEXT, "The device's OpenCL version") \
  X(PLATFORM, "platform", TEXT, "The platform's name") \
  X(DRIVER, "driver", TEXT, "The driver's version") \
  X(HOST, "host", TEXT, "The machine's name") \
  X(SUITE, "suite", TEXT, "The suite's name") \
  X(TIMESTAMP, "timestamp", TEXT, "When the case ended, in UTC, as in RFC 3339") \
  X(RUNNER_VERSION, "runner_version", TEXT, "The version of the runner") \
  X(FORMAT, "format", INTEGER, "The version of this file format")
/* clang-format on */

#define COLUMN_CONSTANT(constant, name, kind, help) COLUMN_##constant,
typedef enum { EACH_COLUMN(COLUMN_CONSTANT) COLUMN_COUNT } column;

/* The columns before the status say which case a row is. */
enum { CASE_COLUMNS = COLUMN_STATUS };

typedef struct {
  const char *name;
  cell_kind kind;
  const char *help;
} column_facts;

extern const column_facts columns[COLUMN_COUNT];

typedef enum {
  STATUS_OK,
  STATUS_MISMATCH,
  STATUS_SKIPPED,
  STATUS_ERROR,
  STATUS_TIMEOUT,
  STATUS_CRASHED,
  STATUS_COUNT
} row_status;

/* Ends with NULL. */
extern const char *const status_names[STATUS_COUNT + 1];

/* Cells are unescaped text, with a decimal point in numbers. NULL is an empty cell. */
typedef struct {
  const char *cells[COLUMN_COUNT];
} row;

/* Never NULL. */
static inline const char *row_text(const row *record, column which) {
  return record->cells[which] ? record->cells[which] : "";
}

/* NaN for an empty cell. */
double cell_number(const char *cell);
double row_number(const row *record, column which);

/* STATUS_COUNT for a word that is no status. */
row_status row_status_of(const row *record);

/* Leaves the cell empty for NaN and infinity. */
void row_set_number(row *record, column which, double number, arena *pool);

#endif
