/* Turns devices and events into messages, and back. */
#include "process/protocol.h"

#include "base/arena_format.h"
#include "base/clock.h"
#include "base/files.h"
#include "base/random.h"
#include "run/result_row.h"

#include <dirent.h>
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

double cases_fingerprint(const suite_set *suites) {
  static const device none;
  uint64_t hash = 0;
  for (size_t at = 0; at < suites_count(suites); at++) {
    arena pool = {0};
    bench_case item;
    row record;
    suites_case(suites, at, &item);
    row_describe_case(&record, &item, &none, &pool);
    for (column each = 0; each < COLUMN_COUNT; each++)
      hash = hash_string(hash, row_text(&record, each));
    arena_free(&pool);
  }
  return (double)(hash >> 11);
}

void put_devices(text *body, const device_list *devices) {
  put_count(body, devices->count);
  for (size_t at = 0; at < devices->count; at++) {
    const device *each = &devices->items[at];
    const char *names[] = {each->name, each->version, each->platform, each->driver};
    for (size_t name = 0; name < CLS_LENGTH(names); name++)
      put_string(body, names[name]);
    put_count(body, each->is_gpu);
    put_count(body, each->facts.is_cpu);
  }
}

device_list take_devices(message *source) {
  device_list devices = {0};
  for (size_t left = take_count(source); left > 0 && !source->is_damaged; left--) {
    device *each = APPEND(devices.items, devices.count);
    char *names[] = {each->name, each->version, each->platform, each->driver};
    for (size_t name = 0; name < CLS_LENGTH(names); name++)
      snprintf(names[name], DEVICE_TEXT_BYTES, "%s", take_string(source));
    each->is_gpu = take_index(source, 2);
    each->facts.is_cpu = take_index(source, 2);
  }
  return devices;
}

/* The machines' clocks are unrelated, so a sample's time travels as its age. */
static void put_round(text *body, const outcome *round, bool with_samples, double now) {
  size_t count = with_samples ? round->found.sample_count : 0;
  put_count(body, round->found.status);
  put_string(body, text_string(&round->log));
  put_count(body, count);
  for (size_t at = 0; at < count; at++) {
    put_number(body, now - round->samples[at].ended_at);
    for (series each = 0; each < SERIES_COUNT; each++)
      put_number(body, round->samples[at].figures[each]);
  }
}

static void take_round(message *source, outcome *round, double now) {
  round->found.status = (row_status)take_index(source, STATUS_COUNT);
  text_add(&round->log, take_string(source));
  round->found.sample_count = take_count(source);
  round->samples = heap_allocate(round->found.sample_count, sizeof *round->samples);
  for (size_t at = 0; at < round->found.sample_count; at++) {
    round->samples[at].ended_at = now - take_number(source);
    for (series each = 0; each < SERIES_COUNT; each++)
      round->samples[at].figures[each] = take_number(source);
  }
}

/* Names and contents by turns, and then an empty name. */
static void put_dump(text *body, const char *folder, arena *pool, failure *error) {
  DIR *listing = folder ? opendir(folder) : NULL;
  for (const struct dirent *entry = NULL; listing && (entry = readdir(listing));) {
    if (entry->d_name[0] == '.')
      continue;
    const char *path = arena_format(pool, "%s/%s", folder, entry->d_name);
    size_t start = body->length;
    put_string(body, entry->d_name);
    if (!put_file(body, path)) {
      fail(error, "cannot fetch the dump of %s: %s", entry->d_name,
           errno == EFBIG ? "--on carries at most 1 GiB a case" : strerror(errno));
      body->length = start;
    }
    unlink(path);
  }
  if (listing)
    closedir(listing);
  put_string(body, "");
}

static void take_dump(message *source, const char *folder, arena *pool, failure *error) {
  for (const char *name = NULL; *(name = take_string(source));) {
    size_t length = 0;
    const char *bytes = take_bytes(source, &length);
    source->is_damaged |= !folder || strchr(name, '/');
    if (source->is_damaged)
      return;
    const char *path = arena_format(pool, "%s/%s", folder, name);
    if (!folder_create(folder) || !file_replace(path, bytes, length))
      fail(error, "cannot write %s: %s", path, strerror(errno));
  }
}

void put_event(text *body, const run_event *event, bool with_samples, const char *dump_folder) {
  put_count(body, event->kind);
  put_count(body, event->task);
  put_string(body, event->note ? event->note : "");
  if (event->kind != EVENT_ROW)
    return;
  for (column each = 0; each < COLUMN_COUNT; each++)
    put_string(body, row_text(event->record, each));
  const case_history *history = event->history;
  double now = clock_seconds();
  put_count(body, history->count - 1);
  for (size_t at = 0; at < history->count; at++)
    put_round(body, &history->rounds[at], with_samples, now);
  failure dumping = history->rounds[history->count - 1].found.dump_error;
  put_dump(body, dump_folder, event->pool, &dumping);
  put_string(body, dumping.failed ? dumping.message : "");
}

void take_event(message *source, run_event *event, size_t task_count, case_history *history,
                const char *dump_folder) {
  event->task = take_index(source, task_count);
  const char *note = take_string(source);
  event->note = note[0] ? note : NULL;
  if (event->kind != EVENT_ROW)
    return;
  for (column each = 0; each < COLUMN_COUNT; each++)
    event->record->cells[each] = take_string(source);
  source->is_damaged |= row_status_of(event->record) == STATUS_COUNT;
  double now = clock_seconds();
  size_t last = take_count(source);
  do
    take_round(source, APPEND(history->rounds, history->count), now);
  while (history->count <= last && !source->is_damaged);
  event->history = history;
  failure *dumping = &history->rounds[history->count - 1].found.dump_error;
  take_dump(source, dump_folder, event->pool, dumping);
  const char *cause = take_string(source);
  if (cause[0])
    fail(dumping, "%s", cause);
}
