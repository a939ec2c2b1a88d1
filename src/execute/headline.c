/* Picks the time that a benchmark counts, and divides its work by it. */
#include "execute/headline.h"

#include <math.h>

double headline_seconds(const execution *run, const timing *times, bool by_events) {
  /* A map moves nothing by itself: the bytes cross as the host or the first kernel touches them. */
  bool is_in_place = mode_is_in_place[run->item->memory];
  switch (run->job->work.time) {
  case CLS_TIME_UPLOAD:
    return times->upload + (is_in_place ? times->fill + times->kernel_by_host : 0);
  case CLS_TIME_DOWNLOAD:
    return times->download + (is_in_place ? times->read : 0);
  case CLS_TIME_DISPATCH:
    return by_events ? times->dispatch : NAN;
  case CLS_TIME_ROUND_TRIP:
    return times->kernel_by_host;
  default:
    return by_events ? times->kernel_by_events : times->kernel_by_host;
  }
}

double headline_work(const job *plan) {
  return plan->item->benchmark->unit == CLS_UNIT_BYTES ? plan->work.bytes : plan->work.operations;
}

double headline_value(const job *plan, double seconds) {
  double work = headline_work(plan);
  switch (plan->item->benchmark->unit) {
  case CLS_UNIT_BYTES:
  case CLS_UNIT_OPERATIONS:
    return work / seconds * 1e-9;
  case CLS_UNIT_IMAGES:
  case CLS_UNIT_FRAMES:
    return work / seconds;
  case CLS_UNIT_MICROSECONDS:
    return seconds / work * 1e6;
  default:
    return seconds / work * 1e9;
  }
}
