/* One fully resolved case: what a suite expands to, and what a worker runs. */
#ifndef PLUGIN_CASE_H
#define PLUGIN_CASE_H

#include "base/modes.h"
#include "base/text.h"
#include "plugin/supplied.h"
#include "verify/tolerance.h"

#include <clsuite.h>

typedef enum { SCOPE_END_TO_END, SCOPE_KERNEL } case_scope;
typedef enum { CACHE_WARM, CACHE_COLD } case_cache;
typedef enum { TIMER_AUTO, TIMER_EVENT, TIMER_HOST } case_clock;

/* In the order of their enumerations, each ending with NULL. */
extern const char *const scope_names[3];
extern const char *const cache_names[3];
extern const char *const clock_names[4];

enum { COUNT_AUTO = -1, MAX_ITERATIONS = 1000000, MAX_ROUNDS = 1000, MAX_IN_FLIGHT = 8 };
enum { FEWEST_AUTO_ROUNDS = 5, MAX_DATA_SETS = 2 * MAX_IN_FLIGHT };

/* A chain has the knobs of all its stages, and so more than any other benchmark. */
enum { MAX_STAGES = 32, MAX_KNOBS = 64 };

/* Values for some of a benchmark's knobs: those whose bit is set. */
typedef struct {
  cls_value values[MAX_KNOBS];
  uint64_t known;
} knob_set;

static inline void set_knob(knob_set *knobs, size_t position, cls_value value) {
  knobs->values[position] = value;
  knobs->known |= UINT64_C(1) << position;
}

/* What all the cases of an entry share. Strings are never NULL, and times are in seconds. */
typedef struct {
  const char *suite, *label, *build_options;
  case_scope scope;
  case_cache cache;
  case_clock clock;
  int iterations, warmup, rounds; /* or COUNT_AUTO */
  double noise, max_time, timeout;
  double cooldown_seconds, cooldown_celsius; /* 0 for none */
  double deadline, weight;                   /* 0 where the suite gives none */
  tolerance tolerance;
  uint64_t seed;
  supplied_arrays inputs;
} case_settings;

/* The data that an earlier stage of a chain wrote for one input. */
typedef struct {
  const char *buffer; /* NULL for none */
  const void *data;
} received_array;

typedef struct {
  const cls_benchmark *benchmark;
  const char *variant;
  cls_type precision;
  memory_mode memory;
  unsigned in_flight;
  double rate;      /* frames a second; 0 for back to back */
  uint64_t size[3]; /* unused extents are 1 */
  cls_value params[CLS_MAX_KEYS];
  const char *stage_params; /* of a chain: the text that stands in for `params`; else NULL */
  cls_value knobs[MAX_KNOBS];
  uint64_t pinned_knobs; /* a bit for each item of `knobs` that the suite set */
  /* Set by the tuner. A user's kernel with no reference must then give the same output as it does
     with these knobs. */
  knob_set baseline_knobs;
  case_settings settings;
  received_array received;
  /* 0, except among frames: slot s alternates between the sets 2s and 2s + 1. The two differ only
     in the buffers that each frame uploads. */
  unsigned data_set;
  size_t index; /* among the cases of the suites; how a supervisor names the case to a worker */
  bool is_reference; /* the untimed run that gives a user's kernel its expected outputs */
  /* For an inherited value that the benchmark does not offer: why the case is skipped, and the
     size as written where the benchmark cannot hold it. Otherwise empty. */
  char skip_reason[256];
  char foreign_size[64];
} bench_case;

/* The knobs that the case pins. */
knob_set pins_of(const bench_case *item);
/* Pins these, and no others. */
void pin_knobs(bench_case *item, const knob_set *knobs);

/* Whether its iterations overlap, or follow a schedule. */
static inline bool case_runs_frames(const bench_case *item) {
  return item->in_flight > 1 || item->rate > 0;
}

/* In seconds; NaN for a case with neither a deadline nor a rate. */
double case_deadline(const bench_case *item);

/* The scope of an entry that names none. */
case_scope usual_scope(const cls_benchmark *benchmark);

/* The canonical text, as in the CSV's columns. */
void case_add_size(text *target, const bench_case *item);
void case_add_params(text *target, const bench_case *item);

/* The size and the parameters, for messages. */
void case_add_problem(text *target, const bench_case *item);

/* All that names the case, on one line, as `runner check` lists it. */
void case_add_line(text *line, const bench_case *item);

/* The part of a job that needs no device, as `broken_rule` sees it. It points into `item`. */
cls_job case_job(const bench_case *item);

/* The rule of its benchmark that the case breaks, or the error that the rule's code reported, or
   NULL. The text lasts until the next call. */
const char *case_broken_rule(const bench_case *item);

/* Whether a lower headline figure is the better one. */
static inline bool value_is_a_time(const cls_benchmark *benchmark) {
  return benchmark->unit == CLS_UNIT_MICROSECONDS || benchmark->unit == CLS_UNIT_NANOSECONDS;
}

#endif
