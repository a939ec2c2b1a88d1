/* Matches an earlier run's rows with this run's tasks, one to one. */
#include "run/resume.h"

#include "base/keys.h"
#include "base/random.h"
#include "config.h"
#include "results/row_list.h"
#include "suite/identity.h"

#include <stdlib.h>

static const column_set device_columns = ONLY(DEVICE) | ONLY(PLATFORM) | ONLY(DRIVER);
#define IDENTITY_SET                                                                               \
  (CASE_SET | ONLY(SUITE) | ONLY(SIDE) | ONLY(SEED) | ONLY(BUILD_OPTIONS) | device_columns)

typedef struct {
  uint64_t key;
  size_t row;
  size_t next; /* in the first slot of a key: no slot of that key before this one is free */
} slot;

/* Two phones of one model differ only in their host. A local run may move to another machine. */
static const char *host_of(const schedule *work, const row *record) {
  return work->targets.count ? row_text(record, COLUMN_HOST) : "";
}

static uint64_t key_of(const schedule *work, const row *record, column_set matched) {
  uint64_t key = hash_string(0, host_of(work, record));
  FOR_EACH_COLUMN (each, matched)
    key = hash_string(key, row_text(record, each));
  return key;
}

static int compare_slots(const void *left, const void *right) {
  const slot *a = left, *b = right;
  return a->key != b->key ? (a->key > b->key) - (a->key < b->key)
                          : (a->row > b->row) - (a->row < b->row);
}

/* The first of the sorted slots whose key is not below this one, or else `count`. */
static size_t first_slot(const slot *slots, size_t count, uint64_t key) {
  size_t first = 0;
  for (size_t end = count; first < end;) {
    size_t middle = first + (end - first) / 2;
    if (slots[middle].key < key)
      first = middle + 1;
    else
      end = middle;
  }
  return first;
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

/* Marks the first free row that has the key and the pinned knobs as taken, and returns its
   position; SIZE_MAX if there is none. */
static size_t take_row(slot *slots, const results *earlier, bool *is_taken, uint64_t key,
                       const char *pinned) {
  size_t first = first_slot(slots, earlier->count, key);
  if (first == earlier->count)
    return SIZE_MAX;
  for (size_t at = slots[first].next; at < earlier->count && slots[at].key == key; at++) {
    size_t index = slots[at].row;
    bool fits =
        !is_taken[index] && has_pairs(row_text(&earlier->rows[index], COLUMN_TUNING), pinned);
    is_taken[index] |= fits;
    slots[first].next += is_taken[index] && at == slots[first].next;
    if (fits)
      return index;
  }
  return SIZE_MAX;
}

/* Gives each task that has no row yet a row that agrees with it in these columns. */
static void match_rows(const schedule *work, const results *earlier, column_set matched,
                       size_t *row_of, bool *is_taken) {
  slot *slots = heap_allocate(earlier->count, sizeof *slots);
  for (size_t at = 0; at < earlier->count; at++)
    slots[at] = (slot){.key = key_of(work, &earlier->rows[at], matched), .row = at};
  qsort(slots, earlier->count, sizeof *slots, compare_slots);
  for (size_t at = 0; at < earlier->count; at++)
    slots[at].next = at;
  for (size_t at = 0; at < work->count; at++) {
    if (row_of[at] != SIZE_MAX)
      continue;
    arena pool = {0};
    row wanted;
    schedule_describe(work, at, &wanted, &pool);
    row_of[at] = take_row(slots, earlier, is_taken, key_of(work, &wanted, matched),
                          row_text(&wanted, COLUMN_TUNING));
    arena_free(&pool);
  }
  free(slots);
}

static bool refuse(const schedule *work, const results *earlier, size_t index, failure *error) {
  const row *stray = &earlier->rows[index];
  bool knows_device = false;
  for (size_t at = 0; at < work->count; at++) {
    const device_summary *each = work->tasks[at].device;
    const target *remote = work->tasks[at].owner->remote;
    knows_device |= strcmp(remote ? remote->name : "", host_of(work, stray)) == 0 &&
                    strcmp(each->name, row_text(stray, COLUMN_DEVICE)) == 0 &&
                    strcmp(each->driver, row_text(stray, COLUMN_DRIVER)) == 0;
  }
  arena pool = {0};
  fail(error, "%s:%zu: cannot resume, as this row is from another %s: %s", earlier->path,
       earlier->lines[index],
       knows_device          ? "suite, or other options"
       : work->targets.count ? "target, device or driver"
                             : "device or driver",
       row_cells(stray, knows_device ? IDENTITY_SET & ~device_columns : device_columns | ONLY(HOST),
                 " ", &pool));
  arena_free(&pool);
  return false;
}

/* Equal for tasks that differ in memory mode at most. */
static uint64_t kernels_of(const schedule *work, const task *which) {
  bench_case item;
  suites_case(work->suites, which->item, &item);
  return random_bits(random_bits(kernels_key(&item), (uint64_t)(which->owner - work->machines)),
                     which->device->index);
}

/* Another version's knobs may mean something else. */
static bool has_usable_tuning(const row *record) {
  return row_has_figures(record) && cell_is(record, COLUMN_RUNNER_VERSION, PACKAGE_VERSION);
}

/* Gives each task the `tuning` of a finished one with the same kernels, if there is any. */
static void pass_on_tunings(schedule *work, const results *earlier, const size_t *row_of,
                            const bool *is_outdated) {
  slot *finished = heap_allocate(work->count, sizeof *finished);
  size_t count = 0;
  for (size_t at = 0; at < work->count; at++)
    if (row_of[at] != SIZE_MAX && !is_outdated[row_of[at]] &&
        has_usable_tuning(&earlier->rows[row_of[at]]))
      finished[count++] = (slot){.key = kernels_of(work, &work->tasks[at]), .row = row_of[at]};
  qsort(finished, count, sizeof *finished, compare_slots);
  for (size_t at = 0; at < work->count; at++) {
    if (row_of[at] != SIZE_MAX && !is_outdated[row_of[at]])
      continue;
    uint64_t key = kernels_of(work, &work->tasks[at]);
    size_t first = first_slot(finished, count, key);
    if (first < count && finished[first].key == key)
      work->tasks[at].earlier_tuning =
          arena_copy(&work->pool, row_text(&earlier->rows[finished[first].row], COLUMN_TUNING));
  }
  free(finished);
}

knob_set resumed_knobs(const task *which, const bench_case *item) {
  if (!which->earlier_tuning)
    return (knob_set){0};
  knob_set knobs = pins_of(item);
  arena pool = {0};
  for (char *rest = arena_copy(&pool, which->earlier_tuning); rest;) {
    char *string = strsep(&rest, " ");
    int at = keys_find(item->benchmark->knobs, strsep(&string, "="));
    cls_value value;
    if (at >= 0 && string && !(knobs.known >> at & 1) &&
        key_read(&item->benchmark->knobs[at], string, &value))
      set_knob(&knobs, (size_t)at, value);
  }
  arena_free(&pool);
  return knobs;
}

bool schedule_drop_finished(schedule *work, const results *earlier, bool *is_outdated,
                            bool *has_gap, failure *error) {
  size_t *row_of =
      memset(heap_allocate(work->count, sizeof *row_of), 0xff, work->count * sizeof *row_of);
  bool *is_taken = heap_allocate(earlier->count, sizeof *is_taken);
  match_rows(work, earlier, IDENTITY_SET | ONLY(DIGEST), row_of, is_taken);
  /* Rows of format 1 have no digest, so nothing is known against them. */
  for (size_t at = 0; at < earlier->count; at++)
    is_outdated[at] = !is_taken[at] && earlier->rows[at].cells[COLUMN_DIGEST];
  if (memchr(is_taken, false, earlier->count))
    match_rows(work, earlier, IDENTITY_SET, row_of, is_taken);
  const bool *stray = memchr(is_taken, false, earlier->count);
  for (size_t at = 1; at < work->count; at++)
    *has_gap |= row_of[at - 1] == SIZE_MAX && row_of[at] != SIZE_MAX;
  pass_on_tunings(work, earlier, row_of, is_outdated);
  size_t left = 0;
  for (size_t at = 0; !stray && at < work->count; at++)
    if (row_of[at] == SIZE_MAX || is_outdated[row_of[at]])
      work->tasks[left++] = work->tasks[at];
  if (stray)
    refuse(work, earlier, (size_t)(stray - is_taken), error);
  else
    work->count = left;
  free(row_of);
  free(is_taken);
  return !error->failed;
}
