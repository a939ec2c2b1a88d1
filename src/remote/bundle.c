/* Copies a part of one machine's tree into a folder of another's. */
#include "remote/bundle.h"

#include "base/arena_format.h"
#include "base/files.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static int compare_paths(const void *left, const void *right) {
  return strcmp(*(const char *const *)left, *(const char *const *)right);
}

static string_list distinct(string_list paths, arena *pool) {
  const char **sorted = arena_allocate(pool, paths.count, sizeof *sorted);
  memcpy(sorted, paths.items, paths.count * sizeof *sorted);
  qsort(sorted, paths.count, sizeof *sorted, compare_paths);
  size_t kept = 0;
  for (size_t at = 0; at < paths.count; at++)
    if (kept == 0 || strcmp(sorted[at], sorted[kept - 1]) != 0)
      sorted[kept++] = sorted[at];
  return (string_list){sorted, kept};
}

static bool pack_file(text *body, const char *path, failure *error) {
  struct stat status;
  if (stat(path, &status) == 0 && !S_ISREG(status.st_mode))
    return fail(error, "--on sends only regular files; save %s as one", path);
  put_string(body, path);
  if (put_file(body, path))
    return true;
  return errno == EFBIG ? fail(error, "%s takes the files past the 1 GiB that --on sends", path)
                        : fail(error, "cannot read %s: %s", path, strerror(errno));
}

bool bundle_pack(text *body, string_list paths, failure *error) {
  char *folder = realpath(".", NULL);
  if (!folder)
    return fail(error, "cannot find the current folder: %s", strerror(errno));
  put_string(body, folder);
  free(folder);
  arena pool = {0};
  paths = distinct(paths, &pool);
  put_count(body, paths.count);
  for (size_t at = 0; at < paths.count && !error->failed; at++)
    pack_file(body, paths.items[at], error);
  arena_free(&pool);
  return !error->failed;
}

static bool climbs_out(const char *path, arena *pool) {
  long depth = 0;
  for (char *rest = arena_copy(pool, path); rest && depth >= 0;) {
    const char *step = strsep(&rest, "/");
    depth += strcmp(step, "..") == 0 ? -1 : step[0] && strcmp(step, ".") != 0;
  }
  return depth < 0;
}

/* The copy has no links, so two paths that differ only through one can meet in it. */
static bool would_replace(const char *path, const char *bytes, size_t length) {
  text earlier = {0};
  bool differs =
      access(path, F_OK) == 0 && !(file_read(path, length, &earlier) && earlier.length == length &&
                                   memcmp(text_string(&earlier), bytes, length) == 0);
  text_free(&earlier);
  return differs;
}

static bool unpack_file(message *source, const char *root, const char *folder, arena *pool,
                        failure *error) {
  size_t length = 0;
  const char *name = take_string(source), *bytes = take_bytes(source, &length);
  const char *whole = name[0] == '/' ? name : arena_format(pool, "%s/%s", folder, name);
  if (climbs_out(whole, pool))
    return fail(error, "%s goes above / with '..'; write it with fewer", name);
  const char *path = arena_format(pool, "%s%s", root, whole);
  if (folder_create(arena_format(pool, "%.*s", (int)(strrchr(path, '/') - path), path))) {
    if (would_replace(path, bytes, length))
      return fail(error,
                  "%s meets another file once symbolic links are left out; name them "
                  "without '..'",
                  name);
    if (file_replace(path, bytes, length))
      return true;
  }
  return fail(error, "cannot write %s: %s", path, strerror(errno));
}

bool bundle_unpack(message *source, const char *root, failure *error) {
  arena pool = {0};
  const char *folder = take_string(source), *copy = arena_format(&pool, "%s%s", root, folder);
  if (!folder_create(copy) || chdir(copy) != 0)
    fail(error, "cannot create %s: %s", copy, strerror(errno));
  for (size_t left = take_count(source); left > 0 && !error->failed; left--)
    unpack_file(source, root, folder, &pool, error);
  arena_free(&pool);
  return !error->failed;
}
