/* The file is a line that names it, and then frames. A frame holds pairs of a task's key and a
   record, which is one round, or empty to cancel the task's earlier rounds. A torn frame is
   dropped. */
#include "run/checkpoint.h"

#include "base/clock.h"
#include "base/files.h"
#include "base/random.h"
#include "config.h"
#include "suite/identity.h"

#include <stdlib.h>

static const char opening[] = "clsuite rounds\n";

/* Changes with the case, the side, the device, the driver and the runner. A double holds it. */
static uint64_t key_of(const schedule *work, size_t index) {
  const task *which = &work->tasks[index];
  bench_case item;
  suites_case(work->suites, which->item, &item);
  const char *names[] = {which->device->name, which->device->driver,
                         which->owner->remote ? which->owner->remote->name : "", PACKAGE_VERSION};
  uint64_t key = random_bits(
      random_bits(case_digest(&item) + side_hash(&which->owner->workers.side), which->item),
      which->device->index);
  for (size_t at = 0; at < CLS_LENGTH(names); at++)
    key = hash_string(key, names[at]);
  return key >> 11;
}

static int by_key_then_place(const void *left, const void *right) {
  const saved_round *a = left, *b = right;
  if (a->key != b->key)
    return a->key < b->key ? -1 : 1;
  return (a->record.next > b->record.next) - (a->record.next < b->record.next);
}

/* The task's rounds since its row was last written. */
static const saved_round *rounds_of(const checkpoint *self, size_t index, size_t *count) {
  uint64_t key = key_of(self->work, index);
  size_t end = 0;
  for (size_t past = self->count; end < past;) {
    size_t middle = end + (past - end) / 2;
    if (self->rounds[middle].key <= key)
      end = middle + 1;
    else
      past = middle;
  }
  size_t first = end;
  while (first > 0 && self->rounds[first - 1].key == key && self->rounds[first - 1].record.left)
    first--;
  *count = end - first;
  return &self->rounds[first];
}

/* Returns the length of the file's whole frames. */
static size_t read_rounds(checkpoint *self) {
  size_t start = (size_t)cls_min(strlen(opening), self->earlier.length);
  message rest = {text_string(&self->earlier) + start, self->earlier.length - start, false};
  for (message frame; take_frame(&rest, &frame);) {
    while (frame.left && !frame.is_damaged) {
      saved_round *added = APPEND(self->rounds, self->count);
      added->key = (uint64_t)take_number(&frame);
      added->record.next = take_bytes(&frame, &added->record.left);
    }
  }
  if (!self->count)
    return 0;
  qsort(self->rounds, self->count, sizeof *self->rounds, by_key_then_place);
  for (size_t at = 0, count = 0; at < self->work->count; at++) {
    rounds_of(self, at, &count);
    self->waiting += self->has_rounds[at] = count > 0;
  }
  return self->waiting ? self->earlier.length - rest.left : 0;
}

bool checkpoint_open(checkpoint *self, const char *csv_path, const schedule *work, bool resumes,
                     double origin, failure *error) {
  *self = (checkpoint){
      .work = work, .origin = origin, .has_rounds = heap_allocate(work->count, sizeof(bool))};
  text_format(&self->path, "%s.rounds", csv_path);
  const char *path = text_string(&self->path);
  /* A CSV may be writable in a folder that is not. The run then goes on with no checkpoint. */
  if (journal_open(&self->file, path, true, &(failure){0}) != JOURNAL_OPENED)
    return true;
  if (!self->file.is_regular || !file_read(path, SIZE_MAX, &self->earlier) ||
      strncmp(text_string(&self->earlier), opening,
              (size_t)cls_min(strlen(opening), self->earlier.length)) != 0) {
    journal_close(&self->file, error);
    return fail(error, "%s is in the way: a run keeps its unfinished rounds there", path);
  }
  self->file.is_temporary = true;
  return journal_cut(&self->file, resumes ? (off_t)read_rounds(self) : 0, error);
}

void checkpoint_restore(const checkpoint *self, member *target) {
  size_t count = 0;
  const saved_round *saved =
      self->count && self->has_rounds[target->task] ? rounds_of(self, target->task, &count) : NULL;
  for (size_t at = 0; at < count; at++) {
    message record = saved[at].record;
    const char *batch = take_string(&record);
    double saved_at = take_number(&record);
    outcome result;
    if (!take_outcome(record, target->item.benchmark, &result)) {
      outcome_free(&result);
      return;
    }
    /* Its samples keep the time since their own run began. */
    for (size_t each = 0; each < result.sample_count; each++)
      result.samples[each].ended_at += self->origin + saved_at - clock_seconds();
    snprintf(target->batch, sizeof target->batch, "%s", batch);

    *APPEND(target->rounds, target->round_count) = result;
  }
}

static bool append_frame(checkpoint *self, text *body, failure *error) {
  text bytes = {0};
  text_add(&bytes, self->file.length ? "" : opening);
  put_frame(&bytes, body);
  bool written = journal_append(&self->file, &bytes, error);
  text_free(&bytes);
  text_free(body);
  return written;
}

bool checkpoint_add(checkpoint *self, const member *const *members, size_t count, failure *error) {
  if (!self->file.path || !count)
    return true;
  text body = {0}, record = {0};
  for (size_t at = 0; at < count; at++) {
    const member *each = members[at];
    text_clear(&record);
    put_string(&record, each->batch);

    put_number(&record, clock_seconds() - self->origin);
    put_outcome(&record, &each->rounds[each->round_count - 1]);
    put_number(&body, (double)key_of(self->work, each->task));
    put_bytes(&body, record.bytes, record.length);
    self->waiting += !self->has_rounds[each->task];
    self->has_rounds[each->task] = true;
  }
  text_free(&record);
  return append_frame(self, &body, error);
}

bool checkpoint_forget(checkpoint *self, size_t task_index, failure *error) {
  if (!self->file.path || !self->has_rounds[task_index])
    return true;
  self->has_rounds[task_index] = false;
  if (--self->waiting == 0)
    return journal_cut(&self->file, 0, error);
  text body = {0};
  put_number(&body, (double)key_of(self->work, task_index));
  put_bytes(&body, "", 0);
  return append_frame(self, &body, error);
}

void checkpoint_close(checkpoint *self) {
  journal_close(&self->file, &(failure){0});
  text_free(&self->path);
  text_free(&self->earlier);
  free(self->rounds);
  free(self->has_rounds);
}
