/* Takes each device through its passes. */
#include "run/tasks.h"

#include "base/arena_format.h"
#include "run/result_row.h"

#include <stdlib.h>

typedef struct {
  const schedule *work;
  const run_observer *observer;
  size_t first_row;
  supervisor workers;
} device_run;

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

size_t tasks_count_rounds(const schedule *work) {
  size_t total = 0;
  count_rounds(work, 0, work->count, &total);
  return total;
}

static bool tell(const device_run *run, run_event event) {
  return run->observer->on_event(run->observer->context, &event);
}

static bool finish_case(const device_run *run, size_t index, const bench_case *item,
                        case_history *history) {
  arena pool = {0};
  row record;
  row_describe_case(&record, item, run->workers.device, &pool);
  row_add_outcomes(&record, item, history->rounds, history->count, &pool);
  bool goes_on = tell(run, (run_event){EVENT_ROW, index, NULL, &record, history, &pool});
  history_free(history);
  arena_free(&pool);
  return goes_on;
}

/* Before the last round there is no row yet to give the cause. */
static bool abandon(const device_run *run, size_t index) {
  arena pool = {0};
  const char *note = arena_format(&pool,
                                  "the device keeps failing (%s), so the rest of its cases are not "
                                  "run. Once it works again, --resume continues.",
                                  run->workers.last_error.message);
  bool goes_on = tell(run, (run_event){EVENT_ABANDONED, index, .note = note});
  arena_free(&pool);
  return goes_on;
}

static bool run_round(device_run *run, size_t index, const bench_case *item, case_history *history,
                      bool is_last) {
  if (!tell(run, (run_event){EVENT_ROUND_BEGUN, .task = index}) ||
      !history_add_round(history, &run->workers, *item, run->first_row + index) ||
      !tell(run, (run_event){EVENT_ROUND_ENDED, .task = index}) ||
      (is_last && !finish_case(run, index, item, history)))
    return false;
  return !supervisor_has_given_up(&run->workers) || abandon(run, index);
}

/* False if the whole run must end. */
static bool run_device(device_run *run, size_t first, size_t end) {
  const schedule *work = run->work;
  case_history *histories = heap_allocate(end - first, sizeof *histories);
  bool goes_on = tell(run, (run_event){EVENT_DEVICE, .task = first});
  for (unsigned left = count_rounds(work, first, end, &(size_t){0}); left > 0; left--) {
    for (size_t at = first; at < end && goes_on && !supervisor_has_given_up(&run->workers); at++) {
      bench_case item;
      suites_case(work->suites, work->tasks[at].item, &item);
      if (pass_includes(&item, left))
        goes_on = run_round(run, at, &item, &histories[at - first], left == 1);
    }
    supervisor_rest(&run->workers);
  }
  for (size_t at = 0; at < end - first; at++)
    history_free(&histories[at]);
  free(histories);
  return goes_on;
}

void tasks_run(const schedule *work, const char *library, const char *dump_root, size_t first_row,
               const run_observer *observer) {
  for (size_t first = 0, end = 0; first < work->count; first = end) {
    size_t index = work->tasks[first].device;
    device_run run = {work,
                      observer,
                      first_row,
                      {library, &work->devices.items[index], index, dump_root,
                       .worker = {.on_wait = observer->wait, .wait_context = observer->context}}};
    if (!run_device(&run, first, end = schedule_device_end(work, first)))
      return;
  }
}
