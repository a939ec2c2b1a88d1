/* Matches an earlier run's rows with this run's tasks, one to one. */
#include "run/resume.h"

#include "base/random.h"
#include "results/row_list.h"

#include <stdlib.h>

static const column_set device_columns = ONLY(DEVICE) | ONLY(PLATFORM) | ONLY(DRIVER);
#define IDENTITY_SET (CASE_SET | ONLY(SUITE) | ONLY(SEED) | ONLY(BUILD_OPTIONS) | device_columns)

typedef struct {
  uint64_t key;
  size_t row;
  size_t next; /* in the first slot of a key: no slot of that key before this one is free */
  bool is_taken;
} slot;

/* Two phones of one model differ only in their host. A local run may move to another machine. */
static const char *host_of(const schedule *work, const row *record) {
  return work->hosts[0] ? row_text(record, COLUMN_HOST) : "";
}

static uint64_t key_of(const schedule *work, const row *record) {
  uint64_t key = hash_string(0, host_of(work, record));
  FOR_EACH_COLUMN (each, IDENTITY_SET)
    key = hash_string(key, row_text(record, each));
  return key;
}

static int compare_slots(const void *left, const void *right) {
  const slot *a = left, *b = right;
  return a->key != b->key ? (a->key > b->key) - (a->key < b->key)
                          : (a->row > b->row) - (a->row < b->row);
}

/* A row lists the chosen knobs too, so it matches if it has every pinned pair. */
static bool has_pairs(const char *all, const char *pinned) {
  for (size_t length = 0; *pinned; pinned += length + (pinned[length] == ' ')) {
    length = strcspn(pinned, " ");
    while (*all && (strcspn(all, " ") != length || strncmp(all, pinned, length) != 0))
      all += strcspn(all, " ") + (strchr(all, ' ') != NULL); /* both lists are sorted */
    if (!*all)
      return false;
  }
  return true;
}

static bool take_row(slot *slots, const results *earlier, const row *wanted, uint64_t key) {
  size_t first = 0;
  for (size_t end = earlier->count; first < end;) {
    size_t middle = first + (end - first) / 2;
    if (slots[middle].key < key)
      first = middle + 1;
    else
      end = middle;
  }
  if (first == earlier->count)
    return false;
  for (size_t at = slots[first].next; at < earlier->count && slots[at].key == key; at++) {
    if (!slots[at].is_taken && has_pairs(row_text(&earlier->rows[slots[at].row], COLUMN_TUNING),
                                         row_text(wanted, COLUMN_TUNING))) {
      slots[first].next += at == slots[first].next;
      return slots[at].is_taken = true;
    }
  }
  return false;
}

static bool refuse(const schedule *work, const results *earlier, size_t index, failure *error) {
  const row *stray = &earlier->rows[index];
  bool knows_device = false;
  for (size_t at = 0; at < work->count; at = schedule_device_end(work, at)) {
    const device *each = &work->devices.items[work->tasks[at].device];
    const char *host = work->hosts[work->tasks[at].device];
    knows_device |= strcmp(host ? host : "", host_of(work, stray)) == 0 &&
                    strcmp(each->name, row_text(stray, COLUMN_DEVICE)) == 0 &&
                    strcmp(each->driver, row_text(stray, COLUMN_DRIVER)) == 0;
  }
  arena pool = {0};
  fail(error, "%s:%zu: cannot resume, as this row is from another %s: %s", earlier->path,
       earlier->lines[index],
       knows_device     ? "suite, or other options"
       : work->hosts[0] ? "target, device or driver"
                        : "device or driver",
       row_cells(stray, knows_device ? IDENTITY_SET & ~device_columns : device_columns | ONLY(HOST),
                 " ", &pool));
  arena_free(&pool);
  return false;
}

bool schedule_drop_finished(schedule *work, const results *earlier, failure *error) {
  slot *slots = heap_allocate(earlier->count, sizeof *slots);
  for (size_t at = 0; at < earlier->count; at++)
    slots[at] = (slot){.key = key_of(work, &earlier->rows[at]), .row = at};
  qsort(slots, earlier->count, sizeof *slots, compare_slots);
  for (size_t at = 0; at < earlier->count; at++)
    slots[at].next = at;
  task *left = heap_allocate(work->count, sizeof *left);
  size_t left_count = 0, stray = SIZE_MAX;
  for (size_t at = 0; at < work->count; at++) {
    arena pool = {0};
    row wanted;
    schedule_describe(work, at, &wanted, &pool);
    if (!take_row(slots, earlier, &wanted, key_of(work, &wanted)))
      left[left_count++] = work->tasks[at];
    arena_free(&pool);
  }
  for (size_t at = 0; at < earlier->count; at++)
    if (!slots[at].is_taken && slots[at].row < stray)
      stray = slots[at].row;
  free(slots);
  if (stray != SIZE_MAX) {
    free(left);
    return refuse(work, earlier, stray, error);
  }
  free(work->tasks);
  work->tasks = left;
  work->count = left_count;
  return true;
}
