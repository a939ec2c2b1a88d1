/* Hands each target its tasks, and passes their events to one watcher as they arrive. */
#include "base/arena_format.h"
#include "base/interruption.h"
#include "process/protocol.h"
#include "remote/fleet.h"

#include <stdlib.h>

enum { TICK_MS = 100 };

typedef struct {
  const run_observer *observer;
  const char *dump_root;
  size_t next_row;
  bool goes_on;
} listener;

static void send_tasks(member *one, const schedule *work, double patience, bool wants_samples,
                       bool wants_dumps) {
  for (size_t at = 0; at < work->count; at++)
    if (work->hosts[work->tasks[at].device] == one->far.name && one->task_count++ == 0)
      one->first_task = at;
  text orders = {0};
  put_number(&orders, patience);
  put_count(&orders, wants_samples);
  put_count(&orders, wants_dumps);
  put_count(&orders, one->task_count);
  for (size_t at = one->first_task; at < one->first_task + one->task_count; at++) {
    put_count(&orders, work->tasks[at].device - one->first_device);
    put_count(&orders, work->tasks[at].item);
  }
  connection_send(&one->far.shell.line, &orders);
  connection_start_heartbeat(&one->far.shell.line, patience);
}

static void tell(listener *controller, const member *one, run_event event) {
  arena pool = {0};
  event.task += one->first_task;
  event.note = event.note ? arena_format(&pool, "%s: %s", one->far.name, event.note) : NULL;
  controller->goes_on =
      controller->goes_on && controller->observer->on_event(controller->observer->context, &event);
  arena_free(&pool);
}

static void pass_on(listener *controller, const member *one, event_kind kind, message *taken) {
  arena pool = {0};
  row record;
  case_history history = {0};
  run_event event = {kind, .record = &record, .pool = &pool};
  take_event(taken, &event, one->task_count, &history,
             controller->dump_root
                 ? arena_format(&pool, "%s/%zu", controller->dump_root, controller->next_row)
                 : NULL);
  record.cells[COLUMN_HOST] = one->far.name;
  if (!taken->is_damaged) {
    tell(controller, one, event);
    controller->next_row += kind == EVENT_ROW;
  }
  history_free(&history);
  arena_free(&pool);
}

/* False once nothing more will come from the target. */
static bool listen_to(listener *controller, member *one) {
  connection *line = &one->far.shell.line;
  for (const char *said = NULL; (said = connection_take_line(line, STREAM_ERRORS));)
    tell(controller, one, (run_event){EVENT_NOTE, .note = said});
  message taken = {0};
  while (controller->goes_on && !taken.is_damaged && connection_take(line, &taken)) {
    size_t kind = take_index(&taken, RELAY_END + 1);
    if (kind == RELAY_END)
      return false;
    pass_on(controller, one, (event_kind)kind, &taken);
  }
  if (!taken.is_damaged && !connection_has_ended(line))
    return true;
  connection_end_stream(line, STREAM_OUTPUT);
  if (!interruption())
    tell(controller, one,
         (run_event){EVENT_ABANDONED,
                     .note = "the connection is lost. The rows so far are kept; to continue, give "
                             "--resume, and -o with their file."});
  return false;
}

void fleet_run(fleet *group, const schedule *work, bool wants_samples, const char *dump_root,
               size_t first_row, const run_observer *observer) {
  listener controller = {observer, dump_root, first_row, true};
  member **busy = heap_allocate(group->count, sizeof *busy);
  connection **lines = heap_allocate(group->count, sizeof *lines);
  size_t count = 0;
  for (size_t at = 0; at < group->count; at++) {
    send_tasks(&group->members[at], work, group->patience, wants_samples, dump_root);
    if (group->members[at].task_count)
      busy[count++] = &group->members[at];
  }
  while (count > 0 && controller.goes_on && !interruption()) {
    for (size_t at = 0; at < count; at++)
      lines[at] = &busy[at]->far.shell.line;
    connections_poll(lines, count, TICK_MS);
    for (size_t at = count; at-- > 0;)
      if (!listen_to(&controller, busy[at]))
        busy[at] = busy[--count];
    observer->wait(observer->context);
  }
  free(lines);
  free(busy);
}
