/* A stage's own job is verified just as it would be alone, with its input from the stage before. */
#include "worker/stages.h"

#include "base/clock.h"
#include "base/elements.h"
#include "base/random.h"
#include "base/statistics.h"
#include "chain/data.h"
#include "custom/kernel.h"
#include "execute/buffers.h"
#include "execute/iteration.h"
#include "execute/lifecycle.h"
#include "worker/dump.h"
#include "worker/outputs.h"
#include "worker/reference.h"

#include <math.h>
#include <stdlib.h>

enum { MOST_ITERATIONS = 9 };
static const double timing_seconds = 0.1;

/* A benchmark's bounds assume finite inputs. A user's kernel has a reference that needs none. */
static void refuse_non_finite(job *plan, const planned_buffer *input) {
  double values[CLS_BLOCK];
  for (uint64_t first = 0; cls_is_float(input->spec.type) && first < input->count;
       first += CLS_BLOCK) {
    size_t count = cls_block_length(first, input->count);
    elements_load(input->spec.type, input->generated, (size_t)first, count, values);
    for (size_t at = 0; at < count; at++) {
      if (!isfinite(values[at])) {
        fail(&plan->stop, "it received NaN or infinity in %s, from which no result can be verified",
             input->spec.name);
        return;
      }
    }
  }
}

/* Presents a stage as a case of its own, for the runs of its reference. Those must poison the
   output with another pattern than the chain did, or two unwritten outputs would agree. A pattern
   is the count of poisonings plus the buffer's position, and the output comes later among the
   chain's buffers than among the stage's, so the count is raised by that difference. */
static execution execution_of_stage(const execution *run, planned_stage *stage) {
  size_t output = 0;
  while (output + 1 < stage->plan->buffer_count &&
         stage->plan->buffers[output].spec.role != CLS_OUTPUT)
    output++;
  unsigned offset = (unsigned)(stage->buffers[output].on_device - output);
  return (execution){run->session, &stage->item, stage->plan,
                     .poisonings = run->poisonings + offset};
}

static void verify_stage(execution *run, planned_stage *stage, bool is_first_check) {
  job *plan = stage->plan;
  const planned_buffer *input = stage->input;
  bool is_custom = benchmark_is_custom(stage->item.benchmark);
  uint64_t received = input ? hash_bytes(1, input->generated, (size_t)input->bytes) : 0;
  received = random_bits(received, stage->item.data_set) | 1;
  bool is_new = received != stage->verified_input;
  if (input && is_new && !is_custom)
    refuse_non_finite(plan, input);
  execution alone = execution_of_stage(run, stage);
  bool seeks_strays = is_custom && is_first_check && !stage->verified_input;
  stage->verified_input = received;
  if (!plan->stop.failed && (!seeks_strays || check_for_stray_writes(&alone)) &&
      (!plan->needs_reference || !is_new || reference_run(&alone))) {
    outputs_verify(&alone);
    if (plan->checked.mismatch.failed && plan->needs_reference && !plan->stop.failed)
      reference_explain(&alone);
  }
  text_add(&run->build_log, text_string(&alone.build_log));
  text_free(&alone.build_log);
}

/* A user's kernel that writes to its input makes the stage before it look wrong. To find that out,
   the kernel runs alone, and its input is compared before and after. The data that it received has
   been overwritten already, and a second write might not show, so floats are generated afresh.
   Integers are kept, since they may be indices, and random ones would reach out of bounds. */
static void check_input_is_kept(execution *run, planned_stage *stage) {
  if (!benchmark_is_custom(stage->item.benchmark) || stage->input->spec.role != CLS_INPUT)
    return;
  bench_case item = stage->item;
  if (cls_is_float(stage->input->spec.type))
    item.received = (received_array){0};
  execution alone = {run->session, .item = &item, .has_run_before = true};
  if (execution_prepare(&alone, &stage->plan->given) && execution_load(&alone, false) &&
      iterate(&alone, 1, &(timing){0}) &&
      !buffer_is_intact(&alone, (size_t)(stage->input - stage->plan->buffers))) {
    report_changed_input(stage->plan, stage->input->spec.name);
    stage_passes_checks_on(stage);
  }
  execution_release(&alone);
}

void stages_verify(execution *run, bool keeps_expected, bool is_first_check) {
  planned_stage *stages = run->job->stages, *end = stages + run->job->stage_count;
  for (planned_stage *each = stages; each < end; each++) {
    chain_share_run(each);
    each->plan->keeps_expected = keeps_expected;
  }
  for (planned_stage *each = stages; each < end; each++) {
    verify_stage(run, each, is_first_check);
    if (each->plan->checked.mismatch.failed && each + 1 < end)
      check_input_is_kept(run, each + 1);
    if (!stage_passes_checks_on(each))
      return;
  }
}

void stages_dump(const job *plan, const char *folder, failure *error) {
  for (size_t at = 0; at < plan->stage_count; at++)
    dump_buffers(plan->stages[at].plan, folder, plan->stages[at].name, error);
}

bool stages_time_if_needed(execution *run, outcome *result) {
  const job *plan = run->job;
  if (result->stage_count == plan->stage_count)
    return true;
  double sums[MAX_STAGES][MOST_ITERATIONS] = {{0}}, start = clock_seconds();
  double *seconds = heap_allocate(plan->launch_count, sizeof *seconds);
  size_t done = 0;
  for (; done < MOST_ITERATIONS && (!done || clock_seconds() - start < timing_seconds) &&
         time_launches_apart(run, false, seconds);
       done++)
    for (size_t stage = 0; stage < plan->stage_count; stage++)
      for (size_t at = plan->stages[stage].first_launch; at <= plan->stages[stage].last_launch;
           at++)
        sums[stage][done] += seconds[at];
  free(seconds);
  for (size_t stage = 0; done && stage < plan->stage_count; stage++)
    result->stage_seconds[result->stage_count++] = median(sums[stage], done);
  return !plan->stop.failed;
}
