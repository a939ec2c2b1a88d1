/* Asks the driver about each kernel, and times the launches apart in iterations of their own. */
#include "worker/explain.h"

#include "base/clock.h"
#include "base/progress.h"
#include "base/statistics.h"
#include "execute/enqueue.h"
#include "execute/iteration.h"
#include "execute/kernels.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

enum { MOST_ITERATIONS = 9 };
static const double timing_seconds = 0.25;

static double kernel_figure(const execution *run, size_t launch, cl_kernel_work_group_info which) {
  cl_kernel kernel = run->kernels ? run->kernels[launch] : NULL;
  bool is_bytes = which == CL_KERNEL_PRIVATE_MEM_SIZE || which == CL_KERNEL_LOCAL_MEM_SIZE;
  cl_ulong bytes = 0;
  size_t items = 0;
  if (!kernel || cl.GetKernelWorkGroupInfo(kernel, run->session->device->id, which,
                                           is_bytes ? sizeof bytes : sizeof items,
                                           is_bytes ? (void *)&bytes : (void *)&items, NULL))
    return NAN;
  return is_bytes ? (double)bytes : (double)items;
}

static explained_launch describe_launch(const execution *run, size_t index) {
  const cls_kernel_call *call = &run->job->launches[index].call;
  explained_launch launch = {.count = 1,
                             .seconds = NAN,
                             .private_bytes = kernel_figure(run, index, CL_KERNEL_PRIVATE_MEM_SIZE),
                             .local_bytes = kernel_figure(run, index, CL_KERNEL_LOCAL_MEM_SIZE),
                             .group_limit = kernel_figure(run, index, CL_KERNEL_WORK_GROUP_SIZE),
                             .preferred_multiple = kernel_figure(
                                 run, index, CL_KERNEL_PREFERRED_WORK_GROUP_SIZE_MULTIPLE)};
  if (run->job->launches[index].is_marker)
    snprintf(launch.entry, sizeof launch.entry, "(library)");
  if (!call->entry)
    return launch;
  snprintf(launch.entry, sizeof launch.entry, "%s", call->entry);
  size_t global[3], group[3];
  launch.dimensions = kernels_extents(&call->range, global, group);
  for (size_t axis = 0; axis < 3; axis++) {
    launch.global[axis] = global[axis];
    launch.group[axis] = call->range.group[0] ? group[axis] : 0;
  }
  return launch;
}

static bool are_alike(const planned_launch *a, const planned_launch *b) {
  if (!a->call.entry || !b->call.entry)
    return a->call.entry == b->call.entry && a->is_marker == b->is_marker &&
           a->library.context == b->library.context;
  return a->program == b->program && strcmp(a->call.entry, b->call.entry) == 0 &&
         memcmp(&a->call.range, &b->call.range, sizeof a->call.range) == 0;
}

/* Sets each launch's line among the explained ones, or MOST_EXPLAINED if it has none. */
static void list_launches(const execution *run, size_t *line_of, explanation *out) {
  const planned_launch *launches = run->job->launches, *firsts[MOST_EXPLAINED];
  size_t lines = 0;
  for (size_t at = 0; at < run->job->launch_count; at++) {
    size_t line = 0;
    while (line < lines && !are_alike(firsts[line], &launches[at]))
      line++;
    bool is_bare_marker = launches[at].is_marker && !launches[at].library.enqueue;
    if (launches[at].kind != LAUNCH_TIMED || is_bare_marker) {
      line = MOST_EXPLAINED;
    } else if (line == MOST_EXPLAINED) {
      out->omitted++;
    } else if (line < lines) {
      out->launches[line].count++;
    } else {
      firsts[lines++] = &launches[at];
      *APPEND(out->launches, out->count) = describe_launch(run, at);
    }
    line_of[at] = line;
  }
}

/* Gives each line the median of a few iterations. */
static void time_lines(execution *run, bool by_events, const size_t *line_of, explanation *out) {
  double sums[MOST_EXPLAINED + 1][MOST_ITERATIONS] = {{0}}, start = clock_seconds();
  double *seconds = heap_allocate(run->job->launch_count, sizeof *seconds);
  size_t done = 0;
  while (done < MOST_ITERATIONS && (!done || clock_seconds() - start < timing_seconds) &&
         time_launches_apart(run, by_events, seconds)) {
    for (size_t at = 0; at < run->job->launch_count; at++)
      sums[line_of[at]][done] += seconds[at];
    done++;
  }
  out->timing_error = run->job->stop;
  for (size_t line = 0; done && line < out->count; line++) {
    sort_numbers(sums[line], done);
    out->launches[line].seconds = quantile(sums[line], done, 0.5);
  }
  free(seconds);
}

/* The timed programs are built without warnings, or loaded as binaries, so they have no logs. */
static void collect_logs(execution *run, text *log) {
  text_add(log, text_string(&run->build_log)); /* of a program that was refused */
  bool were_built = run->kernels && !log->length;
  for (size_t at = 0; were_built && at < run->job->program_count; at++)
    kernels_build_from_source(run, at, true, log, &(failure){0});
  if (log->length <= LONGEST_EXPLAINED_LOG)
    return;
  size_t rest = log->length - LONGEST_EXPLAINED_LOG;
  log->bytes[log->length = LONGEST_EXPLAINED_LOG] = '\0';
  text_format(log, "\n(and %zu more bytes)", rest);
}

void explain_case(execution *run, outcome *result) {
  explanation *out = &result->explained;
  out->is_given = true;
  out->is_library_call = run->job->step.enqueue != NULL;
  size_t *line_of = heap_allocate(run->job->launch_count, sizeof *line_of);
  progress(STAGE_HOST);
  list_launches(run, line_of, out);
  if (result->status == STATUS_OK && out->count)
    time_lines(run, result->by_events, line_of, out);
  collect_logs(run, &out->build_log);
  free(line_of);
}
