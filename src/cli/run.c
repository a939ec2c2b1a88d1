/* runner SUITE.yaml...: runs suites, and writes one CSV. */
#include "run/run.h"
#include "analysis/wording.h"
#include "base/interruption.h"
#include "cli/commands.h"
#include "cli/explain.h"
#include "cli/progress_bar.h"
#include "cli/run_options.h"
#include "cli/run_summary.h"

#include <stdio.h>

typedef struct {
  const schedule *work;
  console screen;
  run_summary summary;
  progress_bar bar;
  text last_log; /* that --explain showed */
} run_display;

static void show_task_event(run_display *self, const run_event *event) {
  arena pool = {0};
  row described;
  schedule_describe(self->work, event->task, &described, &pool);
  if (event->kind == EVENT_TURN_BEGUN) {
    bar_begin_step(&self->bar, case_name(&described, SHORT_NAME_SET, " ", &pool));
  } else if (event->kind == EVENT_DEVICE) {
    bar_hide(&self->bar);
    console_show_devices(&self->screen, self->work, event->task);
  } else {
    bar_hide(&self->bar);
    console_show_row(&self->screen, event->record, row_text(&described, COLUMN_TUNING));
    if (event->explained)
      explanation_print(event->explained, &self->last_log);
    run_summary_add(&self->summary, &self->screen, event->record);
  }
  arena_free(&pool);
}

static void on_event(void *context, const run_event *event) {
  run_display *self = context;
  if (event->kind == EVENT_IDLE) {
    bar_draw(&self->bar);
  } else if (event->kind == EVENT_PROGRESS) {
    self->bar.done += event->turns;
  } else if (event->kind == EVENT_NOTE) {
    bar_hide(&self->bar);
    console_note(event->note);
  } else {
    show_task_event(self, event);
  }
}

static exit_code exit_code_of(const size_t *counts, size_t rows, failure *error) {
  size_t measured = counts[STATUS_OK] + counts[STATUS_UNVERIFIED];
  if (measured + counts[STATUS_SKIPPED] < rows)
    return EXIT_CASE_FAILED;
  if (measured || !counts[STATUS_SKIPPED]) /* a shard may be empty */
    return EXIT_FINE;
  fail(error, "every case was skipped");
  return EXIT_NO_DEVICE;
}

static exit_code run_and_show(schedule *work, outputs *files, failure *error) {
  run_display display = {work,
                         console_open(work),
                         {.ranks_knobs = work->options->explain},
                         .bar = bar_start(run_count_turns(work))};
  for (size_t at = 0; at < files->earlier.count; at++)
    run_summary_add(&display.summary, &display.screen, &files->earlier.rows[at]);
  if (files->earlier.count || files->outdated_rows || files->rounds.waiting)
    fprintf(stderr, "Resuming: %zu done, %zu to run.\n", files->earlier.count, work->count);
  if (files->outdated_rows)
    fprintf(stderr,
            "Of those to run, %zu run again: their kernels, inputs or settings have changed.\n",
            files->outdated_rows);
  if (files->rounds.waiting)
    fprintf(stderr, "Of those to run, %zu go on from their finished rounds.\n",
            files->rounds.waiting);
  bool is_complete = run_schedule(work, files, (run_observer){on_event, &display}, error);
  bar_finish(&display.bar);
  if (!error->failed)
    run_summary_print(&display.summary, text_string(&files->csv_path));
  if (!error->failed && work->sides.count > 1)
    fputs("To compare the sides, give that file to: runner diff --by side\n", stderr);
  if (interruption())
    fprintf(stderr, "Interrupted.%s\n",
            files->csv.is_regular ? " To continue, give --resume, and -o with that file." : "");
  exit_code code = error->failed ? EXIT_NOT_WRITTEN
                   : is_complete ? exit_code_of(display.summary.counts, files->rows, error)
                                 : EXIT_CASE_FAILED;
  run_summary_free(&display.summary);
  text_free(&display.last_log);
  console_close(&display.screen);
  return code;
}

static exit_code run_suites(const invocation *call, failure *error) {
  arena pool = {0};
  run_options options = run_options_of(call, &pool);
  schedule work = {0};
  outputs files = {0};
  exit_code code = EXIT_BAD_INPUT;
  if (outputs_check(&options, error) && schedule_read(&work, &options, call->known, error)) {
    interruptions_catch();
    code = schedule_assign(&work, error);
  }
  if (code == EXIT_FINE)
    code = outputs_open(&files, &work, error);
  if (code == EXIT_FINE)
    code = run_and_show(&work, &files, error);
  if (!outputs_close(&files, error))
    code = EXIT_NOT_WRITTEN;
  schedule_free(&work);
  arena_free(&pool);
  interruption_pass_on();
  return code;
}

const command run_command = {"run",
                             "SUITE.yaml...",
                             1,
                             UNLIMITED,
                             "Run the suites and write one CSV",
                             OPTIONS(&output_option, &force_option, &resume_option, &device_option,
                                     &set_option, &filter_option, &shard_option, &side_option,
                                     &tag_option, &samples_option, &dump_option, &explain_option,
                                     &plugin_option, &on_option, &remote_binary_option,
                                     &library_option, &help_option),
                             run_suites};
