/* Hands each target its tasks, and passes their events to one watcher as they arrive. */
#include "base/arena_format.h"
#include "base/interruption.h"
#include "process/protocol.h"
#include "remote/fleet.h"

#include <stdlib.h>

enum { TICK_MS = 100 };

typedef struct {
  const watcher *audience;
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
  wire_send(&one->far.carrier.line, &orders);
  wire_expect_life(&one->far.carrier.line, patience);
}

static void tell(listener *desk, const member *one, run_event event) {
  arena pool = {0};
  event.task += one->first_task;
  event.note = event.note ? arena_format(&pool, "%s: %s", one->far.name, event.note) : NULL;
  desk->goes_on = desk->goes_on && desk->audience->hear(desk->audience->context, &event);
  arena_free(&pool);
}

static void pass_on(listener *desk, const member *one, event_kind kind, message *taken) {
  arena pool = {0};
  row record;
  case_history history = {0};
  run_event event = {kind, .record = &record, .pool = &pool};
  take_event(taken, &event, one->task_count, &history,
             desk->dump_root ? arena_format(&pool, "%s/%zu", desk->dump_root, desk->next_row)
                             : NULL);
  record.cells[COLUMN_HOST] = one->far.name;
  if (!taken->is_damaged) {
    tell(desk, one, event);
    desk->next_row += kind == EVENT_ROW;
  }
  history_free(&history);
  arena_free(&pool);
}

/* False once nothing more will come from the target. */
static bool listen_to(listener *desk, member *one) {
  wire *line = &one->far.carrier.line;
  for (const char *said = NULL; (said = wire_take_line(line, WIRE_ERRORS));)
    tell(desk, one, (run_event){EVENT_NOTE, .note = said});
  message taken = {0};
  while (desk->goes_on && !taken.is_damaged && wire_take(line, &taken)) {
    size_t kind = take_index(&taken, RELAY_END + 1);
    if (kind == RELAY_END)
      return false;
    pass_on(desk, one, (event_kind)kind, &taken);
  }
  if (!taken.is_damaged && !wire_has_ended(line))
    return true;
  wire_end_stream(line, WIRE_OUTPUT);
  if (!interruption())
    tell(desk, one,
         (run_event){EVENT_ABANDONED,
                     .note = "the connection is lost. The rows so far are kept; to continue, give "
                             "--resume, and -o with their file."});
  return false;
}

void fleet_run(fleet *group, const schedule *work, bool wants_samples, const char *dump_root,
               size_t first_row, const watcher *audience) {
  listener desk = {audience, dump_root, first_row, true};
  member **busy = heap_allocate(group->count, sizeof *busy);
  wire **lines = heap_allocate(group->count, sizeof *lines);
  size_t count = 0;
  for (size_t at = 0; at < group->count; at++) {
    send_tasks(&group->members[at], work, group->patience, wants_samples, dump_root);
    if (group->members[at].task_count)
      busy[count++] = &group->members[at];
  }
  while (count > 0 && desk.goes_on && !interruption()) {
    for (size_t at = 0; at < count; at++)
      lines[at] = &busy[at]->far.carrier.line;
    wires_tend(lines, count, TICK_MS);
    for (size_t at = count; at-- > 0;)
      if (!listen_to(&desk, busy[at]))
        busy[at] = busy[--count];
    audience->wait(audience->context);
  }
  free(lines);
  free(busy);
}
