/* Takes a case from its plan to the point where it can run. */
#include "execute/lifecycle.h"

#include "base/progress.h"
#include "execute/buffers.h"
#include "execute/capacity.h"
#include "execute/enqueue.h"
#include "execute/kernels.h"
#include "plugin/plan.h"

static struct _cl_mem *memory_object(void *context, size_t buffer) {
  const execution *run = context;
  return run->buffers ? buffer_kernel_object(&run->buffers[buffer].memory) : NULL;
}

/* Releases the kernels and a library's state, and keeps the buffers. */
static void release_commands(execution *run) {
  if (run->kernels) { /* after an error, commands may still be queued */
    progress(STAGE_RELEASING);
    cl.Finish(run->session->queue);
  }
  if (run->has_prepared_step && run->job->step.release)
    run->job->step.release(run->job->step.state);
  run->has_prepared_step = false;
  kernels_release(run);
}

static cls_device planned_facts(const session *open) {
  cls_device facts = open->device->facts;
  /* Most plans lay their groups along the first dimension. */
  facts.max_group_size = cls_min(facts.max_group_size, facts.max_group_extents[0]);
  if (open->group_limit)
    facts.max_group_size = cls_min(facts.max_group_size, open->group_limit);
  return facts;
}

job *execution_plan(execution *run, const knob_set *knobs) {
  cls_device facts = planned_facts(run->session);
  progress(STAGE_HOST);
  return job_plan(run->item, &facts, knobs, (job_services){run, kernels_try_build, NULL});
}

/* A kernel's limit on its group size shows only once it is built. If the plan is past that limit,
   it is made again for a device with that limit. */
static bool plan_and_build(execution *run, const knob_set *knobs) {
  cls_device facts = planned_facts(run->session);
  job_services services = {run, kernels_try_build, memory_object};
  for (;;) {
    progress(STAGE_HOST);
    run->job = job_plan(run->item, &facts, knobs, services);
    uint64_t limit = UINT64_MAX;
    if (run->job->stop.failed || !plan_fits(run) || !kernels_create(run, &limit))
      return false;
    if (limit == UINT64_MAX)
      return true;
    if (limit == 0 || limit >= facts.max_group_size)
      return job_skip(run->job, "a kernel takes groups of at most %llu work-items here",
                      (unsigned long long)limit);
    facts.max_group_size = limit;
    kernels_release(run);
    job_free(run->job);
  }
}

bool execution_prepare(execution *run, const knob_set *knobs) {
  release_commands(run);
  run->session->refused_group = 0;
  execution former = *run;
  run->job = NULL;
  run->buffers = NULL;
  bool planned = plan_and_build(run, knobs);
  if (planned)
    buffers_take_over(run, &former);
  buffers_release(&former);
  job_free(former.job);
  return planned && memory_suffices(run) && buffers_allocate(run);
}

bool execution_lower_group_limit(execution *run) {
  session *open = run->session;
  uint64_t limit = open->refused_group / 2;
  /* A group that is past the present limit was set by the suite, and a new plan would repeat it. */
  if (limit == 0 || (open->group_limit && open->refused_group > open->group_limit))
    return false;
  open->group_limit = limit;
  return true;
}

bool execution_load(execution *run, bool exact) {
  job *plan = run->job;
  for (size_t at = 0; plan->public.exact != exact && at < plan->buffer_count; at++)
    if (plan->buffers[at].spec.role != CLS_TABLE)
      run->buffers[at].is_generated = run->buffers[at].is_loaded = false;
  plan->public.exact = exact;
  if (!buffers_load(run) || !kernels_bind(run))
    return false;
  if (buffers_reset_packed(run) && !kernels_run_untimed(run, LAUNCH_PACKING))
    return false;
  if (plan->step.prepare && !run->has_prepared_step) {
    progress(STAGE_COMPILING);
    run->has_prepared_step = true;
    cls_opencl handles = execution_handles(run);
    plan->step.prepare(&plan->public, &handles, plan->step.state);
  }
  return !plan->stop.failed;
}

void execution_keep_only_inputs(execution *run) {
  release_commands(run);
  buffers_release_device_memory(run);
  text_free(&run->build_log);
  run->session->group_limit = 0;
  *run = (execution){.session = run->session, .job = run->job, .buffers = run->buffers};
}

void execution_release(execution *run) {
  release_commands(run);
  buffers_release(run);
  job_free(run->job);
  text_free(&run->build_log);
  *run = (execution){.session = run->session, .item = run->item};
}
