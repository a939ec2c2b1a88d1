/* Reads a command's operands as results, and saves its output without harming another file. */
#include "cli/result_files.h"

#include "base/files.h"

#include <errno.h>
#include <fcntl.h>
#include <libgen.h>
#include <limits.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

typedef struct {
  results *file;
  const char *path;
  failure error;
} reading;

static void *read_one(void *argument) {
  reading *task = argument;
  results_read(task->file, task->path, &task->error);
  return NULL;
}

/* Reading takes half the time of a large diff, so files are read two at a time. */
results *read_operands(const invocation *call, failure *error) {
  size_t count = call->operands.count;
  results *files = heap_allocate(count, sizeof *files);
  for (size_t at = 0; at < count && !error->failed; at += 2) {
    bool has_next = at + 1 < count;
    reading next = {&files[at + 1], .path = has_next ? call->operands.items[at + 1] : NULL};
    pthread_t thread;
    bool has_thread = has_next && pthread_create(&thread, NULL, read_one, &next) == 0;
    results_read(&files[at], call->operands.items[at], error);
    if (has_thread)
      pthread_join(thread, NULL);
    else if (has_next)
      read_one(&next);
    if (next.error.failed)
      fail(error, "%s", next.error.message);
  }
  if (!error->failed)
    return files;
  free_results(files, count);
  return NULL;
}

void free_results(results *files, size_t count) {
  for (size_t at = 0; at < count; at++)
    results_free(&files[at]);
  free(files);
}

static bool starts_with(const char *path, const char *opening) {
  FILE *stream = opening ? fopen(path, "rbe") : NULL;
  if (!stream)
    return false;
  while (*opening && getc(stream) == (unsigned char)*opening)
    opening++;
  fclose(stream);
  return !*opening;
}

/* Renaming over a link, a pipe or a device would put a plain file in its place. */
static bool write_through(const char *path, const text *contents) {
  int descriptor = open(path, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0666);
  if (descriptor < 0)
    return false;
  bool written = descriptor_write(descriptor, contents->bytes, contents->length);
  return close(descriptor) == 0 && written;
}

static exit_code cannot_write(const char *path, failure *error) {
  fail(error, "cannot write %s: %s", path, strerror(errno));
  return EXIT_NOT_WRITTEN;
}

static bool is_operand(const invocation *call, const struct stat *file) {
  struct stat operand;
  for (size_t at = 0; at < call->operands.count; at++)
    if (stat(call->operands.items[at], &operand) == 0 && operand.st_dev == file->st_dev &&
        operand.st_ino == file->st_ino)
      return true;
  return false;
}

/* A run holds a lock on each file that it writes: see results/journal.c. */
static bool is_being_written(const char *path) {
  int descriptor = open(path, O_RDONLY | O_CLOEXEC);
  if (descriptor < 0)
    return false;
  bool is_locked = flock(descriptor, LOCK_SH | LOCK_NB) != 0 && errno == EWOULDBLOCK;
  close(descriptor);
  return is_locked;
}

static bool may_replace(const invocation *call, const char *path, const struct stat *file,
                        const char *own_opening, failure *error) {
  if (is_operand(call, file))
    return fail(error, "%s is an input of this command; write the output to another file", path);
  if (is_being_written(path))
    return fail(error, "%s is being written by a run; write the output to another file", path);
  return file->st_size == 0 || option_value(call, &force_option) ||
         starts_with(path, own_opening) ||
         fail(error, "%s exists; give --force to replace it", path);
}

exit_code check_output(const invocation *call, const char *path, const char *own_opening,
                       failure *error) {
  struct stat status;
  if (strcmp(path, "-") == 0)
    return EXIT_FINE;
  if (stat(path, &status) != 0) {
    char *copy = strdup(path);
    exit_code code =
        !copy || access(dirname(copy), W_OK) == 0 ? EXIT_FINE : cannot_write(path, error);
    free(copy);
    return code;
  }
  if (S_ISREG(status.st_mode) && !may_replace(call, path, &status, own_opening, error))
    return EXIT_BAD_INPUT;
  errno = EISDIR;
  return S_ISDIR(status.st_mode) ? cannot_write(path, error) : EXIT_FINE;
}

/* A link stays a link, and the file that it leads to is replaced. Links such as /dev/stdout stand
   for an open stream, and are written through like pipes. */
static bool write_file(const char *path, const text *contents) {
  struct stat status;
  if (lstat(path, &status) != 0 || S_ISREG(status.st_mode))
    return file_replace(path, contents->bytes, contents->length);
  bool is_stream = strncmp(path, "/dev/", 5) == 0 || strncmp(path, "/proc/", 6) == 0;
  char target[PATH_MAX];
  if (!is_stream && realpath(path, target) && stat(target, &status) == 0 && S_ISREG(status.st_mode))
    return file_replace(target, contents->bytes, contents->length);
  return write_through(path, contents);
}

exit_code save_output(const invocation *call, const char *path, const text *contents,
                      const char *own_opening, failure *error) {
  ignore_file_size_signal();
  if (strcmp(path, "-") == 0) {
    fwrite(contents->bytes, 1, contents->length, stdout);
    return EXIT_FINE;
  }
  exit_code code = check_output(call, path, own_opening, error);
  return code != EXIT_FINE || write_file(path, contents) ? code : cannot_write(path, error);
}
