/* Finds the files of arrays, and learns their shapes and values before anything runs. */
#include "suite/expand/arrays.h"

#include "base/arena_format.h"
#include "chain/descriptor.h"
#include "suite/limits.h"

#include <errno.h>
#include <stdlib.h>
#include <sys/stat.h>

typedef struct known_array {
  const struct known_array *earlier;
  size_t number;
  array_file file;
} known_array;

typedef struct {
  const reader *input;
  supplied_array items[MAX_ARRAYS_OF_ENTRY];
  supplied_arrays found;
} gathering;

/* A worker's arrays have passed every check in the supervisor, so it reads only their headers. */
static bool survey(snapshot *files, array_file *file, failure *cause) {
  struct stat status;
  if (!files->is_sealed && stat(file->path, &status) == 0 && !S_ISREG(status.st_mode))
    return fail(cause, "is no regular file");
  FILE *stream = snapshot_open(files, file->path);
  if (!stream)
    return fail(cause, "cannot be read: %s", strerror(errno));
  bool fine = npy_read_header(stream, &file->header, cause) &&
              (files->is_sealed || npy_survey_data(stream, &file->header, &file->survey, cause));
  fclose(stream);
  const snapshot_file *kept = snapshot_find(files, file->path);
  file->bytes = kept ? kept->bytes : NULL;
  file->length = kept ? kept->length : 0;
  return fine;
}

static const array_file *open_array(const reader *input, const node *where, const char *name) {
  node_store *store = input->store;
  const char *path = path_beside(&store->pool, node_file(where), name);
  for (const known_array *each = store->arrays; each; each = each->earlier)
    if (strcmp(each->file.path, path) == 0)
      return &each->file;
  known_array *added = arena_allocate(&store->pool, 1, sizeof *added);
  *added =
      (known_array){store->arrays, store->arrays ? store->arrays->number + 1 : 1, {.path = path}};
  store->arrays = added;
  failure cause = {0};
  if (added->number > MAX_ARRAYS)
    node_fail(where, input->error, "past the limit of %d .npy files", MAX_ARRAYS);
  else if (!survey(store->files, &added->file, &cause))
    node_fail(where, input->error, "%.700s %s", path, cause.message);
  return input->error->failed ? NULL : &added->file;
}

/* The first to name a buffer wins. */
static bool add(gathering *self, const node *where, supplied_array given) {
  const reader *input = self->input;
  for (size_t at = 0; at < self->found.count; at++)
    if (strcmp(self->items[at].buffer, given.buffer) == 0)
      return true;
  if (self->found.count == MAX_ARRAYS_OF_ENTRY)
    return node_fail(where, input->error, "past the limit of %d files for one entry",
                     MAX_ARRAYS_OF_ENTRY);
  given.place = node_place(&input->store->pool, where);
  given.file = open_array(input, where, given.written);
  self->items[self->found.count++] = given;
  return given.file && node_store_count(input->store, 1, where, input->error);
}

static bool add_map(gathering *self, const node *map, bool is_own) {
  for (size_t pair = 0; pair < map->count; pair++) {
    const node *name = map_key(map, pair), *path = map_value(map, pair);
    if (path->kind != NODE_EMPTY &&
        !(node_expect(path, NODE_SCALAR, name->text, self->input->error) &&
          add(self, path, (supplied_array){name->text, path->text, .is_own = is_own})))
      return false;
  }
  return true;
}

/* In a dump, what an in-out buffer became is NAME.out.npy, beside its NAME.npy. In a chain's,
   each name starts with its stage's. */
static bool add_folder(gathering *self, const node *named, const char *stage, const char *ending) {
  const reader *input = self->input;
  arena *pool = &input->store->pool;
  const char *folder = path_beside(&input->store->pool, node_file(named), named->text);
  string_list names;
  if (!snapshot_list(input->store->files, folder, &names))
    return node_fail(named, input->error, "cannot read the folder %.700s: %s%s", folder,
                     strerror(errno),
                     errno == ENOTDIR ? "; for one file, write {BUFFER: FILE}" : "");
  self->found.folder = named->text;
  for (size_t at = 0; at < names.count; at++) {
    const char *file = names.items[at], *name = stage ? name_within_stage(stage, file) : file;
    const char *dot = name ? strchr(name, '.') : NULL;
    if (!input->error->failed && dot && dot != name && strcmp(dot, ending) == 0)
      add(self, named,
          (supplied_array){arena_format(pool, "%.*s", (int)(dot - name), name),
                           .written = arena_format(pool, "%s/%s", named->text, file)});
  }
  free(names.items);
  return !input->error->failed;
}

bool arrays_read(const reader *input, const key_source *top, entry_key key,
                 supplied_arrays *result) {
  gathering self;
  self.input = input;
  self.found = (supplied_arrays){0};
  for (const key_source *source = key_source_find(top, key, NULL); source && !self.found.folder;
       source = key_source_find(source->below, key, NULL)) {
    const node *written = source->written[key];
    if (written->kind == NODE_MAP
            ? !add_map(&self, written, source->kind == FROM_ENTRY)
            : (key == KEY_EXPECTED && !add_folder(&self, written, source->stage, ".out.npy")) ||
                  !add_folder(&self, written, source->stage, ".npy"))
      return false;
  }
  *result = self.found;
  if (result->count)
    result->items = memcpy(arena_allocate(&input->store->pool, result->count, sizeof *self.items),
                           self.items, result->count * sizeof *self.items);
  return true;
}

bool arrays_keep_used(const reader *input, supplied_arrays *arrays, const char *what,
                      const char *const *valid_names) {
  size_t kept = 0;
  for (size_t at = 0; at < arrays->count; at++) {
    const supplied_array *given = &arrays->items[at];
    if (given->is_used)
      arrays->items[kept++] = *given;
    else if (given->is_own)
      return node_fail_unknown(&(node){.source = given->place}, what, given->buffer, valid_names,
                               input->error);
  }
  arrays->count = kept;
  return true;
}
