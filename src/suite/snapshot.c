/* Keeps files in a hash table by their paths. */
#include "suite/snapshot.h"

#include "base/arena_format.h"
#include "base/files.h"
#include "base/random.h"

#include <dirent.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>

enum { BUCKETS = 4096 };

snapshot_file *snapshot_add(snapshot *self, const char *path, const char *bytes, size_t length) {
  if (!self->buckets)
    self->buckets = arena_allocate(&self->pool, BUCKETS, sizeof *self->buckets);
  const snapshot_file **bucket = &self->buckets[hash_string(0, path) % BUCKETS];
  snapshot_file *added = arena_allocate(&self->pool, 1, sizeof *added);
  *added = (snapshot_file){*bucket, path, bytes, .length = length};
  *bucket = *APPEND(self->files, self->count) = added;
  return added;
}

const snapshot_file *snapshot_find(const snapshot *self, const char *path) {
  const snapshot_file *file = self->buckets ? self->buckets[hash_string(0, path) % BUCKETS] : NULL;
  while (file && strcmp(file->path, path) != 0)
    file = file->same_bucket;
  return file;
}

bool snapshot_exists(const snapshot *self, const char *path) {
  return snapshot_find(self, path) || (!self->is_sealed && stat(path, &(struct stat){0}) == 0);
}

static const snapshot_file *keep(snapshot *self, const char *path, text *contents) {
  char *bytes = arena_allocate(&self->pool, contents->length + 1, 1);
  memcpy(bytes, text_string(contents), contents->length);
  const snapshot_file *file =
      snapshot_add(self, arena_copy(&self->pool, path), bytes, contents->length);
  text_free(contents);
  return file;
}

bool snapshot_read(snapshot *self, const char *path, size_t limit, text *contents) {
  const snapshot_file *file = snapshot_find(self, path);
  if (!(file && file->bytes) && !self->is_sealed) {
    text fresh = {0};
    if (!file_read(path, limit, &fresh)) {
      text_free(&fresh);
      return false;
    }
    file = keep(self, path, &fresh);
  }
  errno = file ? EFBIG : ENOENT;
  if (!file || file->length > limit)
    return false;
  text_add_bytes(contents, file->bytes, file->length);
  return true;
}

/* A listing is kept as a file of names, each ending with a zero byte. */
static const snapshot_file *keep_listing(snapshot *self, const char *folder, const char *path) {
  struct dirent **entries = NULL;
  int count = scandir(folder, &entries, NULL, alphasort);
  text names = {0};
  for (int at = 0; at < count; at++) {
    text_add_bytes(&names, entries[at]->d_name, strlen(entries[at]->d_name) + 1);
    free(entries[at]);
  }
  free(entries);
  return count < 0 ? NULL : keep(self, path, &names);
}

bool snapshot_list(snapshot *self, const char *folder, string_list *names) {
  const char *path = arena_format(&self->pool, "%s/", folder);
  const snapshot_file *file = snapshot_find(self, path);
  errno = ENOENT;
  if (!file && (self->is_sealed || !(file = keep_listing(self, folder, path))))
    return false;
  *names = (string_list){0};
  for (size_t at = 0; at < file->length; at += strlen(file->bytes + at) + 1)
    *APPEND(names->items, names->count) = file->bytes + at;
  return true;
}

FILE *snapshot_open(snapshot *self, const char *path) {
  const snapshot_file *file = snapshot_find(self, path);
  errno = ENOENT;
  if (self->is_sealed)
    return file ? fmemopen((void *)file->bytes, file->length, "rb") : NULL;
  FILE *stream = fopen(path, "rbe");
  struct stat status;
  if (stream && !file && fstat(fileno(stream), &status) == 0)
    snapshot_add(self, arena_copy(&self->pool, path), NULL, (size_t)status.st_size)->status =
        status;
  return stream;
}

static bool is_unchanged(FILE *stream, const struct stat *before) {
  struct stat now;
  return fstat(fileno(stream), &now) == 0 && now.st_ino == before->st_ino &&
         now.st_size == before->st_size && now.st_mtim.tv_sec == before->st_mtim.tv_sec &&
         now.st_mtim.tv_nsec == before->st_mtim.tv_nsec;
}

static bool write_part(int descriptor, const char *bytes, size_t length, const char *path,
                       failure *error) {
  return descriptor_write(descriptor, bytes, length) ||
         fail(error, "cannot keep a copy of %s for the run: %s", path, strerror(errno));
}

bool snapshot_write_file(const snapshot_file *file, int descriptor, failure *error) {
  if (file->bytes)
    return write_part(descriptor, file->bytes, file->length, file->path, error);
  FILE *stream = fopen(file->path, "rbe");
  char block[65536];
  size_t copied = 0;
  for (size_t got = 0; stream && !error->failed && (got = fread(block, 1, sizeof block, stream));
       copied += got)
    write_part(descriptor, block, got, file->path, error);
  if (!stream || copied != file->length || !is_unchanged(stream, &file->status))
    fail(error, "%s changed while the suites were being read; run again", file->path);
  if (stream)
    fclose(stream);
  return !error->failed;
}

void snapshot_free(snapshot *self) {
  free(self->files);
  arena_free(&self->pool);
  *self = (snapshot){0};
}
