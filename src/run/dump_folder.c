/* Sees to it that a row's folder holds that row's arrays, and no other run's. */
#include "run/dump_folder.h"

#include "base/arena_format.h"
#include "base/files.h"

#include <dirent.h>
#include <errno.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

/* What tells a file, by whichever path it is reached. */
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

static void list_arrays(const char *folder, string_list *arrays, arena *pool) {
  DIR *listing = opendir(folder);
  for (const struct dirent *entry = NULL; listing && (entry = readdir(listing));) {
    const char *ending = strrchr(entry->d_name, '.');
    if (ending && strcmp(ending, ".npy") == 0)
      *APPEND(arrays->items, arrays->count) = arena_format(pool, "%s/%s", folder, entry->d_name);
  }
  if (listing)
    closedir(listing);
}

static bool none_is_needed(string_list arrays, string_list needed, failure *error) {
  file_identity *kept = heap_allocate(needed.count, sizeof *kept);
  for (size_t at = 0; at < needed.count; at++)
    kept[at] = identity_of(needed.items[at]);
  qsort(kept, needed.count, sizeof *kept, compare_identities);
  for (size_t at = 0; at < arrays.count && !error->failed; at++) {
    file_identity array = identity_of(arrays.items[at]);
    if (bsearch(&array, kept, needed.count, sizeof *kept, compare_identities))
      fail(error, "--dump would replace %s, which the suite reads; name another folder",
           arrays.items[at]);
  }
  free(kept);
  return !error->failed;
}

static bool make_room(const char *root, string_list arrays, failure *error) {
  if (!folder_create(root))
    return fail(error, "cannot create %s: %s", root, strerror(errno));
  for (size_t at = 0; at < arrays.count; at++)
    if (unlink(arrays.items[at]) != 0)
      return fail(error, "cannot replace %s: %s", arrays.items[at], strerror(errno));
  return true;
}

exit_code dump_folder_prepare(const char *root, const schedule *work, size_t first_row,
                              bool may_replace, failure *error) {
  arena pool = {0};
  string_list arrays = {0};
  for (size_t at = 0; at < work->count && !error->failed; at++) {
    const char *folder = arena_format(&pool, "%s/%zu", root, first_row + at);
    if (may_replace)
      list_arrays(folder, &arrays, &pool);
    else if (access(folder, F_OK) == 0)
      fail(error, "%s exists; give --force to replace the dump", folder);
  }
  exit_code code = EXIT_BAD_INPUT;
  if (!error->failed && none_is_needed(arrays, suites_files(work->suites), error))
    code = make_room(root, arrays, error) ? EXIT_FINE : EXIT_NOT_WRITTEN;
  free(arrays.items);
  arena_free(&pool);
  return code;
}
