/* The result record. One list of columns drives the CSV's writer, its reader and its schema. */
#ifndef RESULTS_ROW_H
#define RESULTS_ROW_H

#include "base/heap.h"

#include <clsuite_types.h>

#define RESULTS_FORMAT 2

typedef enum { CELL_TEXT, CELL_NUMBER, CELL_INTEGER } cell_kind;

/* What a column means to the code that handles rows. Its position in the list means nothing. */
typedef enum {
  IS_CASE = 1 << 0,     /* a Case column: together they say which case a row is */
  IS_REQUIRED = 1 << 1, /* a file without it is refused */
  IS_NAME = 1 << 2,     /* matches in any letter case, and keeps its own */
  IS_WORD = 1 << 3,     /* read in any letter case, and then made lower case */
  IS_SPEED = 1 << 4,    /* empty unless the case was measured */
  IS_PHASE = 1 << 5,    /* the time of one phase of an iteration */
  IS_SETTING = 1 << 6,  /* how the case was measured; diff lists its changes */
  IS_ORIGIN = 1 << 7,   /* where it was measured; diff lists its changes, even for failed rows */
  IS_FACTOR = 1 << 8    /* diff --by takes it, as it does the Case columns */
} column_flag;

/* clang-format off */
#define EACH_COLUMN(X) \
  X(BENCHMARK, "benchmark", TEXT, IS_CASE | IS_REQUIRED | IS_NAME, "The registered name") \
  X(VARIANT, "variant", TEXT, IS_CASE | IS_REQUIRED | IS_NAME, "The implementation") \
  X(PRECISION, "precision", TEXT, IS_CASE | IS_REQUIRED | IS_WORD, "The element type") \
  X(SIZE, "size", TEXT, IS_CASE | IS_REQUIRED | IS_WORD, "The canonical size") \
  X(PARAMS, "params", TEXT, IS_CASE | IS_REQUIRED | IS_NAME, \
    "Sorted name=value pairs that define the problem") \
  X(MEMORY, "memory", TEXT, IS_CASE | IS_REQUIRED | IS_WORD, "The memory mode") \
  X(SCOPE, "scope", TEXT, IS_CASE | IS_REQUIRED | IS_WORD, "end-to-end or kernel") \
  X(CACHE, "cache", TEXT, IS_CASE | IS_REQUIRED | IS_WORD, "warm or cold") \
  X(LABEL, "label", TEXT, IS_CASE | IS_REQUIRED, "The entry's label") \
  X(IN_FLIGHT, "in_flight", INTEGER, IS_CASE, "Iterations that overlap; 1 where none do") \
  X(RATE, "rate", NUMBER, IS_CASE, "Frames due each second; empty for back to back") \
  X(STATUS, "status", TEXT, IS_REQUIRED | IS_WORD, \
    "How the case ended; only ok and unverified rows carry figures of speed") \
  X(VALUE, "value", NUMBER, IS_REQUIRED | IS_SPEED, "The headline figure") \
  X(UNIT, "unit", TEXT, IS_REQUIRED, "The unit of value") \
  X(VALUE_LOW, "value_low", NUMBER, IS_SPEED, "The lower end of the 95% interval of value") \
  X(VALUE_HIGH, "value_high", NUMBER, IS_SPEED, "The upper end of the 95% interval of value") \
  X(WAIT_MS, "wait_ms", NUMBER, IS_SPEED, "With a rate: from when a frame was due until it began") \
  X(FILL_MS, "fill_ms", NUMBER, IS_SPEED | IS_PHASE, "The host writes each input byte once") \
  X(UPLOAD_MS, "upload_ms", NUMBER, IS_SPEED | IS_PHASE, "Handing inputs over") \
  X(KERNEL_MS, "kernel_ms", NUMBER, IS_SPEED | IS_PHASE, \
    "First kernel's start to last kernel's end") \
  X(DOWNLOAD_MS, "download_ms", NUMBER, IS_SPEED | IS_PHASE, "Handing outputs back") \
  X(READ_MS, "read_ms", NUMBER, IS_SPEED | IS_PHASE, "The host reads each output byte once") \
  X(TOTAL_MS, "total_ms", NUMBER, IS_SPEED, "The whole iteration, on the host's clock") \
  X(TOTAL_LOW_MS, "total_low_ms", NUMBER, IS_SPEED, \
    "The lower end of the 95% interval of total_ms") \
  X(TOTAL_HIGH_MS, "total_high_ms", NUMBER, IS_SPEED, \
    "The upper end of the 95% interval of total_ms") \
  X(MIN_MS, "min_ms", NUMBER, IS_SPEED, "The shortest whole iteration") \
  X(P95_MS, "p95_ms", NUMBER, IS_SPEED, "The 95th percentile of whole iterations") \
  X(P99_MS, "p99_ms", NUMBER, IS_SPEED, "The 99th percentile; empty with fewer than 100") \
  X(MAX_MS, "max_ms", NUMBER, IS_SPEED, "The longest whole iteration") \
  X(DEADLINE_MS, "deadline_ms", NUMBER, IS_SETTING, "The time that a frame may take") \
  X(LATE, "late", NUMBER, IS_SPEED, "The share of frames that missed the deadline, from 0 to 1") \
  X(FRAMES_PER_S, "frames_per_s", NUMBER, IS_SPEED, "The rate at which whole iterations end") \
  X(HOST_CPU_MS, "host_cpu_ms", NUMBER, IS_SPEED, \
    "The processor time of one iteration, the driver's threads included") \
  X(WEIGHT, "weight", NUMBER, IS_SETTING, \
    "How often the case runs in one unit of the work that its label names") \
  X(WORK, "work", NUMBER, 0, "The bytes, operations or images of one iteration that value counts") \
  X(ITERATIONS, "iterations", INTEGER, 0, "Timed samples, over all rounds") \
  X(ROUNDS, "rounds", INTEGER, IS_SETTING, "Processes that the samples came from") \
  X(BATCH, "batch", TEXT, 0, "Equal in rows that took turns in the same rounds") \
  X(CLOCK, "clock", TEXT, IS_WORD | IS_SETTING, "What timed the kernels: event or host") \
  X(CHECK, "check", TEXT, 0, "How the output was verified") \
  X(ERROR, "error", NUMBER, 0, "The worst error, in the unit of tolerance") \
  X(TOLERANCE, "tolerance", NUMBER, IS_SETTING, "The largest error accepted") \
  X(REASON, "reason", TEXT, 0, "Why the status is not ok") \
  X(WARNINGS, "warnings", TEXT, 0, "What may make the figures less trustworthy") \
  X(TUNING, "tuning", TEXT, IS_NAME | IS_SETTING | IS_FACTOR, \
    "Sorted name=value pairs of the knobs in effect") \
  X(BUILD_OPTIONS, "build_options", TEXT, IS_SETTING | IS_FACTOR, \
    "The entry's options for the kernel compiler") \
  X(SEED, "seed", INTEGER, IS_SETTING, "The seed of the inputs") \
  X(DIGEST, "digest", TEXT, 0, "A hash of the case's settings, sources and input files") \
  X(SIDE, "side", TEXT, IS_FACTOR, "The name from --side") \
  X(TAGS, "tags", TEXT, IS_ORIGIN, "Sorted name=value pairs from --tag") \
  X(TEMPERATURE_C, "temperature_c", NUMBER, 0, "The highest temperature while sampling") \
  X(GPU_MHZ, "gpu_mhz", NUMBER, 0, "The GPU's clock while sampling") \
  X(ENERGY_J, "energy_j", NUMBER, 0, "The energy of one iteration") \
  X(GOVERNORS, "governors", TEXT, IS_SETTING | IS_FACTOR, "Sorted name=governor pairs") \
  X(DEVICE, "device", TEXT, IS_ORIGIN | IS_FACTOR, "The device's name") \
  X(DEVICE_VERSION, "device_version", TEXT, IS_ORIGIN | IS_FACTOR, "The device's OpenCL version") \
  X(PLATFORM, "platform", TEXT, IS_ORIGIN | IS_FACTOR, "The platform's name") \
  X(DRIVER, "driver", TEXT, IS_ORIGIN | IS_FACTOR, "The driver's version") \
  X(HOST, "host", TEXT, IS_ORIGIN | IS_FACTOR, "The machine's name") \
  X(SUITE, "suite", TEXT, IS_FACTOR, "The suite's name") \
  X(TIMESTAMP, "timestamp", TEXT, 0, "When the case ended, in UTC, as in RFC 3339") \
  X(RUNNER_VERSION, "runner_version", TEXT, IS_ORIGIN, "The version of the runner") \
  X(BUILD_MS, "build_ms", NUMBER, 0, "Compiling the programs, in the first round") \
  X(ROUND_VALUES, "round_values", TEXT, IS_SPEED, "Each round's median value, in order") \
  X(ROUND_TOTAL_MS, "round_total_ms", TEXT, IS_SPEED, "Each round's median total_ms, in order") \
  X(ROUND_FRAMES_PER_S, "round_frames_per_s", TEXT, IS_SPEED, \
    "Each round's frames_per_s, in order; its interval follows from these") \
  X(HOST_PROBE_MS, "host_probe_ms", NUMBER, 0, \
    "The time of a fixed task on the host during the rounds; higher on a busy host") \
  X(VALUE_ON_HOST, "value_on_host", INTEGER, 0, \
    "1 if a busy host slows value, as it does total_ms; 0 if value is a GPU's own time") \
  X(STAGE_MS, "stage_ms", TEXT, IS_SPEED, "For a chain: each stage's name=time, in order") \
  X(PARTS, "parts", INTEGER, 0, "With a weight: how many cases make up the whole of its label") \
  X(FORMAT, "format", INTEGER, 0, "The version of this file format")
/* clang-format on */

#define COLUMN_CONSTANT(constant, name, kind, flags, help) COLUMN_##constant,
typedef enum { EACH_COLUMN(COLUMN_CONSTANT) COLUMN_COUNT } column;

typedef struct {
  const char *name;
  cell_kind kind;
  unsigned flags;
  const char *help;
} column_facts;

extern const column_facts columns[COLUMN_COUNT];

/* A bit for each column by which rows are grouped, matched or named. A word has too few bits for
   all columns, so those from build_ms on, which are details of one row, are in no set. */
typedef uint64_t column_set;
enum { SET_COLUMN_COUNT = COLUMN_BUILD_MS };
#define COLUMN_BIT(which) ((column_set)1 << (which))
#define ONLY(name) COLUMN_BIT(COLUMN_##name)

/* Of the columns that a set can hold, those that have any of these flags. */
column_set columns_with(unsigned flags);
#define CASE_SET columns_with(IS_CASE)

/* The set's first column that is not before `from`; COLUMN_COUNT if there is none. */
static inline column column_next(column_set set, unsigned from) {
  return set >> from ? (column)(from + (unsigned)__builtin_ctzll(set >> from)) : COLUMN_COUNT;
}

/* Loops over the set's columns in the order of the file. */
#define FOR_EACH_COLUMN(each, set)                                                                 \
  for (column each = column_next(set, 0); each < COLUMN_COUNT; each = column_next(set, each + 1))

typedef enum {
  STATUS_OK,
  STATUS_UNVERIFIED, /* measured, with nothing to check the output against */
  STATUS_MISMATCH,
  STATUS_SKIPPED,
  STATUS_ERROR,
  STATUS_TIMEOUT,
  STATUS_CRASHED,
  STATUS_COUNT
} row_status;

static inline bool status_has_figures(row_status status) {
  return status == STATUS_OK || status == STATUS_UNVERIFIED;
}

static inline bool status_is_failure(row_status status) {
  return !status_has_figures(status) && status != STATUS_SKIPPED;
}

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

/* The cell as it names a case to people. An `in_flight` of 1 is the usual case, and is left out. */
const char *row_shown_text(const row *record, column which);

/* NaN for an empty cell. */
double cell_number(const char *cell);
double row_number(const row *record, column which);

/* STATUS_COUNT for a word that is no status. */
row_status row_status_of(const row *record);

/* Leaves the cell empty for NaN and infinity. */
void row_set_number(row *record, column which, double number, arena *pool);

#endif
