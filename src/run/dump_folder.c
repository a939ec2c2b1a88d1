/* Ensures that a row's folder holds that row's arrays, and no other run's. */
#include "run/dump_folder.h"

#include "base/arena_format.h"
#include "base/files.h"
#include "base/npy.h"
#include "base/paths.h"

#include <errno.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

/* Identifies a file, whichever path leads to it. */
typedef struct {
  uint64_t device, inode;
} file_identity;

static file_identity identity_of(const char *path) {
  struct stat status;
  return stat(path, &status) == 0 ? (file_identity){status.st_dev, status.st_ino}
                                  : (file_identity){0, 0};
}

static int compare_identities(const void *left, const void *right) {
  return memcmp(left, right, sizeof(file_identity));
}

/* Only those that a run wrote: the user may keep others beside them. */
static void list_arrays(const char *folder, string_list *arrays, arena *pool) {
  string_list names = folder_names(folder, pool);
  for (size_t at = 0; at < names.count; at++) {
    const char *ending = strrchr(names.items[at], '.');
    if (!ending || strcmp(ending, ".npy") != 0)
      continue;
    const char *path = arena_format(pool, "%s/%s", folder, names.items[at]);
    if (npy_is_dump(path))
      *APPEND(arrays->items, arrays->count) = path;
  }
  free(names.items);
}

bool dump_has_row(const char *root, size_t number) {
  arena pool = {0};
  string_list arrays = {0};
  list_arrays(arena_format(&pool, "%s/%zu", root, number), &arrays, &pool);
  free(arrays.items);
  arena_free(&pool);
  return arrays.count > 0;
}

static bool none_is_needed(string_list arrays, const snapshot *needed, failure *error) {
  file_identity *kept = heap_allocate(needed->count, sizeof *kept);
  for (size_t at = 0; at < needed->count; at++)
    kept[at] = identity_of(needed->files[at]->path);
  qsort(kept, needed->count, sizeof *kept, compare_identities);
  for (size_t at = 0; at < arrays.count && !error->failed; at++) {
    file_identity array = identity_of(arrays.items[at]);
    if (bsearch(&array, kept, needed->count, sizeof *kept, compare_identities))
      fail(error, "--dump would replace %s, which the suite reads; name another folder",
           arrays.items[at]);
  }
  free(kept);
  return !error->failed;
}

/* Whether the arrays in the row's folder will be removed or moved. */
static bool is_cleared(const dump_plan *plan, size_t number) {
  return number > plan->earlier_count || plan->new_numbers[number - 1] != number;
}

bool dump_folder_check(const dump_plan *plan, const schedule *work, failure *error) {
  arena pool = {0};
  string_list arrays = {0};
  for (size_t number = 1; number < plan->first_row + work->count && !error->failed; number++) {
    const char *folder = arena_format(&pool, "%s/%zu", plan->root, number);
    if (!plan->may_replace && access(folder, F_OK) == 0)
      fail(error, "%s exists; give --force to replace the dump", folder);
    else if (is_cleared(plan, number))
      list_arrays(folder, &arrays, &pool);
  }
  bool is_free = !error->failed && none_is_needed(arrays, suites_files(work->suites), error);
  free(arrays.items);
  arena_free(&pool);
  return is_free;
}

static bool remove_arrays(const char *folder, failure *error) {
  arena pool = {0};
  string_list arrays = {0};
  list_arrays(folder, &arrays, &pool);
  bool removed = true;
  for (size_t at = 0; removed && at < arrays.count; at++)
    removed = unlink(arrays.items[at]) == 0 ||
              fail(error, "cannot replace %s: %s", arrays.items[at], strerror(errno));
  free(arrays.items);
  arena_free(&pool);
  return removed;
}

/* Rows only ever move to a lower number, whose folder has been cleared by then. */
bool dump_folder_prepare(const dump_plan *plan, const schedule *work, failure *error) {
  if (!folder_create(plan->root))
    return fail(error, "cannot create %s: %s", plan->root, strerror(errno));
  for (size_t number = 1; number < plan->first_row + work->count && !error->failed; number++) {
    arena pool = {0};
    const char *folder = arena_format(&pool, "%s/%zu", plan->root, number);
    size_t new_number = number <= plan->earlier_count ? plan->new_numbers[number - 1] : 0;
    if (!new_number)
      remove_arrays(folder, error);
    else if (new_number != number)
      dump_publish(folder, plan->root, new_number, error);
    arena_free(&pool);
  }
  return !error->failed;
}

void dump_add_waiting_folder(text *path, const char *root, const schedule *work,
                             size_t task_index) {
  const task *which = &work->tasks[task_index];
  text_format(path, "%s/.unfinished-%zu-%zu-%zu", root, (size_t)(which->owner - work->machines),
              which->device->index, which->item);
}

void dump_discard(const char *waiting) {
  remove_arrays(waiting, &(failure){0});
  rmdir(waiting);
}

bool dump_publish(const char *waiting, const char *root, size_t row_number, failure *error) {
  arena pool = {0};
  string_list arrays = {0};
  list_arrays(waiting, &arrays, &pool);
  const char *folder = arena_format(&pool, "%s/%zu", root, row_number);
  bool moved = true;
  for (size_t at = 0; moved && at < arrays.count; at++) {
    const char *path = arena_format(&pool, "%s/%s", folder, path_name(arrays.items[at]));
    if (access(path, F_OK) == 0)
      fail(error,
           "--dump will not replace %s, which no run of this version wrote; remove it, or name "
           "another folder",
           path);
    moved = !error->failed && ((folder_create(folder) && rename(arrays.items[at], path) == 0) ||
                               fail(error, "cannot write %s: %s", path, strerror(errno)));
  }
  rmdir(waiting);
  free(arrays.items);
  arena_free(&pool);
  return moved;
}
