/* Calls a benchmark's `plan`, and records what it declares in a job. */
#ifndef PLUGIN_PLAN_H
#define PLUGIN_PLAN_H

#include "plugin/job.h"

/* Records the benchmark's plan and the variant's. Look at `stop` afterwards. */
job *job_plan(const bench_case *item, const cls_device *facts, const knob_set *given,
              job_services services);

/* Records the problem alone: its buffers and its work, which no device changes. */
job *job_plan_problem(const bench_case *item);

#endif
