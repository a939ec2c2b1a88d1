/* Reads and writes whole files, through interruptions and short transfers. */
#include "base/files.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

bool file_read(const char *path, size_t limit, text *contents) {
  int descriptor = open(path, O_RDONLY | O_CLOEXEC);
  if (descriptor < 0)
    return false;
  char block[16384];
  int cause = 0;
  for (ssize_t got = 0; !cause && (got = read(descriptor, block, sizeof block)) != 0;) {
    if (got < 0) {
      cause = errno == EINTR ? 0 : errno;
    } else if ((size_t)got > limit) {
      cause = EFBIG;
    } else {
      text_add_bytes(contents, block, (size_t)got);
      limit -= (size_t)got;
    }
  }
  close(descriptor);
  errno = cause;
  return !cause;
}

bool descriptor_write(int descriptor, const void *bytes, size_t length) {
  for (size_t done = 0; done < length;) {
    ssize_t written = write(descriptor, (const char *)bytes + done, length - done);
    if (written < 0 && errno != EINTR)
      return false;
    done += written > 0 ? (size_t)written : 0;
  }
  return true;
}

void ignore_file_size_signal(void) {
  signal(SIGXFSZ, SIG_IGN);
}

/* The permissions that the file has, or that a new one would get. */
static mode_t permissions_for(const char *path) {
  struct stat status;
  if (stat(path, &status) == 0)
    return status.st_mode & 0777;
  mode_t mask = umask(022);
  umask(mask);
  return 0666 & ~mask;
}

bool file_replace(const char *path, const void *bytes, size_t length) {
  /* Signals that would end the process wait until the temporary file is gone. */
  sigset_t stopping, before;
  sigemptyset(&stopping);
  sigaddset(&stopping, SIGINT);
  sigaddset(&stopping, SIGTERM);
  sigaddset(&stopping, SIGHUP);
  pthread_sigmask(SIG_BLOCK, &stopping, &before);
  text temporary = {0};
  text_format(&temporary, "%s.XXXXXX", path);
  int descriptor = mkstemp(temporary.bytes);
  bool written = descriptor >= 0;
  if (written) {
    fchmod(descriptor, permissions_for(path));
    written = descriptor_write(descriptor, bytes, length);
    written = close(descriptor) == 0 && written && rename(temporary.bytes, path) == 0;
  }
  int cause = errno;
  if (!written && descriptor >= 0)
    unlink(temporary.bytes);
  text_free(&temporary);
  pthread_sigmask(SIG_SETMASK, &before, NULL);
  errno = cause;
  return written;
}

bool folder_create(const char *path) {
  text partial = {0};
  text_format(&partial, "%s/", path);
  int cause = 0;
  /* A parent may exist and yet refuse mkdir, so only the last step's error counts. */
  for (char *slash = strchr(partial.bytes + 1, '/'); slash; slash = strchr(slash + 1, '/')) {
    *slash = '\0';
    cause = mkdir(partial.bytes, 0777) == 0 ? 0 : errno;
    *slash = '/';
  }
  struct stat status;
  bool exists = stat(partial.bytes, &status) == 0;
  if (!exists && cause != EEXIST)
    errno = cause;
  text_free(&partial);
  return exists;
}

static int temporary_file(void) {
  FILE *stream = tmpfile();
  int descriptor = stream ? fcntl(fileno(stream), F_DUPFD_CLOEXEC, 0) : -1;
  if (stream)
    fclose(stream);
  return descriptor;
}

/* Android's C library has memfd_create only from API 30, and Linux from 3.17. */
int anonymous_file(uint64_t bytes) {
  enum { MOST_IN_MEMORY = 64 << 20, CLOSE_ON_EXEC = 1 };
  int descriptor = bytes > MOST_IN_MEMORY ? temporary_file() : -1;
  if (descriptor < 0)
    descriptor = (int)syscall(SYS_memfd_create, "clsuite", CLOSE_ON_EXEC);
  return descriptor < 0 ? temporary_file() : descriptor;
}

string_list folder_names(const char *path, arena *pool) {
  string_list names = {0};
  DIR *listing = opendir(path);
  if (!listing)
    return names;
  for (const struct dirent *entry = NULL; (entry = readdir(listing));)
    if (strcmp(entry->d_name, ".") != 0 && strcmp(entry->d_name, "..") != 0)
      *APPEND(names.items, names.count) = arena_copy(pool, entry->d_name);
  closedir(listing);
  return names;
}
