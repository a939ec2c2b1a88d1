/* Each target has a thread, which waits for its replies. A lock guards files and observer. */
#include "run/run.h"

#include "base/arena_format.h"
#include "base/interruption.h"
#include "run/batches.h"
#include "run/dump_folder.h"
#include "run/result_row.h"
#include "run/resume.h"
#include "run/round_policy.h"

#include <pthread.h>
#include <stdlib.h>
#include <unistd.h>

typedef struct {
  schedule *work;
  outputs *files;
  run_observer observer;
  failure *error;
  pthread_mutex_t lock;
} shared_run;

typedef struct {
  shared_run *run;
  machine *sides; /* of one target */
  pthread_t thread;
  bool has_thread, is_complete;
} machine_run;

size_t run_count_turns(const schedule *work) {
  size_t total = 0;
  for (size_t at = 0; at < work->count; at++) {
    bench_case item;
    suites_case(work->suites, work->tasks[at].item, &item);
    total += most_rounds(&item.settings);
  }
  return total;
}

static void tell(shared_run *run, run_event event) {
  pthread_mutex_lock(&run->lock);
  run->observer.on_event(run->observer.context, &event);
  pthread_mutex_unlock(&run->lock);
}

static void tell_note(machine_run *self, const char *note) {
  arena pool = {0};
  const target *remote = self->sides->remote;
  tell(self->run,
       (run_event){EVENT_NOTE,
                   .note = remote ? arena_format(&pool, "%s: %s", remote->name, note) : note});
  arena_free(&pool);
}

static void on_idle(void *context) {
  machine_run *self = context;
  connection *link = self->sides->workers.target;
  for (const char *line = NULL; link && (line = connection_take_line(link, STREAM_ERRORS));)
    tell_note(self, line);
  tell(self->run, (run_event){.kind = EVENT_IDLE});
}

/* Arrays are dumped in the first round. A resumed case that has no dump must therefore start again.
 */
static bool lacks_its_dump(const member *restored) {
  return restored->dump_folder.length && member_is_measured(restored) &&
         (restored->rounds->dump_error.failed ||
          access(text_string(&restored->dump_folder), F_OK) != 0);
}

static void prepare(void *context, member *added) {
  shared_run *run = context;
  added->wants_explanation = run->work->options->explain;
  if (run->files->dump_root)
    dump_add_waiting_folder(&added->dump_folder, run->files->dump_root, run->work, added->task);
  pthread_mutex_lock(&run->lock);
  checkpoint_restore(&run->files->rounds, added);
  if (lacks_its_dump(added)) {
    member_forget_rounds(added);
    checkpoint_forget(&run->files->rounds, added->task, run->error);
  }
  pthread_mutex_unlock(&run->lock);
  added->earlier_knobs = resumed_knobs(&run->work->tasks[added->task], &added->item);
  if (added->round_count) {
    member_use_device(added);
    supervisor_learn_picks(added->workers, &added->rounds[added->round_count - 1].picks);
    tell(run, (run_event){EVENT_PROGRESS, added->task, .turns = added->round_count});
  }
  /* An interrupted run may have left arrays there. */
  if (run->files->dump_root && !added->round_count)
    dump_discard(text_string(&added->dump_folder));
}

static void before_turn(void *context, const member *next) {
  tell(context, (run_event){EVENT_TURN_BEGUN, .task = next->task});
}

static void after_turn(void *context, const member *last) {
  tell(context, (run_event){EVENT_PROGRESS, last->task, .turns = 1});
}

static bool save_round(void *context, const member *const *members, size_t count) {
  shared_run *run = context;
  pthread_mutex_lock(&run->lock);
  bool saved =
      !run->error->failed && checkpoint_add(&run->files->rounds, members, count, run->error);
  pthread_mutex_unlock(&run->lock);
  return saved;
}

static bool write_row(void *context, const member *finished) {
  shared_run *run = context;
  arena pool = {0};
  row record;
  schedule_describe(run->work, finished->task, &record, &pool);
  row_add_rounds(&record, finished, &pool);
  pthread_mutex_lock(&run->lock);
  bool written =
      !run->error->failed && outputs_add(run->files, &record, finished, &pool, run->error);
  if (written)
    run->observer.on_event(run->observer.context,
                           &(run_event){EVENT_ROW, finished->task, .record = &record,
                                        .explained = finished->wants_explanation
                                                         ? member_explanation(finished)
                                                         : NULL});
  pthread_mutex_unlock(&run->lock);
  tell(run, (run_event){EVENT_PROGRESS, finished->task,
                        .turns = most_rounds(&finished->item.settings) - finished->round_count});
  arena_free(&pool);
  return written;
}

/* Says why a device's tasks were cut short. Returns whether the machine's next device can run. */
static bool explain_early_end(machine_run *self) {
  const supervisor *workers = &self->sides->workers;
  for (size_t at = 1; at < self->run->work->sides.count; at++)
    if (self->sides[at].workers.is_lost || supervisor_has_given_up(&self->sides[at].workers))
      workers = &self->sides[at].workers;
  if (interruption())
    return false;
  if (workers->is_lost)
    tell_note(self, "the connection is lost. The rows so far are kept; to continue, give --resume, "
                    "and -o with their file.");
  if (workers->is_lost || !supervisor_has_given_up(workers))
    return false;
  arena pool = {0};
  tell_note(self,
            arena_format(&pool,
                         "the device keeps failing%s%s (%s), so the rest of its cases are not "
                         "run. Once it works again, --resume continues.",
                         workers->side.name[0] ? " on side " : "", workers->side.name,
                         workers->last_error.message));
  arena_free(&pool);
  return true;
}

static void *run_machine(void *context) {
  machine_run *self = context;
  shared_run *run = self->run;
  const schedule *work = run->work;
  const batch_hooks hooks = {
      prepare, before_turn, after_turn, save_round, write_row, !run->files->rounds.file.path, run};
  machine *sides = self->sides, *sides_end = sides + work->sides.count;
  for (machine *each = sides; each < sides_end; each++)
    each->workers.local.on_idle = (idle_callback){on_idle, self};
  self->is_complete = true;
  for (size_t first = 0, end = 0; first < work->count; first = end) {
    end = schedule_device_end(work, first);
    if (work->tasks[first].owner->remote != sides->remote)
      continue;
    tell(run, (run_event){EVENT_DEVICE, .task = first});
    if (!run_in_batches(work, first, end, &hooks)) {
      self->is_complete = false;
      if (!explain_early_end(self))
        break;
    }
  }
  for (machine *each = sides; each < sides_end; each++)
    local_worker_stop(&each->workers.local);
  if (sides->remote) /* lets the target clean up while the others go on */
    connection_end_stream(sides->workers.target, STREAM_OUTPUT);
  return NULL;
}

bool run_schedule(schedule *work, outputs *files, run_observer observer, failure *error) {
  shared_run run = {work, files, observer, error, PTHREAD_MUTEX_INITIALIZER};
  size_t count = work->machine_count / work->sides.count;
  machine_run *machines = heap_allocate(count, sizeof *machines);
  fleet_start_heartbeats(&work->targets);
  for (size_t at = 0; at < count; at++) {
    machine_run *each = &machines[at];
    *each = (machine_run){&run, .sides = &work->machines[at * work->sides.count]};
    each->has_thread = at > 0 && pthread_create(&each->thread, NULL, run_machine, each) == 0;
  }
  bool is_complete = true;
  for (machine_run *each = machines; each < machines + count; each++) {
    if (each->has_thread)
      pthread_join(each->thread, NULL);
    else
      run_machine(each);
    is_complete &= each->is_complete;
  }
  free(machines);
  return is_complete;
}
