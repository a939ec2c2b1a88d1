/* A batch's first round decides its size: groups join until their rounds promise to fill a minute.
   Each later round goes through all of the batch's groups in a fresh worker, so that a case's
   rounds are spread over the whole minute. */
#include "run/batches.h"

#include "run/round_policy.h"
#include "run/rounds.h"
#include "suite/identity.h"

#include <stdlib.h>

static const double batch_seconds = 60;

/* The most members in one group, and in one batch. It bounds the memory for many short cases. */
enum { MOST_MEMBERS = 2000 };

typedef struct {
  size_t next_in_group; /* the group's next task, or 0 */
  const member *joined; /* NULL until its group joins a batch; stale once its row is written */
} task_slot;

typedef struct {
  const schedule *work;
  const batch_hooks *hooks;

  size_t first, count; /* of the tasks; slots and the next two count from `first` */
  task_slot *slots;
  size_t next_to_join, next_to_write;
  group *groups; /* of the current batch, and earlier ones whose rows still wait */
  size_t group_count;
} batcher;

typedef struct {
  uint64_t key;
  size_t slot;
  bool has_one_round;
} keyed_task;

static int by_key_then_slot(const void *left, const void *right) {
  const keyed_task *a = left, *b = right;
  if (a->key != b->key)
    return a->key < b->key ? -1 : 1;
  return (a->slot > b->slot) - (a->slot < b->slot);
}

/* Links each task to the next of its group. A case with one round joins only if it directly
 * follows, so that its row need not wait. */
static void link_groups(batcher *self) {
  keyed_task *sorted = heap_allocate(self->count, sizeof *sorted);
  for (size_t at = 0; at < self->count; at++) {
    bench_case item;
    suites_case(self->work->suites, self->work->tasks[self->first + at].item, &item);
    sorted[at] = (keyed_task){group_key(&item), at, most_rounds(&item.settings) == 1};
  }
  qsort(sorted, self->count, sizeof *sorted, by_key_then_slot);
  for (const keyed_task *next = sorted + 1; next < sorted + self->count; next++)
    if (next->key == next[-1].key && (!next->has_one_round || next->slot == next[-1].slot + 1))
      self->slots[next[-1].slot].next_in_group = next->slot;
  free(sorted);
}

static group *join_next_group(batcher *self, const char *batch) {
  group *added = APPEND(self->groups, self->group_count);
  size_t slot = self->next_to_join;
  do {
    const task *source = &self->work->tasks[self->first + slot];
    bench_case item;
    suites_case(self->work->suites, source->item, &item);
    member *each = group_add(added, &item, batch);
    each->workers = &source->owner->workers;
    each->device = source->device;
    each->side = each->workers->side.index;
    each->task = self->first + slot;
    self->hooks->prepare(self->hooks->context, each);
    slot = self->slots[slot].next_in_group;
  } while (slot && added->count < MOST_MEMBERS);
  for (const member *each = added->members; each < added->members + added->count; each++)
    self->slots[each->task - self->first].joined = each;
  while (self->next_to_join < self->count && self->slots[self->next_to_join].joined)
    self->next_to_join++;
  return added;
}

static bool is_written(const batcher *self, const member *each) {
  return each->task < self->first + self->next_to_write;
}

static bool write_finished_rows(batcher *self) {
  for (; self->next_to_write < self->count; self->next_to_write++) {
    const member *next = self->slots[self->next_to_write].joined;
    if (!next || !next->is_done)
      break;
    if (!self->hooks->write_row(self->hooks->context, next))
      return false;
  }
  return true;
}

static void before_turn(void *context, const member *next) {
  const batch_hooks *hooks = ((batcher *)context)->hooks;
  hooks->before_turn(hooks->context, next);
}

static bool after_turn(void *context, const member *last) {
  batcher *self = context;
  self->hooks->after_turn(self->hooks->context, last);
  return write_finished_rows(self);
}

/* Runs a round of the group, unless it is done, and then writes or saves what that gave. */
static bool run_round(batcher *self, group *current) {
  const member **ran = heap_allocate(current->count, sizeof *ran);
  size_t count = 0, unwritten = 0;
  for (size_t at = 0; at < current->count; at++)
    if (!current->members[at].is_done)
      ran[count++] = &current->members[at];
  bool is_whole = group_run_round(current, (turn_observer){before_turn, after_turn, self});
  if (is_whole)
    group_decide(current);
  bool goes_on = is_whole && write_finished_rows(self);
  /* From an interrupted round, save only members that ended, so that --resume keeps a failure. */
  for (size_t at = 0; at < count; at++)
    if (!is_written(self, ran[at]) && (is_whole || ran[at]->is_done))
      ran[unwritten++] = ran[at];
  goes_on = self->hooks->save_round(self->hooks->context, ran, unwritten) && goes_on;
  free(ran);
  return goes_on;
}

/* Estimates the time of all rounds from the first round's samples, since its whole time includes
 * compiling and verifying. */
static double expected_seconds(const group *joined) {
  double seconds = 0;
  for (const member *each = joined->members; each < joined->members + joined->count; each++) {
    if (each->is_done)
      continue;
    case_settings later = each->item.settings;
    divide_among_rounds(&later, 1);
    seconds += (2 * sampling_seconds(each->rounds) + later.cooldown_seconds) *
               (double)most_rounds(&each->item.settings);
  }
  return seconds;
}

static void drop_written_groups(batcher *self, size_t from) {
  size_t kept = from;
  for (group *each = self->groups + from; each < self->groups + self->group_count; each++) {
    if (is_written(self, &each->members[each->count - 1]))
      group_free(each);
    else
      self->groups[kept++] = *each;
  }
  self->group_count = kept;
}

static bool run_first_round(batcher *self) {
  char batch[BATCH_NAME_BYTES];
  name_new_batch(batch);
  double seconds = 0;
  for (size_t members = 0;
       self->next_to_join < self->count && seconds < batch_seconds && members < MOST_MEMBERS;) {
    group *joined = join_next_group(self, batch);
    group_decide(joined); /* saved rounds may be enough already */
    if (!run_round(self, joined))
      return false;
    seconds += expected_seconds(joined);
    members += group_is_done(joined) ? 0 : joined->count;
    drop_written_groups(self, self->group_count - 1);
  }
  return true;
}

static bool run_batch(batcher *self) {
  size_t first_group = self->group_count;
  if (!run_first_round(self))
    return false;
  group *first = self->groups + first_group, *end = self->groups + self->group_count;
  for (bool has_run = true; has_run;) {
    has_run = false;
    for (const group *each = first; each < end; each++)
      if (!group_is_done(each))
        group_stop_workers(each);
    for (group *each = first; each < end; each++) {
      if (group_is_done(each))
        continue;
      has_run = true;
      if (!run_round(self, each))
        return false;
    }
  }
  drop_written_groups(self, 0);
  return true;
}

bool run_in_batches(const schedule *work, size_t first, size_t end, const batch_hooks *hooks) {
  batcher self = {work, hooks, first, end - first,
                  .slots = heap_allocate(end - first, sizeof *self.slots)};

  link_groups(&self);
  while (self.next_to_join < self.count && run_batch(&self)) {
  }
  for (size_t at = self.next_to_write; hooks->writes_all && at < self.count; at++)
    if (self.slots[at].joined && self.slots[at].joined->is_done &&
        !hooks->write_row(hooks->context, self.slots[at].joined))
      break;
  for (size_t at = 0; at < self.group_count; at++)
    group_free(&self.groups[at]);
  free(self.groups);
  free(self.slots);
  return self.next_to_write == self.count;
}
