/* Each helper kernel is a variant of an unlisted benchmark, so it is planned and run like one. */
#include "execute/helper_kernels.h"

#include "execute/buffers.h"
#include "execute/iteration.h"
#include "execute/kernels.h"
#include "execute/lifecycle.h"

#include <math.h>

static void plan_helpers(cls_job *public) {
  cls_program(public, "helpers/helpers.cl");
}

static void spin(cls_job *public) {
  cls_declare(public, .name = "state", .role = CLS_TABLE, .type = CLS_UINT32);
  cls_launch(public, "spin", cls_range_1d(1, 1), cls_arg_buffer("state"),
             cls_arg_scalar(CLS_UINT32, (double)cls_knob(public, "loops", 1)));
}

/* GPUs understate their last-level cache, so the buffer also grows with the device's memory. */
static void evict(cls_job *public) {
  const cls_device *facts = public->device;
  uint64_t bytes = cls_max(cls_max(3 * facts->cache_bytes, facts->global_bytes / 512), 32 << 20);
  bytes =
      cls_min(cls_min(bytes, 1 << 30), cls_min(facts->max_buffer_bytes, facts->global_bytes / 4));
  uint64_t run = facts->is_cpu ? 64 : 1, group = cls_min(64, facts->max_group_size);
  uint64_t items = cls_max(1, bytes / (16 * run * group)) * group;
  cls_declare(public, .name = "eviction buffer", .role = CLS_SCRATCH, .type = CLS_UINT32,
              .shape = {items, run, 4});
  cls_launch(public, "evict", cls_range_1d(items, group), cls_arg_buffer("eviction buffer"),
             cls_arg_index(run));
}

static const cls_benchmark helper_kernels = {
    .name = "helpers",
    .knobs = (const cls_key[]){{.name = "loops"}, {0}},
    .variants = (const cls_variant[]){{"spin", "", spin}, {"evict", "", evict}, {0}},
    .plan = plan_helpers};

#define HELPER_CASE(name)                                                                          \
  {                                                                                                \
    .benchmark = &helper_kernels, .variant = (name), .precision = CLS_FP32,                        \
    .settings = {.build_options = "", .scope = SCOPE_KERNEL},                                      \
  }
static const bench_case spin_case = HELPER_CASE("spin"), evict_case = HELPER_CASE("evict");

enum { FEWEST_LOOPS = 64, MOST_LOOPS = 1 << 28 };

static bool time_spin(execution *run, double loops, unsigned launches, timing *times) {
  return execution_prepare(run, &(knob_set){{{loops, NULL}}, 1}) && execution_load(run, false) &&
         iterate(run, launches, times);
}

/* Events are trusted as soon as one of their times agrees with the host's, because a busy host only
   ever measures too long. For that reason too, a disagreement counts only once the launches are
   long. Several launches are timed together, to expose drivers whose stamps start from a separate
   origin in each event. */
clock_check check_clocks(session *open) {
  enum { LAUNCHES = 4 };
  execution run = {.session = open, .item = &spin_case};
  double loops = FEWEST_LOOPS;
  clock_check verdict = EVENTS_WRONG;
  for (int disagreements = 0; verdict == EVENTS_WRONG && disagreements < 6;) {
    timing times;
    if (!time_spin(&run, loops, LAUNCHES, &times)) {
      verdict = DEVICE_FAILING;
      break;
    }
    double by_events = LAUNCHES * times.kernel_by_events, by_host = LAUNCHES * times.kernel_by_host;
    if (by_events > 1e-3 && by_events > 0.6 * by_host)
      verdict = EVENTS_TRUSTED;
    else if (by_host < 0.025 && loops < MOST_LOOPS)
      loops *= by_host < 1e-3 ? 4 : 2;
    else
      disagreements++;
  }
  execution_release(&run);
  return verdict;
}

static bool pass_on_failure(const execution *helper, execution *measured) {
  measured->job->is_skipped = helper->job->is_skipped;
  return fail(&measured->job->stop, "%s: %s",
              helper->item == &evict_case ? "evicting the cache" : "keeping the device busy",
              helper->job->stop.message);
}

bool evictor_prepare(execution *evictor, execution *measured) {
  *evictor = (execution){.session = measured->session, .item = &evict_case};
  return (execution_prepare(evictor, &(knob_set){0}) && execution_load(evictor, false) &&
          buffers_poison(evictor)) ||
         pass_on_failure(evictor, measured);
}

bool evict_cache(execution *evictor, execution *measured) {
  timing ignored;
  return iterate(evictor, 1, &ignored) || pass_on_failure(evictor, measured);
}

bool lead_in_prepare(execution *lead_in, execution *measured, double seconds) {
  *lead_in = (execution){.session = measured->session, .item = &spin_case};
  timing times;
  for (double loops = FEWEST_LOOPS; time_spin(lead_in, loops, 1, &times);) {
    double share = times.kernel_by_events / seconds;
    if (!(share < 1) || loops >= MOST_LOOPS)
      return true;
    loops = fmin(MOST_LOOPS, ceil(loops * fmin(16, 1.2 / share)));
  }
  return pass_on_failure(lead_in, measured);
}
