/* Fills a row's cells. */
#include "run/result_row.h"

#include "base/arena_format.h"
#include "base/elements.h"
#include "base/keys.h"
#include "chain/chain.h"
#include "config.h"
#include "plugin/registry.h"

#include <math.h>
#include <stdlib.h>
#include <sys/utsname.h>
#include <time.h>

static const char *knob_pairs(const bench_case *item, const cls_value *values, uint64_t known,
                              arena *pool) {
  text pairs = {0};
  keys_add_pairs(&pairs, item->benchmark->knobs, values, known);
  return keep_text(&pairs, pool);
}

void row_describe_case(row *record, const bench_case *item, const device_summary *target,
                       arena *pool) {
  const case_settings *settings = &item->settings;
  text size = {0}, params = {0};
  case_add_size(&size, item);
  case_add_params(&params, item);
  *record = (row){{[COLUMN_BENCHMARK] = item->benchmark->name,
                   [COLUMN_VARIANT] = item->variant,
                   [COLUMN_PRECISION] = precision_name(item->precision),
                   [COLUMN_SIZE] = keep_text(&size, pool),
                   [COLUMN_PARAMS] = keep_text(&params, pool),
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
  row_set_number(record, COLUMN_IN_FLIGHT, item->in_flight, pool);
  row_set_number(record, COLUMN_RATE, item->rate > 0 ? item->rate : NAN, pool);
  row_set_number(record, COLUMN_DEADLINE_MS, 1e3 * case_deadline(item), pool);
  row_set_number(record, COLUMN_WEIGHT, settings->weight > 0 ? settings->weight : NAN, pool);
  row_set_number(record, COLUMN_SEED, (double)settings->seed, pool);
  row_set_number(record, COLUMN_FORMAT, RESULTS_FORMAT, pool);
}

static void set_interval(row *record, column middle, column low, column high, interval figure,
                         double scale, arena *pool) {
  row_set_number(record, middle, scale * figure.middle, pool);
  row_set_number(record, low, scale * figure.low, pool);
  row_set_number(record, high, scale * figure.high, pool);
}

/* One round's figure is in the row already, and alone in a cell a spreadsheet would reformat it. */
static const char *list_rounds(const measurement *figure, double scale, arena *pool) {
  text list = {0};
  for (size_t at = 0; figure->round_count > 1 && at < figure->round_count; at++)
    text_format(&list, "%s%.5g", at ? " " : "", scale * figure->rounds[at]);
  return keep_text(&list, pool);
}

static void add_extremes(row *record, const member *source, arena *pool) {
  enum { FEWEST_FOR_P99 = 100 };
  const outcome *rounds = source->rounds;
  double *totals = NULL;
  size_t length = 0;
  for (size_t round = 0; round < source->round_count; round++)
    for (size_t at = 0; at < rounds[round].sample_count; at++)
      *APPEND(totals, length) = rounds[round].samples[at].figures[SERIES_TOTAL];
  sort_numbers(totals, length);
  row_set_number(record, COLUMN_MIN_MS, 1e3 * quantile(totals, length, 0), pool);
  row_set_number(record, COLUMN_P95_MS, 1e3 * quantile(totals, length, 0.95), pool);
  if (length >= FEWEST_FOR_P99)
    row_set_number(record, COLUMN_P99_MS, 1e3 * quantile(totals, length, 0.99), pool);
  row_set_number(record, COLUMN_MAX_MS, 1e3 * quantile(totals, length, 1), pool);
  double deadline = case_deadline(&source->item), late = 0;
  for (size_t at = 0; at < length; at++)
    late += totals[at] > deadline;
  if (!isnan(deadline))
    row_set_number(record, COLUMN_LATE, late / (double)length, pool);
  row_set_number(record, COLUMN_ITERATIONS, (double)length, pool);
  free(totals);
}

static void add_throughput(row *record, const member *source, arena *pool) {
  measurement rate = member_throughput(source, pool);
  row_set_number(record, COLUMN_FRAMES_PER_S, rate.estimate.middle, pool);
  if (record->cells[COLUMN_FRAMES_PER_S])
    record->cells[COLUMN_ROUND_FRAMES_PER_S] = list_rounds(&rate, 1, pool);
  double processor = 0;
  for (size_t round = 0; round < source->round_count; round++)
    processor += source->rounds[round].processor_seconds / (double)source->round_count;
  row_set_number(record, COLUMN_HOST_CPU_MS, 1e3 * processor, pool);
}

/* Each stage's median over the rounds: "conv2d=0.12 relu=0.03". */
static const char *list_stages(const member *source, arena *pool) {
  const chain *whole = chain_of(source->item.benchmark);
  double *seconds = arena_allocate(pool, source->round_count, sizeof *seconds);
  text list = {0};
  for (size_t stage = 0; stage < whole->stage_count; stage++) {
    for (size_t round = 0; round < source->round_count; round++)
      seconds[round] = source->rounds[round].stage_seconds[stage];
    text_format(&list, "%s%s=%.4g", stage ? " " : "", whole->stages[stage].name,
                1e3 * median(seconds, source->round_count));
  }
  return keep_text(&list, pool);
}

static void add_figures(row *record, const member *source, arena *pool) {
  measurement value = member_measurement(source, SERIES_VALUE, pool);
  measurement total = member_measurement(source, SERIES_TOTAL, pool);
  set_interval(record, COLUMN_VALUE, COLUMN_VALUE_LOW, COLUMN_VALUE_HIGH, value.estimate, 1, pool);
  set_interval(record, COLUMN_TOTAL_MS, COLUMN_TOTAL_LOW_MS, COLUMN_TOTAL_HIGH_MS, total.estimate,
               1e3, pool);
  for (series each = SERIES_WAIT; each < SERIES_TOTAL; each++)
    row_set_number(record, series_columns[each],
                   1e3 * member_measurement(source, each, pool).estimate.middle, pool);
  add_extremes(record, source, pool);
  add_throughput(record, source, pool);
  row_set_number(record, COLUMN_WORK, source->rounds->work, pool);
  row_set_number(record, COLUMN_ROUNDS, (double)source->round_count, pool);
  record->cells[COLUMN_ROUND_VALUES] = list_rounds(&value, 1, pool);
  record->cells[COLUMN_ROUND_TOTAL_MS] = list_rounds(&total, 1e3, pool);
  if (benchmark_is_chain(source->item.benchmark))
    record->cells[COLUMN_STAGE_MS] = list_stages(source, pool);
  record->cells[COLUMN_BATCH] = arena_copy(pool, source->batch);
  row_set_number(record, COLUMN_HOST_PROBE_MS, 1e3 * member_host_probe(source, pool), pool);
  row_set_number(record, COLUMN_VALUE_ON_HOST, source->rounds->value_on_host, pool);
  bool by_events = true;
  for (size_t round = 0; round < source->round_count; round++)
    by_events = by_events && source->rounds[round].by_events;
  record->cells[COLUMN_CLOCK] = clock_names[by_events ? TIMER_EVENT : TIMER_HOST];
}

static void add_conditions(row *record, const outcome *rounds, size_t count, arena *pool) {
  double hottest = NAN, megahertz = 0, joules = 0, metered_seconds = 0;
  for (size_t round = 0; round < count; round++) {
    const conditions *sensed = &rounds[round].sensed;
    hottest = fmax(hottest, sensed->temperature_c);
    megahertz += sensed->gpu_mhz / (double)count;
    joules += sensed->energy_j / (double)count;
    metered_seconds += sensed->energy_seconds;
  }
  row_set_number(record, COLUMN_TEMPERATURE_C, hottest, pool);
  row_set_number(record, COLUMN_GPU_MHZ, round(megahertz), pool);
  if (metered_seconds >= 0.5)
    row_set_number(record, COLUMN_ENERGY_J, joules, pool);
  record->cells[COLUMN_GOVERNORS] = arena_copy(pool, rounds[count - 1].sensed.governors);
}

/* A busy host makes some round drift one way or the other, so only the rounds' median counts. */
static void add_drift(text *warnings, const outcome *rounds, size_t count, arena *pool) {
  double *drifts = arena_allocate(pool, count, sizeof *drifts);
  for (size_t round = 0; round < count; round++)
    drifts[round] = rounds[round].drift;
  sort_numbers(drifts, count);
  if (drifts[count / 2] < 1 || drifts[(count - 1) / 2] > 1) {
    text_separate(warnings, "; ");
    text_format(warnings, "drift: time %+.0f%%", 100 * (quantile(drifts, count, 0.5) - 1));
  }
}

/* Each kind of warning once, as the first round to have it put it. A kind ends at its colon. */
static const char *pooled_warnings(const outcome *rounds, size_t count, arena *pool) {
  text all = {0};
  for (size_t round = 0; round < count; round++) {
    for (const char *next = rounds[round].warnings; *next; next += strspn(next, "; ")) {
      size_t length = strcspn(next, ";");
      if (!memmem(text_string(&all), all.length, next, strcspn(next, ":;"))) {
        text_separate(&all, "; ");
        text_add_bytes(&all, next, length);
      }
      next += length;
    }
  }
  if (rounds[count - 1].status == STATUS_OK)
    add_drift(&all, rounds, count, pool);
  return keep_text(&all, pool);
}

static void add_origin(row *record, arena *pool) {
  struct utsname machine;
  if (!record->cells[COLUMN_HOST] && uname(&machine) == 0)
    record->cells[COLUMN_HOST] = arena_copy(pool, machine.nodename);
  char stamp[32];
  time_t now = time(NULL);
  strftime(stamp, sizeof stamp, "%Y-%m-%dT%H:%M:%SZ", gmtime_r(&now, &(struct tm){0}));
  record->cells[COLUMN_TIMESTAMP] = arena_copy(pool, stamp);
}

void row_add_rounds(row *record, const member *source, arena *pool) {
  const bench_case *item = &source->item;
  const outcome *rounds = source->rounds, *last = &rounds[source->round_count - 1];
  size_t count = source->round_count;

  record->cells[COLUMN_STATUS] = status_names[outcome_row_status(last)];
  record->cells[COLUMN_REASON] = arena_copy(pool, last->reason);
  record->cells[COLUMN_CHECK] = arena_copy(pool, last->verified.method);
  record->cells[COLUMN_WARNINGS] = pooled_warnings(rounds, count, pool);
  record->cells[COLUMN_TUNING] = knob_pairs(item, last->knobs.values, last->knobs.known, pool);
  double error = last->verified.error;
  if (last->status == STATUS_OK) {
    for (size_t round = 0; round < count; round++)
      error = fmax(error, rounds[round].verified.error);
    add_figures(record, source, pool);
    add_conditions(record, rounds, count, pool);
  }
  row_set_number(record, COLUMN_ERROR, error, pool);
  row_set_number(record, COLUMN_TOLERANCE, last->verified.tolerance, pool);
  row_set_number(record, COLUMN_BUILD_MS, 1e3 * rounds->build_seconds, pool);
  add_origin(record, pool);
}
