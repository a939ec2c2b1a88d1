/* The file is encoded as a message is: the suites' paths, --set and --filter; then two lists of
   files, the plugins and the snapshot, each file as its path and its bytes. */
#include "process/bundle.h"

#include "base/arena_format.h"
#include "base/files.h"
#include "base/message.h"
#include "plugin/shared.h"

#include <errno.h>
#include <sys/mman.h>
#include <unistd.h>

enum { LARGEST_TO_SEND = LONGEST_MESSAGE - 4096 };

static bool cannot_keep(failure *error) {
  return fail(error, "cannot keep a copy of the suites for the run: %s", strerror(errno));
}

static bool flush(int descriptor, text *pending, failure *error) {
  bool written = descriptor_write(descriptor, pending->bytes, pending->length);
  text_clear(pending);
  return written || cannot_keep(error);
}

/* Arrays may be large, so the files' bytes go straight to the descriptor. */
static bool write_files(int descriptor, text *pending, const snapshot *files, failure *error) {
  put_count(pending, files->count);
  for (size_t at = 0; at < files->count; at++) {
    put_string(pending, files->files[at]->path);
    put_count(pending, files->files[at]->length);
    if (!flush(descriptor, pending, error) ||
        !snapshot_write_file(files->files[at], descriptor, error))
      return false;
    text_add_bytes(pending, "", 1);
  }
  return flush(descriptor, pending, error);
}

static bool find_plugins(snapshot *libraries, string_list paths, failure *error) {
  for (size_t at = 0; at < paths.count; at++) {
    FILE *stream = snapshot_open(libraries, paths.items[at]);
    if (!stream)
      return fail(error, "cannot read %s: %s", paths.items[at], strerror(errno));
    fclose(stream);
  }
  return true;
}

int bundle_create(const suite_request *request, const snapshot *files, string_list plugins,
                  failure *error) {
  uint64_t bytes = 0;
  for (size_t at = 0; at < files->count; at++)
    bytes += files->files[at]->length;
  int descriptor = anonymous_file(bytes);
  text pending = {0};
  put_strings(&pending, request->paths);
  put_strings(&pending, request->overrides);
  put_strings(&pending, request->filters);
  snapshot libraries = {0};
  bool written = (descriptor >= 0 || cannot_keep(error)) &&
                 find_plugins(&libraries, plugins, error) &&
                 write_files(descriptor, &pending, &libraries, error) &&
                 write_files(descriptor, &pending, files, error);
  snapshot_free(&libraries);
  text_free(&pending);
  if (!written && descriptor >= 0)
    close(descriptor);
  return written ? descriptor : -1;
}

static void *map_whole(int descriptor, size_t *length, failure *error) {
  struct stat status;
  void *mapping = MAP_FAILED;
  errno = EFBIG;
  if (fstat(descriptor, &status) == 0 && (uint64_t)status.st_size <= SIZE_MAX)
    mapping = mmap(NULL, *length = (size_t)status.st_size, PROT_READ, MAP_PRIVATE, descriptor, 0);
  if (mapping != MAP_FAILED)
    return mapping;
  fail(error, "cannot read the run's copy of the suites: %s", strerror(errno));
  return NULL;
}

bool bundle_read(int descriptor, text *bytes, failure *error) {
  size_t length = 0;
  void *mapping = map_whole(descriptor, &length, error);
  if (!mapping)
    return false;
  if (length <= LARGEST_TO_SEND)
    text_add_bytes(bytes, mapping, length);
  munmap(mapping, length);
  return length <= LARGEST_TO_SEND ||
         fail(error, "the suites' files are past the 1 GiB that --on sends");
}

int bundle_from_bytes(const char *bytes, size_t length, failure *error) {
  int descriptor = anonymous_file(length);
  if (descriptor >= 0 && descriptor_write(descriptor, bytes, length))
    return descriptor;
  cannot_keep(error);
  if (descriptor >= 0)
    close(descriptor);
  return -1;
}

static snapshot take_files(message *source) {
  snapshot files = {.is_sealed = true};
  for (size_t left = take_count(source); left > 0; left--) {
    size_t length = 0;
    const char *path = take_string(source), *bytes = take_bytes(source, &length);
    snapshot_add(&files, path, bytes, length);
  }
  return files;
}

static bool is_on_disk(const snapshot_file *file) {
  text now = {0};
  bool is_same = file_read(file->path, file->length, &now) && now.length == file->length &&
                 memcmp(text_string(&now), file->bytes, now.length) == 0;
  text_free(&now);
  return is_same;
}

/* A plugin may look for its libraries beside itself, so it is loaded from its own path if it is
   still there. The copy's descriptor stays open, since dlopen knows a library by its path. */
static bool load_plugin(opened_bundle *self, const snapshot_file *file, failure *error) {
  if (is_on_disk(file))
    return registry_load(&self->known, file->path, error);
  int copy = bundle_from_bytes(file->bytes, file->length, error);
  failure cause = {0};
  return copy >= 0 && (registry_load(&self->known,
                                     arena_format(&self->pool, "/proc/self/fd/%d", copy), &cause) ||
                       fail(error, "%s: %s", file->path, cause.message));
}

bool bundle_open(opened_bundle *self, int descriptor, const cls_plugin *built_in, failure *error) {
  *self = (opened_bundle){0};
  self->mapping = map_whole(descriptor, &self->length, error);
  if (!self->mapping)
    return false;
  message source = {self->mapping, self->length, false};
  suite_request request = {.files = &self->files};
  request.paths = take_strings(&source, &self->pool);
  request.overrides = take_strings(&source, &self->pool);
  request.filters = take_strings(&source, &self->pool);
  snapshot plugins = take_files(&source);
  self->files = take_files(&source);
  if (source.is_damaged)
    fail(error, "the run's copy of the suites is damaged");
  registry_add(&self->known, built_in, error);
  for (size_t at = 0; at < plugins.count && !error->failed; at++)
    load_plugin(self, plugins.files[at], error);
  snapshot_free(&plugins);
  registry_defer_reserved(&self->known);
  if (!error->failed && request.paths.count)
    self->suites = suites_load(&request, &self->known, error);
  return !error->failed;
}

void bundle_close(opened_bundle *self) {
  suites_free(self->suites);
  registry_free(&self->known);
  snapshot_free(&self->files);
  arena_free(&self->pool);
  if (self->mapping)
    munmap(self->mapping, self->length);
}
