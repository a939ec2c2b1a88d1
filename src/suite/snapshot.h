/* The files behind a set of suites, as they were when first read. The supervisor records them from
   disk, and each worker reads the same suites from that record. */
#ifndef SUITE_SNAPSHOT_H
#define SUITE_SNAPSHOT_H

#include "base/failure.h"
#include "base/heap.h"
#include "base/names.h"

#include <stdio.h>
#include <sys/stat.h>

typedef struct snapshot_file {
  const struct snapshot_file *same_bucket;
  const char *path;  /* as the suite led to it; a folder's ends with a slash */
  const char *bytes; /* NULL for a large file that is still on disk only */
  size_t length;
  struct stat status; /* of such a file, when it was opened */
} snapshot_file;

/* A zeroed snapshot is empty, and records what is read through it. */
typedef struct {
  bool is_sealed; /* nothing is read from disk: a file that it lacks does not exist */
  const snapshot_file **files, **buckets;
  size_t count;
  arena pool;
} snapshot;

/* Adds a file whose path and bytes outlive the snapshot. */
snapshot_file *snapshot_add(snapshot *self, const char *path, const char *bytes, size_t length);

/* NULL if it has not been added or read. */
const snapshot_file *snapshot_find(const snapshot *self, const char *path);

bool snapshot_exists(const snapshot *self, const char *path);

/* Like file_read. On failure, errno tells why, as it does for the next two. */
bool snapshot_read(snapshot *self, const char *path, size_t limit, text *contents);

/* The names in a folder, sorted. The caller frees the items. */
bool snapshot_list(snapshot *self, const char *folder, string_list *names);

/* Opens a file that may be too large to keep in memory, and records only its status. */
FILE *snapshot_open(snapshot *self, const char *path);

/* Writes the file's `length` bytes. Fails if it is on disk, and has changed since it was opened. */
bool snapshot_write_file(const snapshot_file *file, int descriptor, failure *error);

void snapshot_free(snapshot *self);

#endif
