/* runner SUITE.yaml...: runs suites, and writes one CSV. */
#include "cli/commands.h"
#include "cli/console.h"
#include "cli/outputs.h"
#include "cli/progress_bar.h"
#include "engine/rounds.h"
#include "engine/summary.h"

#include <stdio.h>
#include <stdlib.h>

typedef struct {
  const invocation *call;
  schedule work;
  outputs files;
  console screen;
  progress_bar bar;
  bool has_abandoned; /* a device that kept failing */
  failure *error;
} run_state;

/* The most rounds of any task in the range; `total` grows by those of each. */
static unsigned count_rounds(const schedule *work, size_t first, size_t end, size_t *total) {
  unsigned most = 1;
  for (size_t at = first; at < end; at++) {
    bench_case item;
    suites_case(work->suites, work->tasks[at].item, &item);
    most = item.settings.rounds > most ? item.settings.rounds : most;
    *total += item.settings.rounds;
  }
  return most;
}

static bool finish_case(run_state *run, row *record, const bench_case *item, case_history *history,
                        arena *pool) {
  const char *pinned = row_text(record, COLUMN_TUNING);
  row_add_outcomes(record, item, history->rounds, history->count, pool);
  bar_hide(&run->bar);
  bool written =
      outputs_add(&run->files, record, history->rounds, history->count, pool, run->error);
  console_show_row(&run->screen, record, pinned);
  console_count(&run->screen, record);
  history_free(history);
  return written;
}

static bool run_round(run_state *run, supervisor *boss, const bench_case *item, size_t row_number,
                      case_history *history, bool is_last) {
  arena pool = {0};
  row record;
  row_describe_case(&record, item, boss->device, &pool);
  bar_begin_step(&run->bar, row_cells(&record, COLUMN_BIT(COLUMN_SCOPE) - 1, " ", &pool));
  bool goes_on = history_add_round(history, boss, *item, row_number);
  run->bar.done++;
  if (goes_on && is_last)
    goes_on = finish_case(run, &record, item, history, &pool);
  if (goes_on && supervisor_has_given_up(boss)) {
    bar_hide(&run->bar);
    fprintf(stderr,
            "runner: the device keeps failing, so the rest of its cases are not run. Once it "
            "works again, --resume continues.\n");
    run->has_abandoned = true;
  }
  arena_free(&pool);
  return goes_on;
}

/* False if the whole run must end. */
static bool run_device(run_state *run, size_t first, size_t end) {
  const schedule *work = &run->work;
  size_t index = work->tasks[first].device, first_row = run->files.rows + 1;
  supervisor boss = {option_value(run->call, &library_option), &work->devices.items[index], index,
                     option_value(run->call, &dump_option),
                     .worker = {.on_wait = bar_draw, .wait_context = &run->bar}};
  bar_hide(&run->bar);
  console_show_device(&run->screen, boss.device);
  case_history *histories = heap_allocate(end - first, sizeof *histories);
  bool goes_on = true;
  for (unsigned left = count_rounds(work, first, end, &(size_t){0}); left > 0; left--) {
    for (size_t at = 0; at < end - first && goes_on && !supervisor_has_given_up(&boss); at++) {
      bench_case item;
      suites_case(work->suites, work->tasks[first + at].item, &item);
      if (pass_includes(&item, left))
        goes_on = run_round(run, &boss, &item, first_row + at, &histories[at], left == 1);
    }
    supervisor_rest(&boss);
  }
  for (size_t at = 0; at < end - first; at++)
    history_free(&histories[at]);
  free(histories);
  return goes_on;
}

static exit_code verdict(const run_state *run) {
  const size_t *counts = run->screen.counts;
  if (run->error->failed)
    return EXIT_NOT_WRITTEN;
  if (run->has_abandoned || counts[STATUS_OK] + counts[STATUS_SKIPPED] < run->files.rows)
    return EXIT_CASE_FAILED;
  if (counts[STATUS_OK] || !counts[STATUS_SKIPPED]) /* a shard may be empty */
    return EXIT_FINE;
  fail(run->error, "every case was skipped");
  return EXIT_NO_DEVICE;
}

static exit_code run_tasks(run_state *run) {
  const schedule *work = &run->work;
  size_t steps = 0;
  count_rounds(work, 0, work->count, &steps);
  run->screen = console_open(work);
  run->bar = bar_start(steps);
  for (size_t at = 0; at < run->files.earlier.count; at++)
    console_count(&run->screen, &run->files.earlier.rows[at]);
  if (run->files.earlier.count)
    fprintf(stderr, "Resuming: %zu done, %zu to run.\n", run->files.earlier.count, work->count);
  for (size_t first = 0, end = 0; first < work->count; first = end)
    if (!run_device(run, first, end = schedule_device_end(work, first)))
      break;
  bar_finish(&run->bar);
  if (!run->error->failed)
    console_summarise(&run->screen, text_string(&run->files.csv_path));
  if (interruption())
    fprintf(stderr, "Interrupted.%s\n",
            run->files.csv.is_regular ? " To continue, give --resume, and -o with that file." : "");
  exit_code code = interruption() ? EXIT_CASE_FAILED : verdict(run);
  console_close(&run->screen);
  return code;
}

static exit_code run_suites(const invocation *call, failure *error) {
  run_state run = {call, .error = error};
  exit_code code = EXIT_BAD_INPUT;
  if (outputs_check(call, error) && schedule_read(&run.work, call, error)) {
    interruptions_catch();
    code = schedule_assign(&run.work, call, error)
               ? outputs_open(&run.files, call, &run.work, error)
               : EXIT_NO_DEVICE;
  }
  if (code == EXIT_FINE)
    code = run_tasks(&run);
  if (!outputs_close(&run.files, error))
    code = EXIT_NOT_WRITTEN;
  schedule_free(&run.work);
  interruption_pass_on();
  return code;
}

const command run_command = {"run",
                             "SUITE.yaml...",
                             1,
                             UNLIMITED,
                             "Run the suites and write one CSV",
                             OPTIONS(&output_option, &force_option, &resume_option, &device_option,
                                     &set_option, &filter_option, &shard_option, &samples_option,
                                     &dump_option, &plugin_option, &library_option, &help_option),
                             run_suites};
