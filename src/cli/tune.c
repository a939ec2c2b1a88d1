/* runner tune SUITE.yaml -o TUNED.yaml: searches the knobs, and writes a suite that pins them. */
#include "base/interruption.h"
#include "base/keys.h"
#include "cli/commands.h"
#include "cli/progress_bar.h"
#include "cli/result_files.h"
#include "custom/kernel.h"
#include "results/row_list.h"
#include "run/result_row.h"
#include "run/schedule.h"
#include "suite/write.h"
#include "tune/confirmation.h"

#include <stdio.h>
#include <stdlib.h>

static const option tuned_option = {"output", 'o', "FILE",
                                    "The suite to write; - is standard output"};
static const option budget_option = {"budget", 0, "TIME",
                                     "How long to search for each case (default: 60s)"};
static const cls_key budget_key = {"--budget", "", CLS_SECONDS, "60s", 0.1, 86400, CLS_ANY, NULL};

/* The rest of the budget is for the finals. */
static const double search_share = 0.75;

typedef struct {
  supervisor workers;
  progress_bar bar;
  double budget;
  text suite;
  const char *home; /* the file that it goes to, or NULL */
  knob_set *listed; /* for a user's kernel: the settings that its `tuning` spans */
  size_t listed_count;
  text last_problem; /* the last case searched, but for its memory mode */
  search_result last_search;
  size_t counts[STATUS_COUNT];
} tuner;

static void add_comment(text *suite, const char *indent, const char *remark) {
  text_format(suite, "%s# ", indent);
  text_add_printable(suite, remark);
  text_add(suite, "\n");
}

/* The same kernels run in every memory mode, so those cases share one search, and hold their own
   finals. */
static bool search(tuner *self, const bench_case *item, search_result *found) {
  if (self->listed_count)
    return search_listed(&self->workers, item, self->listed, self->listed_count,
                         search_share * self->budget, found);
  bench_case problem = *item;
  problem.memory = MODE_COPY;
  text string = {0};
  suite_add_entry(&string, &problem, NULL);
  bool is_repeat = strcmp(text_string(&string), text_string(&self->last_problem)) == 0;
  bool searched =
      search_knobs(&self->workers, item, is_repeat ? 0 : search_share * self->budget, found);
  if (found->first.status == STATUS_OK) {
    findings own = found->first;
    if (!is_repeat)
      self->last_search = *found;
    *found = self->last_search;
    found->first = own;
    text_clear(&self->last_problem);
    text_add(&self->last_problem, text_string(&string));
  }
  text_free(&string);
  return searched;
}

/* Pins the winner, and says how it went. */
static void decide(tuner *self, bench_case *item, const search_result *found, text *remark) {
  self->counts[found->first.status]++;
  if (found->first.status != STATUS_OK) {
    text_format(remark, "%s: %s", status_names[found->first.status], found->first.reason);
    return;
  }
  winner best = confirm_winner(&self->workers, item, found);
  pin_knobs(item, &best.knobs);
  if (best.beats_default)
    text_format(remark, "%.2fx the default's speed (%.2f to %.2f)", best.speedup.middle,
                best.speedup.low, best.speedup.high);
  else
    text_add(remark, found->tried ? "nothing beat the default" : "no knob to search");
  if (found->tried)
    text_format(remark, "; %zu more tried, %zu of them rejected", found->tried, found->rejected);
}

static void tune_case(tuner *self, bench_case item, bool searches) {
  arena pool = {0};
  row record;
  row_describe_case(&record, &item, self->workers.device, &pool);
  const char *name = row_cells(&record, SHORT_NAME_SET, " ", &pool);
  bar_begin_step(&self->bar, name);
  text remark = {0}, line = {0};
  search_result found;
  if (searches && search(self, &item, &found))
    decide(self, &item, &found, &remark);
  else
    text_add(&remark, "not tuned, as the search ended early");
  self->bar.done++;
  bar_hide(&self->bar);
  text_add_printable(&line, arena_format(&pool, "%s: %s", name, text_string(&remark)));
  if (searches)
    fprintf(stderr, "%s\n", text_string(&line));
  /* A value that the benchmark lacks would be an error on an entry of its own. */
  if (item.skip_reason[0]) {
    add_comment(&self->suite, "  ", arena_format(&pool, "%s: %s", name, item.skip_reason));
  } else {
    add_comment(&self->suite, "  ", text_string(&remark));
    suite_add_entry(&self->suite, &item, self->home);
  }
  text_free(&remark);
  text_free(&line);
  arena_free(&pool);
}

static void begin_suite(tuner *self, const schedule *work) {
  arena pool = {0};
  const device *target = self->workers.device;
  add_comment(&self->suite, "",
              arena_format(&pool, "Tuned for %s, driver %s.", target->name, target->driver));
  text_add(&self->suite, "suite: ");
  text_add_json(&self->suite, suites_name(work->suites));
  text_add(&self->suite, "\ndevice: ");
  text_add_json(&self->suite, target->name);
  text_add(&self->suite, "\nbenchmarks:\n");
  arena_free(&pool);
}

static bool is_same_problem(const bench_case *a, const bench_case *b) {
  bool is_same = a->benchmark == b->benchmark && a->precision == b->precision &&
                 memcmp(a->size, b->size, sizeof a->size) == 0;
  for (size_t at = 0; at < CLS_MAX_KEYS; at++)
    is_same = is_same && a->params[at].number == b->params[at].number &&
              a->params[at].word == b->params[at].word;
  return is_same;
}

/* Only its author knows which values a user's kernel takes, so the cases that differ in `tuning`
   alone are the candidates of one search. Marks each but the first as a rival. */
static void list_rivals(tuner *self, const schedule *work, size_t first, const bench_case *item,
                        bool *is_rival) {
  self->listed_count = 0;
  for (size_t at = first; at < work->count && benchmark_is_custom(item->benchmark); at++) {
    bench_case other;
    suites_case(work->suites, work->tasks[at].item, &other);
    if (!is_same_problem(item, &other))
      return;
    if (other.memory == item->memory) {
      is_rival[at] = at > first;
      *APPEND(self->listed, self->listed_count) = pins_of(&other);
    }
  }
}

/* Returns the number of searches; with `runs` false, only counts them. */
static size_t each_search(tuner *self, const schedule *work, bool runs) {
  bool *is_rival = heap_allocate(work->count, sizeof *is_rival);
  size_t count = 0;
  for (size_t at = 0; at < work->count; at++) {
    if (is_rival[at])
      continue;
    bench_case item;
    suites_case(work->suites, work->tasks[at].item, &item);
    list_rivals(self, work, at, &item, is_rival);
    self->workers.timeouts = 0; /* those were candidates' faults, not the device's */
    if (runs)
      tune_case(self, item, !interruption() && !supervisor_has_given_up(&self->workers));
    free(self->listed);
    self->listed = NULL;
    count++;
  }
  free(is_rival);
  return count;
}

static exit_code tune_all(const invocation *call, const schedule *work, double budget,
                          failure *error) {
  if (schedule_device_end(work, 0) < work->count) {
    fail(error, "tune works on one device at a time; pick one with --device");
    return EXIT_BAD_INPUT;
  }
  size_t index = work->tasks->device;
  const char *path = option_value(call, &tuned_option);
  tuner self = {{option_value(call, &library_option), &work->devices.items[index], index, NULL,
                 .worker = {.on_wait = bar_draw, .wait_context = &self.bar}},
                .budget = budget,
                .home = strcmp(path, "-") == 0 ? NULL : path};
  size_t count = each_search(&self, work, false);
  self.bar = bar_start(count);
  begin_suite(&self, work);
  fprintf(stderr, "Tuning %zu %s, for up to %gs each.\n", count, count == 1 ? "case" : "cases",
          budget);
  each_search(&self, work, true);
  supervisor_rest(&self.workers);
  bar_finish(&self.bar);
  exit_code code = EXIT_FINE;
  if (self.counts[STATUS_SKIPPED] == count) {
    fail(error, "every case was skipped");
    code = EXIT_NO_DEVICE;
  } else if (self.counts[STATUS_OK]) { /* what was found before an interruption is kept */
    code = save_output(call, path, &self.suite, NULL, error);
  }
  if (code == EXIT_FINE && self.counts[STATUS_OK] + self.counts[STATUS_SKIPPED] < count)
    code = EXIT_CASE_FAILED;
  text_free(&self.suite);
  text_free(&self.last_problem);
  return code;
}

static exit_code tune(const invocation *call, failure *error) {
  const char *path = option_value(call, &tuned_option), *time = option_value(call, &budget_option);
  cls_value budget = {0, NULL};
  schedule work = {0};
  exit_code code = EXIT_BAD_INPUT;
  if (!path)
    fail(error, "tune needs the suite to write: -o TUNED.yaml");
  else if (key_parse(&budget_key, time ? time : budget_key.fallback, &budget, error) &&
           schedule_read(&work, call, error))
    code = check_output(call, path, NULL, error);
  if (code == EXIT_FINE) {
    interruptions_catch();
    code = schedule_assign(&work, call, error) ? tune_all(call, &work, budget.number, error)
                                               : EXIT_NO_DEVICE;
  }
  schedule_free(&work);
  fflush(stdout);
  interruption_pass_on();
  return code;
}

const command tune_command = {"tune",
                              "SUITE.yaml...",
                              1,
                              UNLIMITED,
                              "Search the knobs, and write a suite with the winners pinned",
                              OPTIONS(&tuned_option, &budget_option, &force_option, &device_option,
                                      &set_option, &filter_option, &plugin_option, &library_option,
                                      &help_option),
                              tune};
