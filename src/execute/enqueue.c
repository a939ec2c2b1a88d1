/* Turns recorded launches into OpenCL commands. */
#include "execute/enqueue.h"

#include "base/progress.h"

#include <pthread.h>

cl_uint kernels_extents(const cls_range *range, size_t global[3], size_t group[3]) {
  for (size_t axis = 0; axis < 3; axis++) {
    group[axis] = (size_t)cls_max(1, range->group[axis]);
    global[axis] = (size_t)cls_round_up(cls_max(1, range->global[axis]), group[axis]);
  }
  return range->global[2] ? 3 : range->global[1] ? 2 : 1;
}

/* A library's own event covers one of its kernels at most, so markers bracket the calls. */
static bool mark(execution *run, cl_event *event) {
  return run->session->device->facts.version < 120 || !cl.EnqueueMarkerWithWaitList ||
         OPENCL(&run->job->stop, EnqueueMarkerWithWaitList, run->session->queue, 0, NULL, event);
}

/* Frames in flight have a thread each, and a plugin need not be safe for threads. */
static pthread_mutex_t one_at_a_time = PTHREAD_MUTEX_INITIALIZER;

static bool enqueue_marker(execution *run, const planned_launch *launch, cl_event *event) {
  if (launch->library.enqueue) {
    cls_opencl handles = execution_handles(run);
    pthread_mutex_lock(&one_at_a_time);
    launch->library.enqueue(launch->library.context, &handles);
    pthread_mutex_unlock(&one_at_a_time);
  }
  return !run->job->stop.failed && (!event || mark(run, event));
}

bool kernels_enqueue_one(execution *run, size_t index, cl_event *event) {
  job *plan = run->job;
  const planned_launch *launch = &plan->launches[index];
  if (launch->is_marker)
    return enqueue_marker(run, launch, event);
  if (!launch->call.entry)
    return buffer_copy(&run->buffers[launch->from].memory, &run->buffers[launch->to].memory,
                       (size_t)plan->buffers[launch->from].bytes, event, &plan->stop);
  const cls_range *range = &launch->call.range;
  size_t global[3], group[3];
  cl_uint axes = kernels_extents(range, global, group);
  cl_int status = cl.EnqueueNDRangeKernel(run->session->queue, run->kernels[index], axes, NULL,
                                          global, range->group[0] ? group : NULL, 0, NULL, event);
  if (status == CL_OUT_OF_RESOURCES)
    run->session->refused_group = group_items(range);
  return opencl_ok(status, "clEnqueueNDRangeKernel", &plan->stop);
}

static bool enqueue_steps(execution *run, unsigned repeats, cl_event *first, cl_event *last) {
  job *plan = run->job;
  cls_opencl handles = execution_handles(run);
  pthread_mutex_lock(&one_at_a_time);
  mark(run, first);
  for (unsigned repeat = 0; repeat < repeats && !plan->stop.failed; repeat++)
    plan->step.enqueue(&plan->public, &handles, plan->step.state);
  pthread_mutex_unlock(&one_at_a_time);
  return !plan->stop.failed && mark(run, last);
}

/* Where to keep the event of a launch that begins or ends a stage of a chain; else NULL. */
static cl_event *stage_event(execution *run, size_t launch) {
  for (size_t at = 0; at < run->job->stage_count; at++) {
    const planned_stage *stage = &run->job->stages[at];
    if (launch == stage->first_launch || launch == stage->last_launch)
      return &run->stage_events[at][launch == stage->last_launch];
  }
  return NULL;
}

bool kernels_enqueue(execution *run, unsigned repeats, cl_event *first, cl_event *last) {
  const job *plan = run->job;
  if (plan->step.enqueue)
    return enqueue_steps(run, repeats, first, last);
  bool takes_snapshots = run->is_freshly_poisoned;
  run->is_freshly_poisoned = false;
  size_t total = 0, done = 0;
  for (size_t at = 0; at < plan->launch_count; at++)
    total += plan->launches[at].kind == LAUNCH_TIMED ? repeats : 0;
  for (unsigned repeat = 0; repeat < repeats; repeat++) {
    for (size_t at = 0; at < plan->launch_count; at++) {
      launch_kind kind = plan->launches[at].kind;
      if (kind == LAUNCH_SNAPSHOT && takes_snapshots && !kernels_enqueue_one(run, at, NULL))
        return false;
      if (kind != LAUNCH_TIMED)
        continue;
      done++;
      cl_event *of_stage = repeat + 1 == repeats ? stage_event(run, at) : NULL;
      if (!kernels_enqueue_one(run, at, done == 1 ? first : done == total ? last : of_stage))
        return false;
    }
  }
  return true;
}

bool kernels_run_untimed(execution *run, launch_kind kind) {
  progress(STAGE_RUNNING);
  for (size_t at = 0; at < run->job->launch_count; at++)
    if (run->job->launches[at].kind == kind &&
        !(kernels_enqueue_one(run, at, NULL) &&
          OPENCL(&run->job->stop, Finish, run->session->queue)))
      return false;
  return true;
}
