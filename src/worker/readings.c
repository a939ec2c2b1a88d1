/* Both clocks are kept for every iteration, so that the host's can take over afterwards. */
#include "worker/readings.h"

#include "base/statistics.h"
#include "execute/headline.h"

#include <math.h>
#include <stdlib.h>

static double latency(const reading *one) {
  return one->times.total + (isnan(one->wait) ? 0 : one->wait);
}

void readings_add(readings *all, const reading *added) {
  double headline = headline_seconds(all->run, &added->times, all->by_events);
  all->seconds = heap_grow(all->seconds, all->count, sizeof *all->seconds);
  all->seconds[all->count] =
      (sample_times){headline > 0 ? headline : added->times.total, latency(added)};
  *APPEND(all->items, all->count) = *added;
}

static bool has_usable_stamps(const readings *all) {
  for (size_t at = 0; at < all->count; at++)
    if (!(all->items[at].times.kernel_by_events > 0))
      return false;
  return true;
}

/* Paced frames end at the rate at which they are due, unless they fall behind. That shows in two
   ways, neither of which rests on a single frame: latency grows, or the slots are never free. */
static double paced_period(const readings *all) {
  const bench_case *item = all->run->item;
  double *totals = heap_allocate(all->count, sizeof *totals), due_period = 1 / item->rate;
  for (size_t at = 0; at < all->count; at++)
    totals[at] = all->items[at].times.total;
  double when_busy = median(totals, all->count) / item->in_flight;
  free(totals);
  return fmax(when_busy, due_period + latency_growth(all->seconds, all->count, due_period));
}

static double frames_per_second(const readings *all) {
  const bench_case *item = all->run->item;
  if (item->settings.scope != SCOPE_END_TO_END)
    return NAN;
  return 1 / (item->rate > 0 ? paced_period(all) : all->period);
}

/* Gives each stage of a chain its median, unless some stamp is missing. */
static void publish_stages(const readings *all, outcome *result) {
  size_t stages = all->run->job->stage_count;
  double *seconds = heap_allocate(all->count, sizeof *seconds);
  bool are_known = true;
  for (size_t stage = 0; stage < stages; stage++) {
    for (size_t at = 0; at < all->count; at++)
      are_known &= !isnan(seconds[at] = all->items[at].times.stages[stage]);
    if (!are_known)
      break;
    result->stage_seconds[stage] = median(seconds, all->count);
  }
  result->stage_count = are_known ? stages : 0;
  free(seconds);
}

bool readings_publish(const readings *all, outcome *result) {
  job *plan = all->run->job;
  bool by_events = all->by_events && has_usable_stamps(all);
  if (all->by_events && !by_events)
    outcome_warn(result, "event stamps were unset or impossible, so the host's clock was used");
  if (plan->work.time == CLS_TIME_DISPATCH && !by_events)
    return job_skip(plan, "the time until a launch starts needs the device's event stamps");
  result->samples = heap_allocate(all->count, sizeof *result->samples);
  for (size_t at = 0; at < all->count; at++) {
    const reading *each = &all->items[at];
    const timing *times = &each->times;
    double value = headline_value(plan, headline_seconds(all->run, times, by_events));
    if (!(value > 0 && isfinite(value)))
      return fail(&plan->stop, "the time or the count of work gives no figure");
    double kernel = by_events ? times->kernel_by_events : times->kernel_by_host;
    result->samples[at] = (sample){each->ended_at,
                                   {value, each->wait, times->fill, times->upload, kernel,
                                    times->download, times->read, latency(each)}};
  }
  result->sample_count = all->count;
  if (by_events)
    publish_stages(all, result);
  result->work = headline_work(plan);
  result->by_events = by_events;
  result->value_on_host =
      !by_events || plan->work.time != CLS_TIME_KERNELS || all->run->session->device->facts.is_cpu;
  result->drift = drift_of(all->seconds, all->count);
  result->frames_per_second = frames_per_second(all);
  result->processor_seconds = all->processor_seconds;
  return true;
}

void readings_free(readings *all) {
  free(all->items);
  free(all->seconds);
  *all = (readings){.run = all->run, .by_events = all->by_events};
}
