/* Appends without buffering, under a lock that keeps two runs out of one file. */
#include "results/journal.h"

#include "base/files.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

static bool cannot_write(const char *path, failure *error) {
  return fail(error, "cannot write %s: %s", strcmp(path, "-") == 0 ? "standard output" : path,
              strerror(errno));
}

static bool is_standard_output(const struct stat *status) {
  struct stat own;
  return fstat(STDOUT_FILENO, &own) == 0 && own.st_dev == status->st_dev &&
         own.st_ino == status->st_ino;
}

journal_state journal_open(journal *file, const char *path, bool may_exist, failure *error) {
  struct stat status;
  *file = (journal){.path = path, .descriptor = STDOUT_FILENO};
  if (strcmp(path, "-") == 0 ||
      (strncmp(path, "/dev/", 5) == 0 && stat(path, &status) == 0 && is_standard_output(&status)))
    return JOURNAL_OPENED;
  file->descriptor = open(path, O_WRONLY | O_APPEND | O_CLOEXEC | O_CREAT | O_EXCL, 0666);
  file->is_temporary = file->was_created = file->descriptor >= 0;
  if (!file->was_created && errno == EEXIST)
    file->descriptor = open(path, O_WRONLY | O_APPEND | O_CLOEXEC | O_CREAT, 0666);
  journal_state state = JOURNAL_OPENED;
  if (file->descriptor < 0 || fstat(file->descriptor, &status) != 0) {
    cannot_write(path, error);
    state = JOURNAL_FAILED;
  } else if (S_ISREG(status.st_mode)) {
    file->is_regular = true;
    file->length = status.st_size;
    if (!file->was_created && !may_exist) {
      fail(error, "%s exists; give --force to replace it, or --resume to continue it", path);
      state = JOURNAL_EXISTS;
    } else if (flock(file->descriptor, LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK) {
      fail(error, "%s is already being written, by another run or another option", path);
      state = JOURNAL_BUSY;
    }
  }
  if (state != JOURNAL_OPENED) {
    if (file->descriptor >= 0)
      close(file->descriptor);
    file->path = NULL;
  }
  return state;
}

bool journal_cut(journal *file, off_t length, failure *error) {
  if (!file->is_regular || length == file->length)
    return true;
  file->length = length;
  return ftruncate(file->descriptor, length) == 0 || cannot_write(file->path, error);
}

bool journal_begins_as(const journal *file, const text *header) {
  FILE *reader = fopen(file->path, "rbe");
  bool agrees = reader != NULL;
  for (size_t at = 0; agrees && at < header->length && at < (size_t)file->length; at++)
    agrees = getc(reader) == (unsigned char)header->bytes[at];
  if (reader)
    fclose(reader);
  return agrees;
}

/* The position after the last line end that comes before `end`, or 0. */
static off_t line_start(int reader, off_t end) {
  char byte = 0;
  while (end > 0 && pread(reader, &byte, 1, end - 1) == 1 && byte != '\n')
    end--;
  return end;
}

bool journal_cut_torn_line(journal *file, failure *error) {
  int reader = open(file->path, O_RDONLY | O_CLOEXEC);
  if (reader < 0)
    return cannot_write(file->path, error);
  off_t length = line_start(reader, file->length);
  close(reader);
  return journal_cut(file, length, error);
}

size_t journal_last_number(const journal *file) {
  char digits[24] = "";
  int reader = open(file->path, O_RDONLY | O_CLOEXEC);
  if (reader < 0)
    return 0;
  off_t start = line_start(reader, line_start(reader, file->length) - 1);
  bool is_read = pread(reader, digits, sizeof digits - 1, start) > 0;
  close(reader);
  return is_read ? strtoul(digits, NULL, 10) : 0;
}

bool journal_replace(journal *file, const text *contents, failure *error) {
  char *real = realpath(file->path, NULL); /* a link is to stay a link */
  bool replaced = (real && file_replace(real, contents->bytes, contents->length)) ||
                  cannot_write(file->path, error);
  free(real);
  if (replaced)
    close(file->descriptor);
  return replaced && journal_open(file, file->path, true, error) == JOURNAL_OPENED;
}

bool journal_append(journal *file, const text *records, failure *error) {
  off_t before = file->length;
  file->length += (off_t)records->length;
  if (descriptor_write(file->descriptor, records->bytes, records->length))
    return true;
  cannot_write(file->path, error);
  journal_cut(file, before, error);
  return false;
}

bool journal_close(journal *file, failure *error) {
  if (!file->path || file->descriptor == STDOUT_FILENO)
    return true;
  if (file->is_temporary && file->length == 0)
    unlink(file->path);

  bool closed = close(file->descriptor) == 0 || cannot_write(file->path, error);
  file->path = NULL;
  return closed;
}
