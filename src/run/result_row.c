/* Fills a row's cells. */
#include "run/result_row.h"

#include "base/elements.h"
#include "base/keys.h"
#include "config.h"
#include "plugin/registry.h"

#include <math.h>
#include <stdlib.h>
#include <sys/utsname.h>
#include <time.h>

static const char *keep(text *string, arena *pool) {
  const char *kept = arena_copy(pool, text_string(string));
  text_free(string);
  return kept;
}

static const char *knob_pairs(const bench_case *item, const cls_value *values, uint32_t known,
                              arena *pool) {
  text pairs = {0};
  keys_add_pairs(&pairs, item->benchmark->knobs, values, known);
  return keep(&pairs, pool);
}

void row_describe_case(row *record, const bench_case *item, const device *target, arena *pool) {
  const case_settings *settings = &item->settings;
  text size = {0}, params = {0};
  case_add_size(&size, item);
  case_add_params(&params, item);
  *record = (row){{[COLUMN_BENCHMARK] = item->benchmark->name,
                   [COLUMN_VARIANT] = item->variant,
                   [COLUMN_PRECISION] = precision_name(item->precision),
                   [COLUMN_SIZE] = keep(&size, pool),
                   [COLUMN_PARAMS] = keep(&params, pool),
                   [COLUMN_MEMORY] = mode_names[item->memory],
                   [COLUMN_SCOPE] = scope_names[settings->scope],
                   [COLUMN_CACHE] = cache_names[settings->cache],
                   [COLUMN_LABEL] = settings->label,
                   [COLUMN_UNIT] = benchmark_unit(item->benchmark, item->precision),
                   [COLUMN_TUNING] = knob_pairs(item, item->knobs, item->pinned_knobs, pool),
                   [COLUMN_BUILD_OPTIONS] = settings->build_options,
                   [COLUMN_DEVICE] = target->name,
                   [COLUMN_DEVICE_VERSION] = target->version,
                   [COLUMN_PLATFORM] = target->platform,
                   [COLUMN_DRIVER] = target->driver,
                   [COLUMN_SUITE] = settings->suite,
                   [COLUMN_RUNNER_VERSION] = PACKAGE_VERSION}};
  row_set_number(record, COLUMN_SEED, (double)settings->seed, pool);
  row_set_number(record, COLUMN_FORMAT, RESULTS_FORMAT, pool);
}

/* The caller frees them. */
static double *sorted_series(const outcome *rounds, size_t count, series which, size_t *length) {
  double *values = NULL;
  *length = 0;
  for (size_t round = 0; round < count; round++)
    for (size_t at = 0; at < rounds[round].found.sample_count; at++)
      *APPEND(values, *length) = rounds[round].samples[at].figures[which];
  sort_numbers(values, *length);
  return values;
}

static interval median_of_round(const outcome *round, series which) {
  size_t length = 0;
  double *values = sorted_series(round, 1, which, &length);
  interval found = median_interval(values, length);
  free(values);
  return found;
}

interval series_estimate(const outcome *rounds, size_t count, series which) {
  if (isnan(rounds->samples->figures[which]))
    return (interval){NAN, NAN, NAN};
  if (count == 1)
    return median_of_round(rounds, which);
  double *logarithms = heap_allocate(count, sizeof *logarithms);
  for (size_t round = 0; round < count; round++)
    logarithms[round] = log(median_of_round(&rounds[round], which).middle);
  interval found = trimmed_mean_interval(logarithms, count);
  free(logarithms);
  return (interval){exp(found.middle), exp(found.low), exp(found.high)};
}

static void add_figures(row *record, const outcome *rounds, size_t count, arena *pool) {
  interval value = series_estimate(rounds, count, SERIES_VALUE);
  row_set_number(record, COLUMN_VALUE, value.middle, pool);
  row_set_number(record, COLUMN_VALUE_LOW, value.low, pool);
  row_set_number(record, COLUMN_VALUE_HIGH, value.high, pool);
  interval times = {0, 0, 0};
  for (series phase = SERIES_FILL; phase <= SERIES_TOTAL; phase++) {
    times = series_estimate(rounds, count, phase);
    row_set_number(record, series_columns[phase], 1e3 * times.middle, pool);
  }
  row_set_number(record, COLUMN_TOTAL_LOW_MS, 1e3 * times.low, pool);
  row_set_number(record, COLUMN_TOTAL_HIGH_MS, 1e3 * times.high, pool);
  size_t length = 0;
  double *totals = sorted_series(rounds, count, SERIES_TOTAL, &length);
  row_set_number(record, COLUMN_MIN_MS, 1e3 * quantile(totals, length, 0), pool);
  row_set_number(record, COLUMN_P95_MS, 1e3 * quantile(totals, length, 0.95), pool);
  free(totals);
  row_set_number(record, COLUMN_ITERATIONS, (double)length, pool);
  row_set_number(record, COLUMN_ROUNDS, (double)count, pool);
  bool by_events = true;
  for (size_t round = 0; round < count; round++)
    by_events = by_events && rounds[round].found.by_events;
  record->cells[COLUMN_CLOCK] = clock_names[by_events ? TIMER_EVENT : TIMER_HOST];
}

static void add_conditions(row *record, const outcome *rounds, size_t count, arena *pool) {
  double hottest = NAN, megahertz = 0, joules = 0;
  for (size_t round = 0; round < count; round++) {
    const conditions *sensed = &rounds[round].found.sensed;
    hottest = fmax(hottest, sensed->temperature_c);
    megahertz += sensed->gpu_mhz / (double)count;
    joules += sensed->energy_j / (double)count;
  }
  row_set_number(record, COLUMN_TEMPERATURE_C, hottest, pool);
  row_set_number(record, COLUMN_GPU_MHZ, round(megahertz), pool);
  row_set_number(record, COLUMN_ENERGY_J, joules, pool);
  record->cells[COLUMN_GOVERNORS] = arena_copy(pool, rounds[count - 1].found.sensed.governors);
}

/* Each kind of warning once, as the first round to have it put it. A kind ends at its colon. */
static const char *pooled_warnings(const outcome *rounds, size_t count, arena *pool) {
  text all = {0};
  for (size_t round = 0; round < count; round++) {
    for (const char *next = rounds[round].found.warnings; *next; next += strspn(next, "; ")) {
      size_t length = strcspn(next, ";");
      if (!memmem(text_string(&all), all.length, next, strcspn(next, ":;"))) {
        text_separate(&all, "; ");
        text_add_bytes(&all, next, length);
      }
      next += length;
    }
  }
  return keep(&all, pool);
}

static void add_origin(row *record, arena *pool) {
  struct utsname machine;
  if (uname(&machine) == 0)
    record->cells[COLUMN_HOST] = arena_copy(pool, machine.nodename);
  char stamp[32];
  time_t now = time(NULL);
  strftime(stamp, sizeof stamp, "%Y-%m-%dT%H:%M:%SZ", gmtime(&now));
  record->cells[COLUMN_TIMESTAMP] = arena_copy(pool, stamp);
}

void row_add_outcomes(row *record, const bench_case *item, const outcome *rounds, size_t count,
                      arena *pool) {
  const findings *last = &rounds[count - 1].found;
  record->cells[COLUMN_STATUS] = status_names[last->status];
  record->cells[COLUMN_REASON] = arena_copy(pool, last->reason);
  record->cells[COLUMN_CHECK] = arena_copy(pool, last->check);
  record->cells[COLUMN_WARNINGS] = pooled_warnings(rounds, count, pool);
  record->cells[COLUMN_TUNING] = knob_pairs(item, last->knobs.values, last->knobs.known, pool);
  double error = last->error;
  if (last->status == STATUS_OK) {
    for (size_t round = 0; round < count; round++)
      error = fmax(error, rounds[round].found.error);
    add_figures(record, rounds, count, pool);
    add_conditions(record, rounds, count, pool);
  }
  row_set_number(record, COLUMN_ERROR, error, pool);
  row_set_number(record, COLUMN_TOLERANCE, last->tolerance, pool);
  row_set_number(record, COLUMN_BUILD_MS, 1e3 * rounds->found.build_seconds, pool);
  add_origin(record, pool);
}
