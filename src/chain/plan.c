/* Plans each stage as a case of its own, and lets the chain's job take in its buffers and launches.
   The device then runs one ordinary plan. */
#include "chain/chain.h"

#include "base/random.h"
#include "chain/data.h"
#include "chain/merge.h"
#include "custom/kernel.h"
#include "plugin/plan.h"

bool runs_users_kernel(const cls_benchmark *benchmark) {
  bool does = benchmark_is_custom(benchmark);
  for (size_t at = 0; benchmark_is_chain(benchmark) && at < chain_of(benchmark)->stage_count; at++)
    does |= benchmark_is_custom(chain_of(benchmark)->stages[at].item.benchmark);
  return does;
}

bool expects_files(const cls_benchmark *benchmark) {
  bool does = benchmark_is_custom(benchmark) && custom_of(benchmark)->expected.count;
  for (size_t at = 0; benchmark_is_chain(benchmark) && at < chain_of(benchmark)->stage_count; at++)
    does |= expects_files(chain_of(benchmark)->stages[at].item.benchmark);
  return does;
}

static void copy_knob(knob_set *to, size_t position, const knob_set *from, size_t source) {
  if (from->known >> source & 1) {
    to->values[position] = from->values[source];
    to->known |= UINT64_C(1) << position;
  }
}

/* Picks one stage's knobs out of the chain's. */
static knob_set knobs_of_stage(const chain *whole, size_t stage, const knob_set *all) {
  knob_set own = {0};
  for (size_t at = 0; whole->knobs[at].name; at++)
    if (whole->knob_owners[at].stage == stage)
      copy_knob(&own, whole->knob_owners[at].knob, all, at);
  return own;
}

/* The first stage has the data that it would have alone. Later ones get seeds of their own, or two
   layers would have the same weights. */
bench_case chain_stage_case(const bench_case *item, size_t stage, const knob_set *knobs) {
  const chain *whole = chain_of(item->benchmark);
  bench_case own = whole->stages[stage].item;
  own.settings.seed = stage ? random_bits(item->settings.seed, stage) : item->settings.seed;
  own.data_set = item->data_set;
  own.baseline_knobs = knobs_of_stage(whole, stage, &item->baseline_knobs);
  knob_set pins = knobs_of_stage(whole, stage, knobs);
  pin_knobs(&own, &pins);
  return own;
}

/* The worker looks for knobs to choose and to calibrate in the chain's job. */
static void report_knobs(job *self, const chain *whole, size_t stage) {
  const job *part = self->stages[stage].plan;
  for (size_t at = 0; whole->knobs[at].name; at++) {
    size_t knob = whole->knob_owners[at].knob;
    if (whole->knob_owners[at].stage != stage)
      continue;
    copy_knob(&self->used, at, &part->used, knob);
    self->candidates[at] = part->candidates[knob];
    self->calibrated_knobs |= (part->calibrated_knobs >> knob & 1) << at;
    if (part->calibration.is_wanted && part->calibration.knob == knob) {
      self->calibration = part->calibration;
      self->calibration.knob = at;
    }
  }
}

static bool stage_builds(void *context, const char *file, const char *options) {
  const job_services *services = &((planned_stage *)context)->chain->services;
  return services->builds && services->builds(services->context, file, options);
}

static struct _cl_mem *stage_memory_object(void *context, size_t buffer) {
  const planned_stage *stage = context;
  const job_services *services = &stage->chain->services;
  return services->memory_object && stage->buffers
             ? services->memory_object(services->context, stage->buffers[buffer].on_device)
             : NULL;
}

static void plan_stage(job *self, const chain *whole, size_t number) {
  planned_stage *stage = &self->stages[self->stage_count++];
  *stage = (planned_stage){whole->stages[number].name,
                           chain_stage_case(self->item, number, &self->given), .chain = self};
  knob_set given = pins_of(&stage->item);
  stage->plan = job_plan(&stage->item, &self->device, &given,
                         (job_services){stage, stage_builds, stage_memory_object});
  report_knobs(self, whole, number);
}

static void plan_stages(cls_job *handle) {
  job *self = job_of(handle);
  const chain *whole = chain_of(self->item->benchmark);
  self->stages = arena_allocate(&self->pool, whole->stage_count, sizeof *self->stages);
  self->generate = chain_generate;
  for (size_t at = 0; at < whole->stage_count; at++) {
    plan_stage(self, whole, at);
    if (!stage_passes_error_on(&self->stages[at]) || !merge_last_stage(self))
      return;
  }
  merge_finish(self);
}

static void plan(cls_job *handle) {
  if (job_of(handle)->item->benchmark->variants == chain_benchmark.variants)
    cls_fail(handle, "only its suite knows what this chain does");
  cls_count_work(handle, .operations = 1);
}

/* The worker verifies each stage's own job, since a user's kernel needs runs of its reference. */
static void verify(cls_job *handle) {
  cls_fail(handle, "a chain is verified stage by stage");
}

const cls_benchmark chain_benchmark = {
    .interface_version = CLS_INTERFACE_VERSION,
    .name = "chain",
    .summary = "Stages that pass their outputs on, without leaving the device",
    .size_kind = CLS_SIZE_COUNT,
    .size_help = "the first stage's; a later stage takes the shape that it is given",
    .default_size = "1",
    .precisions = CLS_BIT(CLS_INT64 + 1) - CLS_BIT(CLS_FP16),
    .variants =
        (const cls_variant[]){{"tuned", "Named after its stages' variants", plan_stages}, {0}},
    .unit = CLS_UNIT_FRAMES,
    .work_help = "one frame, through all the stages",
    .tolerance_help = "each stage's own, on the data that it received",
    .plan = plan,
    .verify = verify,
};
