/* runner tune SUITE.yaml -o TUNED.yaml: searches the knobs, and writes a suite that pins them. */
#include "base/interruption.h"
#include "base/keys.h"
#include "cli/commands.h"
#include "cli/progress_bar.h"
#include "cli/result_files.h"
#include "cli/run_options.h"
#include "tune/tuner.h"

#include <stdio.h>

static const option tuned_option = {"output", 'o', "FILE",
                                    "The suite to write; - is standard output"};
static const option budget_option = {"budget", 0, "TIME",
                                     "How long to search for each case (default: 60s)"};
static const cls_key budget_key = {"--budget", "", CLS_SECONDS, "60s", 0.1, 86400, CLS_ANY, NULL};

static void on_begin(void *bar, const char *name) {
  bar_begin_step(bar, name);
}

static void on_end(void *context, const char *name, const char *remark) {
  progress_bar *bar = context;
  bar->done++;
  bar_hide(bar);
  text line = {0};
  text_add_printable(&line, name);
  text_add(&line, ": ");
  text_add_printable(&line, remark);
  fprintf(stderr, "%s\n", text_string(&line));
  text_free(&line);
}

static exit_code tune_all(const invocation *call, schedule *work, double budget, failure *error) {
  if (schedule_device_end(work, 0) < work->count) {
    fail(error, "tune works on one device at a time; pick one with --device");
    return EXIT_BAD_INPUT;
  }
  const char *path = option_value(call, &tuned_option);
  size_t count = count_searches(work);
  progress_bar bar = bar_start(count);
  fprintf(stderr, "Tuning %zu %s, for about %gs each.\n", count, count == 1 ? "case" : "cases",
          budget);
  tuning_result tuned = tune_schedule(work, budget, strcmp(path, "-") == 0 ? NULL : path,
                                      (tuning_observer){on_begin, on_end, {bar_draw, &bar}, &bar});
  bar_finish(&bar);
  exit_code code = EXIT_FINE;
  if (tuned.counts[STATUS_SKIPPED] == count) {
    fail(error, "every case was skipped");
    code = EXIT_NO_DEVICE;
  } else if (tuned.counts[STATUS_OK]) { /* what was found before an interruption is kept */
    code = save_output(call, path, &tuned.suite, NULL, error);
  }
  if (code == EXIT_FINE && tuned.counts[STATUS_OK] + tuned.counts[STATUS_SKIPPED] < count)
    code = EXIT_CASE_FAILED;
  text_free(&tuned.suite);
  return code;
}

static exit_code tune(const invocation *call, failure *error) {
  const char *path = option_value(call, &tuned_option), *time = option_value(call, &budget_option);
  arena pool = {0};
  run_options options = run_options_of(call, &pool);
  cls_value budget = {0, NULL};
  schedule work = {0};
  exit_code code = EXIT_BAD_INPUT;
  if (!path)
    fail(error, "tune needs the suite to write: -o TUNED.yaml");
  else if (key_parse(&budget_key, time ? time : budget_key.fallback, &budget, error) &&
           schedule_read(&work, &options, call->known, error))
    code = check_output(call, path, NULL, error);
  if (code == EXIT_FINE) {
    interruptions_catch();
    code = schedule_assign(&work, error);
  }
  if (code == EXIT_FINE)
    code = tune_all(call, &work, budget.number, error);
  schedule_free(&work);
  arena_free(&pool);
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
