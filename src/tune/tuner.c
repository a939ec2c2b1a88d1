/* Decides which cases share a search, and turns each search into an entry of the new suite. */
#include "tune/tuner.h"

#include "analysis/wording.h"
#include "base/interruption.h"
#include "chain/chain.h"
#include "results/row_list.h"
#include "run/result_row.h"
#include "suite/identity.h"
#include "suite/write.h"
#include "suite/yaml/emit.h"
#include "tune/confirmation.h"

#include <stdlib.h>

/* The rest of the budget is for the confirmation. */
static const double search_share = 0.75;

typedef struct {
  supervisor *workers;
  double budget;
  const char *home;
  tuning_observer observer;
  tuning_result result;
  uint64_t last_kernels; /* the kernels_key of the last case that was searched */
  search_result last_search;
} tuner;

/* For a user's kernel: the settings that its `tuning` spans. */
typedef struct {
  knob_set *items;
  size_t count;
} listed_knobs;

static void add_comment(text *suite, const char *indent, const char *remark) {
  text_format(suite, "%s# ", indent);
  text_add_printable(suite, remark);
  text_add(suite, "\n");
}

static bool run_trial(void *context, const bench_case *trial, outcome *result) {
  supervisor *workers = context;
  case_turn turn = {*trial, .share = 1, .problem = problem_key(trial), .dump_folder = ""};
  return !supervisor_has_given_up(workers) && supervisor_run(workers, &turn, result);
}

/* The same kernels run in every memory mode, so those cases share one search. Each still confirms
   the candidates for itself. */
static void search(tuner *self, const bench_case *item, listed_knobs listed, search_result *found) {
  trial_runner runner = {run_trial, self->workers};
  double seconds = search_share * self->budget;
  if (listed.count) {
    search_listed(runner, item, listed.items, listed.count, seconds, found);
    return;
  }
  bool is_repeat = kernels_key(item) == self->last_kernels;
  search_knobs(runner, item, is_repeat ? 0 : seconds, found);
  if (!found->has_first || found->first.status != STATUS_OK)
    return;
  if (is_repeat) {
    self->last_search.first = found->first;
    *found = self->last_search;
  }
  self->last_search = *found;
  self->last_kernels = kernels_key(item);
}

/* Pins the winner, and says how it went. */
static row_status decide(tuner *self, bench_case *item, const search_result *found, text *remark) {
  if (found->first.status != STATUS_OK) {
    text_format(remark, "%s: %s", status_names[found->first.status], found->first.reason);
    return found->first.status;
  }
  winner best = confirm_winner(self->workers, item, found);
  if (best.error.failed) {
    text_format(remark, "not tuned, as %s", best.error.message);
    return STATUS_ERROR;
  }
  pin_knobs(item, &best.knobs);
  if (best.beats_default)
    text_format(remark, "%.2fx the default's speed (%.2f to %.2f)", best.speedup.middle,
                best.speedup.low, best.speedup.high);
  else
    text_add(remark, found->tried             ? "nothing beat the default"
                     : found->ran_out_of_time ? "timing the default took the whole --budget"
                                              : "no knob to search");
  if (found->tried)
    text_format(remark, "; %zu more tried, %zu of them rejected", found->tried, found->rejected);
  if (found->wrong_count)
    text_format(remark, "; %zu gave wrong output (first %s)", found->wrong_count,
                found->first_wrong.message);
  if (best.dropped.failed)
    text_format(remark, "; a faster candidate failed when it was timed again (%s)",
                best.dropped.message);
  if (outcome_row_status(&found->first) == STATUS_UNVERIFIED)
    text_add(remark, "; unverified");
  return STATUS_OK;
}

static void tune_case(tuner *self, bench_case item, listed_knobs listed) {
  arena pool = {0};
  row record;
  row_describe_case(&record, &item, self->workers->device, &pool);
  const char *name = case_name(&record, SHORT_NAME_SET, " ", &pool);
  text remark = {0}, *suite = &self->result.suite;
  search_result found = {0};

  bool searches = !interruption() && !supervisor_has_given_up(self->workers);
  if (searches) {
    self->observer.on_begin(self->observer.context, name);
    search(self, &item, listed, &found);
  }
  if (found.has_first && !interruption())
    self->result.counts[decide(self, &item, &found, &remark)]++;
  else
    text_add(&remark, "not tuned, as the search ended early");
  if (searches)
    self->observer.on_end(self->observer.context, name, text_string(&remark));
  /* A value that the benchmark lacks would be an error on an entry of its own. */
  if (item.skip_reason[0]) {
    add_comment(suite, "  ", arena_format(&pool, "%s: %s", name, item.skip_reason));
  } else {
    add_comment(suite, "  ", text_string(&remark));
    suite_add_entry(suite, &item, self->home);
  }
  text_free(&remark);
  arena_free(&pool);
}

static void begin_suite(text *suite, const schedule *work) {
  arena pool = {0};
  const device_summary *device = work->tasks->device;
  add_comment(suite, "",
              arena_format(&pool, "Tuned for %s, driver %s.", device->name, device->driver));
  text_add(suite, "suite: ");
  yaml_add_quoted(suite, suites_name(work->suites));
  text_add(suite, "\ndevice: ");
  yaml_add_quoted(suite, device->name);
  text_add(suite, "\nbenchmarks:\n");
  arena_free(&pool);
}

/* Equal for the cases that come from one entry. */
static const void *entry_of(const bench_case *item) {
  return benchmark_is_chain(item->benchmark) ? chain_of(item->benchmark)->origin : item->benchmark;
}

static bool differ_only_in_knobs(const bench_case *item, const bench_case *other) {
  return group_key(item) == group_key(other) && problem_key(item) == problem_key(other) &&
         item->memory == other->memory && strcmp(item->variant, other->variant) == 0;
}

/* Only its author knows which values a user's kernel takes, so the cases that differ in `tuning`
   alone are the candidates of one search. Marks each but the first as covered by that search. */
static listed_knobs list_candidates(const schedule *work, size_t first, const bench_case *item,
                                    bool *is_covered) {
  listed_knobs listed = {0};
  for (size_t at = first; at < work->count && runs_users_kernel(item->benchmark); at++) {
    bench_case other;
    suites_case(work->suites, work->tasks[at].item, &other);
    /* A chain's later stages vary faster than the knobs of its earlier ones. */
    bool is_past = !benchmark_is_chain(item->benchmark) && problem_key(&other) != problem_key(item);
    if (entry_of(&other) != entry_of(item) || is_past)
      break;
    if (differ_only_in_knobs(item, &other)) {
      is_covered[at] = at > first;
      *APPEND(listed.items, listed.count) = pins_of(&other);
    }
  }
  return listed;
}

/* Returns the number of searches. With NULL for the tuner, it only counts them. */
static size_t each_search(tuner *self, const schedule *work) {
  bool *is_covered = heap_allocate(work->count, sizeof *is_covered);
  size_t count = 0;
  for (size_t at = 0; at < work->count; at++) {
    if (is_covered[at])
      continue;
    bench_case item;
    suites_case(work->suites, work->tasks[at].item, &item);
    listed_knobs listed = list_candidates(work, at, &item, is_covered);
    if (self)
      tune_case(self, item, listed);
    free(listed.items);
    count++;
  }
  free(is_covered);
  return count;
}

size_t count_searches(const schedule *work) {
  return each_search(NULL, work);
}

tuning_result tune_schedule(schedule *work, double budget, const char *home,
                            tuning_observer observer) {
  tuner self = {&work->tasks->owner->workers, budget, home, .observer = observer};
  self.workers->forgives_timeouts = true;
  self.workers->local.on_idle = observer.on_idle;
  supervisor_use_device(self.workers, work->tasks->device);
  begin_suite(&self.result.suite, work);
  each_search(&self, work);
  supervisor_stop_worker(self.workers);
  return self.result;
}
