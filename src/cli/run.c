/* runner SUITE.yaml...: runs suites, and writes one CSV. */
#include "base/interruption.h"
#include "cli/commands.h"
#include "cli/progress_bar.h"
#include "cli/run_summary.h"
#include "remote/fleet.h"
#include "run/outputs.h"
#include "run/tasks.h"

#include <stdio.h>

typedef struct {
  const invocation *call;
  schedule work;
  fleet targets;
  outputs files;
  console screen;
  run_summary summary;
  progress_bar bar;
  bool has_abandoned; /* a device that kept failing, or a target that was lost */
  failure *error;
} run_state;

static bool take_row(run_state *run, const run_event *event, const row *described) {
  bool written = outputs_add(&run->files, event->record, event->history->rounds,
                             event->history->count, event->pool, run->error);
  console_show_row(&run->screen, event->record, row_text(described, COLUMN_TUNING));
  run_summary_add(&run->summary, &run->screen, event->record);
  return written;
}

static bool on_event(void *context, const run_event *event) {
  run_state *run = context;
  arena pool = {0};
  row described;
  schedule_describe(&run->work, event->task, &described, &pool);
  if (event->kind == EVENT_ROUND_BEGUN)
    bar_begin_step(&run->bar, row_cells(&described, SHORT_NAME_SET, " ", &pool));
  else if (event->kind == EVENT_ROUND_ENDED)
    run->bar.done++;
  else
    bar_hide(&run->bar);
  if (event->kind == EVENT_DEVICE)
    console_show_device(&run->screen, &described);
  if (event->note)
    console_note(event->note);
  run->has_abandoned |= event->kind == EVENT_ABANDONED;
  bool goes_on = event->kind != EVENT_ROW || take_row(run, event, &described);
  arena_free(&pool);
  return goes_on;
}

static void redraw(void *context) {
  bar_draw(&((run_state *)context)->bar);
}

static exit_code verdict(const run_state *run) {
  const size_t *counts = run->summary.counts;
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
  run->screen = console_open(work);
  run->bar = bar_start(tasks_count_rounds(work));
  for (size_t at = 0; at < run->files.earlier.count; at++)
    run_summary_add(&run->summary, &run->screen, &run->files.earlier.rows[at]);
  if (run->files.earlier.count)
    fprintf(stderr, "Resuming: %zu done, %zu to run.\n", run->files.earlier.count, work->count);
  const char *dump_root = option_value(run->call, &dump_option);
  run_observer observer = {on_event, redraw, run};
  if (run->targets.count)
    fleet_run(&run->targets, work, run->files.samples.path, dump_root, run->files.rows + 1,
              &observer);
  else
    tasks_run(work, option_value(run->call, &library_option), dump_root, run->files.rows + 1,
              &observer);
  bar_finish(&run->bar);
  if (!run->error->failed)
    run_summary_print(&run->summary, &run->screen, text_string(&run->files.csv_path));
  if (interruption())
    fprintf(stderr, "Interrupted.%s\n",
            run->files.csv.is_regular ? " To continue, give --resume, and -o with that file." : "");
  exit_code code = interruption() ? EXIT_CASE_FAILED : verdict(run);
  run_summary_free(&run->summary);
  console_close(&run->screen);
  return code;
}

static exit_code run_suites(const invocation *call, failure *error) {
  run_state run = {call, .error = error};
  exit_code code = EXIT_BAD_INPUT;
  if (outputs_check(call, error) && fleet_read(&run.targets, call, error) &&
      schedule_read(&run.work, call, error)) {
    interruptions_catch();
    if (run.targets.count)
      code = fleet_assign(&run.targets, call, &run.work, error);
    else
      code = schedule_assign(&run.work, call, error) ? EXIT_FINE : EXIT_NO_DEVICE;
  }
  if (code == EXIT_FINE)
    code = outputs_open(&run.files, call, &run.work, error);
  if (code == EXIT_FINE)
    code = run_tasks(&run);
  if (!outputs_close(&run.files, error))
    code = EXIT_NOT_WRITTEN;
  fleet_close(&run.targets);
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
                                     &dump_option, &plugin_option, &on_option,
                                     &remote_binary_option, &library_option, &help_option),
                             run_suites};
