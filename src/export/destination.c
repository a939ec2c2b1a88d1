/* An export lists its files in the folder, and only files on that list are ever replaced. */
#include "export/destination.h"

#include "base/arena_format.h"
#include "base/files.h"
#include "base/names.h"

#include <errno.h>
#include <libgen.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#define LIST_NAME ".exported"

/* What `make` builds. It goes with the export, or an old program would run on the new data. */
#define PROGRAM_NAME "repro"

enum { LONGEST_LIST = 1 << 20 };

static const char *inside(destination *self, const char *folder, const char *name) {
  return arena_format(&self->pool, "%s/%s", folder, name);
}

static bool exists(const char *path) {
  struct stat status;
  return lstat(path, &status) == 0;
}

/* A list has a line break before and after each name. */
static const char *earlier_list(destination *self) {
  text list = {0};
  file_read(inside(self, self->path, LIST_NAME), LONGEST_LIST, &list);
  const char *kept = arena_copy(&self->pool, text_string(&list));
  text_free(&list);
  return kept;
}

static bool is_listed(destination *self, const char *list, const char *name) {
  return strstr(list, arena_format(&self->pool, "\n%s\n", name)) != NULL;
}

static bool may_write(destination *self, const char *list, const char *name, failure *error) {
  const char *path = inside(self, self->path, name);
  if (!exists(path))
    return true;
  if (!is_listed(self, list, name))
    return fail(error, "%s exists, and no export wrote it; name another folder", path);
  return self->may_replace ||
         fail(error, "%s holds an export; give --force to replace it", self->path);
}

exit_code destination_open(destination *self, failure *error) {
  struct stat status;
  if (stat(self->path, &status) == 0 && !S_ISDIR(status.st_mode))
    fail(error, "%s exists, and is no folder", self->path);
  const char *list = earlier_list(self);
  if (error->failed || !may_write(self, list, LIST_NAME, error) ||
      !may_write(self, list, "Makefile", error) || !may_write(self, list, PROGRAM_NAME, error))
    return EXIT_BAD_INPUT;
  /* Files can be moved only within a file system, so they wait in the nearest folder on the way. */
  char *nearest = arena_copy(&self->pool, self->path);
  while (!exists(nearest) && errno == ENOENT && strcmp(nearest, ".") != 0)
    nearest = dirname(nearest);
  self->waiting = mkdtemp(arena_copy(&self->pool, inside(self, nearest, ".export-XXXXXX")));
  if (!self->waiting)
    fail(error, "cannot write in %s: %s", nearest, strerror(errno));
  return self->waiting ? EXIT_FINE : EXIT_NOT_WRITTEN;
}

static bool remove_earlier(destination *self, const char *list) {
  string_list names = folder_names(self->path, &self->pool);
  bool removed = true;
  for (size_t at = 0; removed && at < names.count; at++)
    if (strcmp(names.items[at], LIST_NAME) != 0 && is_listed(self, list, names.items[at]))
      removed = unlink(inside(self, self->path, names.items[at])) == 0;
  free(names.items);
  return removed;
}

exit_code destination_publish(destination *self, failure *error) {
  const char *earlier = earlier_list(self);
  string_list names = folder_names(self->waiting, &self->pool);
  text list = {0};
  text_add(&list,
           "The files that runner export --force replaces:\n" LIST_NAME "\n" PROGRAM_NAME "\n");
  may_write(self, earlier, LIST_NAME, error);
  for (size_t at = 0; at < names.count && may_write(self, earlier, names.items[at], error); at++)
    text_format(&list, "%s\n", names.items[at]);
  exit_code code = error->failed ? EXIT_BAD_INPUT : EXIT_FINE;
  bool moved = code == EXIT_FINE && folder_create(self->path) && remove_earlier(self, earlier) &&
               file_replace(inside(self, self->path, LIST_NAME), list.bytes, list.length);
  for (size_t at = 0; moved && at < names.count; at++)
    moved = rename(inside(self, self->waiting, names.items[at]),
                   inside(self, self->path, names.items[at])) == 0;
  if (code == EXIT_FINE && !moved) {
    fail(error, "cannot write in %s: %s", self->path, strerror(errno));
    code = EXIT_NOT_WRITTEN;
  }
  text_free(&list);
  free(names.items);
  return code;
}

void destination_close(destination *self) {
  if (self->waiting) {
    string_list names = folder_names(self->waiting, &self->pool);
    for (size_t at = 0; at < names.count; at++)
      unlink(inside(self, self->waiting, names.items[at]));
    rmdir(self->waiting);
    free(names.items);
  }
  arena_free(&self->pool);
}
