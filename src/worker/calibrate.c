/* Plans and builds a case. Knobs that the plan leaves open are first chosen by short timings, which
 * are not reported. */
#include "worker/calibrate.h"

#include "base/keys.h"
#include "execute/headline.h"
#include "execute/lifecycle.h"

#include <math.h>

enum { TRIAL_RUNS = 4 };

double time_prepared(execution *run, bool by_events, unsigned runs, unsigned repeats) {
  double shortest = NAN;
  if (!execution_load(run, false))
    return NAN;
  for (unsigned at = 0; at < runs; at++) {
    timing times;
    if (!iterate(run, repeats, &times))
      return NAN;
    shortest = fmin(shortest, by_events && times.kernel_by_events > 0 ? times.kernel_by_events
                                                                      : times.kernel_by_host);
  }
  return shortest;
}

/* Raises the count step by step from a short launch, so that no launch is long enough to trigger a
   display driver's watchdog. */
static bool calibrate(execution *run, knob_set *knobs, bool by_events) {
  size_t knob = run->job->calibration.knob;
  double start = run->job->calibration.start, wanted = run->job->calibration.seconds;
  double most = floor(run->item->benchmark->knobs[knob].maximum / start);
  for (double multiple = 1;;) {
    set_knob(knobs, knob, (cls_value){start * multiple, NULL});
    double seconds = time_prepared(run, by_events, 2, 1);
    if (isnan(seconds))
      return false;
    if (seconds >= wanted / 2 || multiple >= most)
      return true;
    multiple = fmin(most, ceil(multiple * fmin(32, wanted / seconds)));
    set_knob(knobs, knob, (cls_value){start * multiple, NULL});
    if (!execution_prepare(run, knobs))
      return false;
  }
}

static bool prepare_calibrated(execution *run, knob_set *knobs, bool by_events) {
  return execution_prepare(run, knobs) &&
         (!run->job->calibration.is_wanted || calibrate(run, knobs, by_events));
}

/* Work done each second; 0 for a candidate that fails. */
static double rate_of(execution *run, knob_set knobs, bool by_events) {
  if (!prepare_calibrated(run, &knobs, by_events))
    return 0;
  double seconds = time_prepared(run, by_events, TRIAL_RUNS, 1);
  return seconds > 0 ? headline_work(run->job) / seconds : 0;
}

/* Times each candidate for a knob, and keeps the fastest. They are copied first, because they
   belong to the current plan, which the first trial frees. */
static void choose(execution *run, knob_set *knobs, size_t knob, bool by_events) {
  const char *const *strings = run->job->candidates[knob];
  cls_value values[64];
  size_t count = 0;
  for (failure ignored = {0}; *strings && count < CLS_LENGTH(values); strings++)
    count += key_parse(&run->item->benchmark->knobs[knob], *strings, &values[count], &ignored);
  cls_value best = run->job->used.values[knob];
  double best_rate = 0;
  for (size_t at = 0; at < count; at++) {
    set_knob(knobs, knob, values[at]);
    double rate = rate_of(run, *knobs, by_events);
    if (rate > best_rate) {
      best_rate = rate;
      best = values[at];
    }
  }
  set_knob(knobs, knob, best);
}

static size_t first_unchosen_knob(const job *plan) {
  size_t knob = 0;
  while (knob < MAX_KNOBS && !plan->candidates[knob])
    knob++;
  return knob;
}

bool prepare_calibrated_case(execution *run, knob_set knobs, bool by_events) {
  for (;;) {
    bool prepared = execution_prepare(run, &knobs);
    size_t knob = first_unchosen_knob(run->job);
    if (knob == MAX_KNOBS)
      return prepared && (!run->job->calibration.is_wanted || calibrate(run, &knobs, by_events));
    choose(run, &knobs, knob, by_events);
  }
}
