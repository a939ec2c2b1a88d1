/* Does the same useful work in every memory mode: fill, upload, launch, download, read. */
#include "execute/iteration.h"

#include "base/clock.h"
#include "base/progress.h"
#include "execute/buffers.h"
#include "execute/enqueue.h"

#include <math.h>

/* Adds the time since the last lap to a phase, so that the phases leave no gaps. */
static void lap(double *last, double *phase) {
  double now = clock_seconds();
  *phase += now - *last;
  *last = now;
}

uint64_t checksum(const void *array, size_t bytes) {
  uint64_t sums[8] = {0}, words[8];
  size_t whole = bytes - bytes % sizeof words;
  for (size_t at = 0; at < whole; at += sizeof words) {
#pragma GCC unroll 8
    for (size_t lane = 0; lane < 8; lane++) {
      memcpy(words + lane, (const char *)array + at + lane * sizeof *words, sizeof *words);
      sums[lane] += words[lane];
    }
  }
  uint64_t total = 0, rest[8] = {0};
  memcpy(rest, (const char *)array + whole, bytes - whole);
  for (size_t lane = 0; lane < 8; lane++)
    total += sums[lane] + rest[lane];
  return total;
}

uint64_t checksum_open(const device_buffer *memory) {
  uint64_t total = 0;
  for (size_t row = 0, bytes = buffer_row_bytes(memory); row < buffer_row_count(memory); row++)
    total += checksum(buffer_row(memory, row), bytes);
  return total;
}

/* Moves one buffer's data in or out, charging the host's pass and the hand-over apart. */
static bool hand_over(execution *run, size_t index, bool writes, timing *times, double *last) {
  job *plan = run->job;
  live_buffer *live = &run->buffers[index];
  region whole = {writes, 0, (size_t)plan->buffers[index].bytes, plan->work.non_blocking,
                  .by_rows = true};
  double *moving = writes ? &times->upload : &times->download;
  progress(STAGE_TRANSFERRING);
  if (!buffer_open(&live->memory, whole, &plan->stop))
    return false;
  lap(last, moving);
  if (writes)
    buffer_fill(&live->memory, live->master);
  else
    times->checksum += checksum_open(&live->memory);
  lap(last, writes ? &times->fill : &times->read);
  bool closed = buffer_close(&live->memory, &plan->stop);
  lap(last, moving);
  return closed;
}

static cl_ulong stamp(cl_event event, cl_profiling_info which) {
  cl_ulong nanoseconds = 0;
  return cl.GetEventProfilingInfo(event, which, sizeof nanoseconds, &nanoseconds, NULL)
             ? 0
             : nanoseconds;
}

/* The device cannot have taken longer than the host waited, give or take its timer's tick. */
static double plausible_seconds(cl_ulong from, cl_ulong to, double waited) {
  double seconds = (double)(to - from) * 1e-9;
  return from > 0 && to >= from && seconds <= 1.1 * waited + 2e-6 ? seconds : NAN;
}

/* A library's work begins once the marker before it has ended. */
static cl_ulong start_stamp(cl_event event, bool is_marker) {
  return stamp(event, is_marker ? CL_PROFILING_COMMAND_END : CL_PROFILING_COMMAND_START);
}

/* The iteration's own first and last events stand in where they are also a stage's. */
static void read_stage_events(execution *run, cl_event first, cl_event last, timing *times) {
  const job *plan = run->job;
  for (size_t at = 0; at < plan->stage_count; at++) {
    const planned_stage *stage = &plan->stages[at];
    cl_event *own = run->stage_events[at];
    cl_event end = own[1] ? own[1] : at + 1 == plan->stage_count ? last : first;
    cl_event start = stage->first_launch == stage->last_launch ? end : own[0] ? own[0] : first;
    times->stages[at] =
        (float)plausible_seconds(start_stamp(start, plan->launches[stage->first_launch].is_marker),
                                 stamp(end, CL_PROFILING_COMMAND_END), times->kernel_by_host);
  }
}

static void read_events(execution *run, cl_event first, cl_event last, timing *times) {
  cl_int status = CL_COMPLETE;
  if (OPENCL(&run->job->stop, GetEventInfo, last, CL_EVENT_COMMAND_EXECUTION_STATUS, sizeof status,
             &status, NULL) &&
      status < 0)
    opencl_ok(status, "a kernel", &run->job->stop);
  const job *plan = run->job;
  cl_ulong start = start_stamp(first, plan->step.enqueue);
  read_stage_events(run, first, last, times);
  times->kernel_by_events =
      plausible_seconds(start, stamp(last, CL_PROFILING_COMMAND_END), times->kernel_by_host);
  if (run->job->work.time != CLS_TIME_DISPATCH)
    return;
  times->dispatch =
      plausible_seconds(stamp(first, CL_PROFILING_COMMAND_QUEUED), start, times->kernel_by_host);
  if (times->dispatch == 0) /* both stamps fell within one tick */
    times->dispatch = run->session->device->timer_tick / 2;
}

/* In the kernel scope, only buffers that the kernels overwrite have to be uploaded again. */
static bool upload(execution *run, timing *times, double *last) {
  const job *plan = run->job;
  bool is_whole = run->item->settings.scope == SCOPE_END_TO_END;
  for (size_t at = 0; at < plan->buffer_count; at++) {
    cls_role role = plan->buffers[at].spec.role;
    if ((is_whole ? role_is_uploaded(role) : role_is_restored(role)) &&
        !hand_over(run, at, true, times, last))
      return false;
  }
  return true;
}

/* Queues the kernels and waits for them. `events` receives those of the first and the last. */
static void launch(execution *run, unsigned repeats, cl_event events[2], timing *times,
                   double *last) {
  progress(STAGE_RUNNING);
  bool is_queued = kernels_enqueue(run, repeats, &events[0], &events[1]);
  times->queueing = (clock_seconds() - *last) / repeats;
  if (is_queued)
    OPENCL(&run->job->stop, Finish, run->session->queue);
  lap(last, &times->kernel_by_host);
}

static void release_pair(cl_event events[2]) {
  for (size_t at = 0; at < 2; at++) {
    if (events[at])
      cl.ReleaseEvent(events[at]);
    events[at] = NULL;
  }
}

static void consume_events(execution *run, cl_event events[2], timing *times) {
  if (events[0] && !run->job->stop.failed)
    read_events(run, events[0], events[1] ? events[1] : events[0], times);
  release_pair(events);
  for (size_t at = 0; at < run->job->stage_count; at++)
    release_pair(run->stage_events[at]);
}

bool time_kernels_behind(execution *run, unsigned repeats, execution *lead_in, timing *retimed) {
  timing times = {.kernel_by_events = NAN};
  if (!buffers_refill(run))
    return false;
  double last = clock_seconds();
  cl_event events[2] = {NULL, NULL};
  if (!upload(run, &times, &last))
    return false;
  if (!kernels_enqueue(lead_in, 1, NULL, NULL))
    return fail(&run->job->stop, "%s", lead_in->job->stop.message);
  launch(run, repeats, events, &times, &last);
  consume_events(run, events, &times);
  retimed->kernel_by_events = times.kernel_by_events / repeats;
  memcpy(retimed->stages, times.stages, sizeof times.stages);
  return !run->job->stop.failed;
}

bool time_launches_apart(execution *run, bool by_events, double *seconds) {
  job *plan = run->job;
  if (!buffers_refill(run) || !upload(run, &(timing){0}, &(double){0}) ||
      !OPENCL(&plan->stop, Finish, run->session->queue))
    return false;
  for (size_t at = 0; at < plan->launch_count && !plan->stop.failed; at++) {
    seconds[at] = 0;
    if (plan->launches[at].kind != LAUNCH_TIMED)
      continue;
    progress(STAGE_RUNNING);
    timing times = {.kernel_by_events = NAN};
    cl_event events[2] = {NULL, NULL};
    double last = clock_seconds();
    if (kernels_enqueue_one(run, at, plan->launches[at].is_marker ? NULL : events))
      OPENCL(&plan->stop, Finish, run->session->queue);
    lap(&last, &times.kernel_by_host);
    consume_events(run, events, &times);
    seconds[at] =
        by_events && !isnan(times.kernel_by_events) ? times.kernel_by_events : times.kernel_by_host;
  }
  return !plan->stop.failed;
}

bool iterate(execution *run, unsigned repeats, timing *times) {
  job *plan = run->job;
  bool is_whole = run->item->settings.scope == SCOPE_END_TO_END;
  *times = (timing){.kernel_by_events = NAN, .dispatch = NAN};
  if (!buffers_refill(run))
    return false;
  double last = clock_seconds();
  cl_event events[2] = {NULL, NULL};
  if (!upload(run, times, &last))
    return false;
  launch(run, repeats, events, times, &last);
  for (size_t at = 0; is_whole && at < plan->buffer_count && !plan->stop.failed; at++)
    if (role_is_downloaded(plan->buffers[at].spec.role))
      hand_over(run, at, false, times, &last);

  consume_events(run, events, times);
  times->kernel_by_events /= repeats;
  times->total = times->kernel_by_host /= repeats;
  if (is_whole)
    times->total += times->fill + times->upload + times->download + times->read;
  else
    times->fill = times->upload = times->download = times->read = NAN;
  return !plan->stop.failed;
}
