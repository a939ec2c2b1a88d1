/* Reads suite files and those that they include. */
#include "suite/suite.h"

#include "base/keys.h"
#include "base/paths.h"
#include "base/random.h"
#include "config.h"
#include "suite/expand/combination.h"
#include "suite/expand/expand.h"
#include "suite/kernel/all_names.h"
#include "suite/limits.h"

#include <errno.h>
#include <stdlib.h>
#include <strings.h>

/* All files are parsed before any is expanded. */
typedef struct suite_file {
  const node *root, *written[TOP_COUNT];
  struct suite_file *included;
} suite_file;

typedef struct {
  expansion work;
  kernel_names kernel_keys;
  size_t files, bytes, entries;
  const char *open_paths[MAX_INCLUDE_DEPTH + 1]; /* resolved, from the outermost suite inward */
  size_t depth;
} loader;

static bool load_file(loader *load, const char *path, const node *named_at, suite_file *file);

static bool refuse_top_key(const node *key, failure *error) {
  if (entry_key_find(key->text) != KEY_COUNT)
    return node_fail(key, error,
                     "unknown top-level key '%s'; put it in an entry under 'benchmarks', "
                     "or under 'defaults'",
                     key->text);
  const char *names[TOP_COUNT + 1] = {0};
  for (size_t at = 0; at < TOP_COUNT; at++)
    names[at] = top_keys[at].name;
  return node_fail_unknown(key, "top-level key", key->text, names, error);
}

static bool check_texts(const node *written, top_key key, bool takes_list, failure *error) {
  for (size_t at = 0; written && at < (takes_list ? node_length(written) : 1); at++)
    if (!node_expect(takes_list ? node_item(written, at) : written, NODE_SCALAR, top_keys[key].name,
                     error))
      return false;
  return true;
}

static bool bind_top_keys(const node *root, const node **written, failure *error) {
  if (root->kind == NODE_EMPTY)
    return node_fail(root, error, "the file is empty; a suite needs a 'benchmarks' list");
  if (root->kind != NODE_MAP)
    return node_fail(root, error,
                     "this is no suite: it needs the key 'benchmarks' at the top level");
  for (size_t pair = 0; pair < root->count; pair++) {
    const node *key = map_key(root, pair);
    if (keys_find(top_keys, key->text) < 0 && strncasecmp(key->text, "x-", 2) != 0)
      return refuse_top_key(key, error);
  }
  for (size_t at = 0; at < TOP_COUNT; at++)
    written[at] = map_find(root, top_keys[at].name);
  return check_texts(written[TOP_SUITE], TOP_SUITE, false, error) &&
         check_texts(written[TOP_DESCRIPTION], TOP_DESCRIPTION, false, error) &&
         check_texts(written[TOP_DEVICE], TOP_DEVICE, true, error) &&
         check_texts(written[TOP_INCLUDE], TOP_INCLUDE, true, error) &&
         (!written[TOP_DEFAULTS] ||
          node_expect(written[TOP_DEFAULTS], NODE_MAP, "defaults", error));
}

static const char *suite_name(arena *pool, const node *written, const char *path) {
  if (written && written->text[0])
    return written->text;
  char *name = arena_copy(pool, path_name(path)), *dot = strrchr(name, '.');
  if (dot && dot != name)
    *dot = '\0';
  return name;
}

static const string_list *read_devices(arena *pool, const node *written) {
  string_list *devices = arena_allocate(pool, 1, sizeof *devices);
  devices->count = node_length(written);
  devices->items = arena_allocate(pool, devices->count, sizeof *devices->items);
  for (size_t at = 0; at < devices->count; at++)
    devices->items[at] = node_item(written, at)->text;
  return devices;
}

static bool include(loader *load, const node *named, suite_file *file) {
  if (load->depth > MAX_INCLUDE_DEPTH)
    return node_fail(named, load->work.input.error, "includes nest past the limit of %d levels",
                     MAX_INCLUDE_DEPTH);
  return load_file(load, path_beside(&load->work.input.store->pool, named->source, named->text),
                   named, file);
}

static bool take_in(loader *load, suite_file *file) {
  arena *pool = &load->work.set->store.pool;
  const node **written = file->written;
  if (!bind_top_keys(file->root, written, load->work.input.error))
    return false;
  kernel_names_collect(&load->kernel_keys, pool, written[TOP_DEFAULTS]);
  for (size_t at = 0; at < node_length(written[TOP_BENCHMARKS]); at++)
    kernel_names_collect(&load->kernel_keys, pool, node_item(written[TOP_BENCHMARKS], at));
  file->included = arena_allocate(pool, node_length(written[TOP_INCLUDE]), sizeof *file);
  for (size_t at = 0; at < node_length(written[TOP_INCLUDE]); at++)
    if (!include(load, node_item(written[TOP_INCLUDE], at), &file->included[at]))
      return false;
  return true;
}

static bool add_entries(loader *load, const node *list, const inherited_keys *from) {
  load->entries += node_length(list);
  if (load->entries > MAX_ENTRIES)
    return node_fail(list, load->work.input.error, "the suites are past the limit of %d entries",
                     MAX_ENTRIES);
  for (size_t at = 0; at < node_length(list); at++)
    if (!expansion_add_entry(&load->work, node_item(list, at), from))
      return false;
  return true;
}

static bool expand_suite(loader *load, const suite_file *file, const inherited_keys *outer) {
  const reader *input = &load->work.input;
  suite_set *set = load->work.set;
  const node *root = file->root, *const *written = file->written;
  key_source defaults;
  if (!key_source_read(input, written[TOP_DEFAULTS], FROM_DEFAULTS, &defaults))
    return false;
  defaults.below = outer->defaults;
  inherited_keys own = {suite_name(&set->store.pool, written[TOP_SUITE], root->source), &defaults,
                        node_length(written[TOP_DEVICE])
                            ? read_devices(&set->store.pool, written[TOP_DEVICE])
                            : outer->devices};
  if (!set->name) {
    set->name = own.name;
    set->description = written[TOP_DESCRIPTION] ? written[TOP_DESCRIPTION]->text : "";
  }
  size_t first = set->entry_count;
  for (size_t at = 0; at < node_length(written[TOP_INCLUDE]); at++)
    if (!expand_suite(load, &file->included[at], &own))
      return false;
  if (!add_entries(load, written[TOP_BENCHMARKS], &own))
    return false;
  if (set->entry_count == first)
    return node_fail(root, input->error, "the suite has no entries under 'benchmarks'");
  return expansion_check_used(&load->work, &defaults, first);
}

static const node *read_tree(loader *load, const char *path, const node *named_at) {
  const reader *input = &load->work.input;
  const char *subject = named_at->line ? path : "the suite";
  const node *root = NULL;
  text yaml = {0};
  if (++load->files > MAX_SUITE_FILES)
    node_fail(named_at, input->error, "past the limit of %d suite files", MAX_SUITE_FILES);
  else if (snapshot_read(input->store->files, path, MAX_SUITE_BYTES - load->bytes, &yaml))
    root = tree_parse(input->store, path, true, &yaml, input->error);
  else if (errno == EFBIG)
    node_fail(named_at, input->error, "%.700s is too large: the limit is %d MiB for all files",
              subject, MAX_SUITE_BYTES >> 20);
  else
    node_fail(named_at, input->error, "cannot read %.700s: %s", subject, strerror(errno));
  load->bytes += yaml.length;
  text_free(&yaml);
  return root;
}

static bool load_file(loader *load, const char *path, const node *named_at, suite_file *file) {
  /* A pipe has no real path, and a sealed snapshot is known to hold no cycle. */
  char *resolved = load->work.set->store.files->is_sealed ? NULL : realpath(path, NULL);
  const char *identity = arena_copy(&load->work.set->store.pool, resolved ? resolved : path);
  free(resolved);
  for (size_t at = 0; at < load->depth; at++)
    if (strcmp(load->open_paths[at], identity) == 0)
      return node_fail(named_at, load->work.input.error, "include cycle: %.700s includes itself",
                       path);
  file->root = read_tree(load, path, named_at);
  load->open_paths[load->depth++] = identity;
  bool fine = file->root && take_in(load, file);
  load->depth--;
  return fine;
}

static bool load_all(loader *load, const suite_request *request) {
  static const string_list no_devices;
  expansion *work = &load->work;
  key_source fallbacks;
  key_source_read_fallbacks(&work->input, &fallbacks);
  arena *pool = &work->set->store.pool;
  suite_file *files = arena_allocate(pool, request->paths.count, sizeof *files);
  for (size_t at = 0; at < request->paths.count; at++) {
    const char *path = path_beside(&work->input.store->pool, "", request->paths.items[at]);
    if (!load_file(load, path, &(node){.source = path}, &files[at]))
      return false;
  }
  work->input.known = registry_with_kernel_names(&load->kernel_keys, work->input.known, pool);
  if (!expansion_begin(work, request->overrides, request->filters))
    return false;
  for (size_t at = 0; at < request->paths.count; at++)
    if (!expand_suite(load, &files[at], &(inherited_keys){NULL, &fallbacks, &no_devices}))
      return false;
  for (size_t at = 0; at < work->override_count; at++)
    if (!expansion_check_used(work, &work->overrides[at], 0))
      return false;
  if (work->filter_mistake.failed)
    return fail(work->input.error, "%s", work->filter_mistake.message);
  if (work->unfiltered == 0)
    return fail(work->input.error, "no case is left: 'exclude' removes them all");
  return work->set->count > 0 ||
         fail(work->input.error, "no case is left: --filter matches none of the %zu",
              work->unfiltered);
}

suite_set *suites_load(const suite_request *request, const registry *known, failure *error) {
  suite_set *set = heap_allocate(1, sizeof *set);
  set->store.files = request->files ? request->files : &set->own_files;
  loader load = {.work = {.input = {known, &set->store, error}, .set = set}};
  if (load_all(&load, request))
    return set;
  suites_free(set);
  return NULL;
}

size_t suites_count(const suite_set *set) {
  return set->count;
}

void suites_case(const suite_set *set, size_t index, bench_case *item) {
  combination_case(set->entries[set->cases[index].entry], set->cases[index].combination, item);
  item->index = index;
}

size_t suites_weighted_count(const suite_set *set) {
  return set->weighted_count;
}

void suites_weighted_case(const suite_set *set, size_t index, bench_case *item) {
  combination_case(set->entries[set->weighted[index].entry], set->weighted[index].combination,
                   item);
}

const char *suites_name(const suite_set *set) {
  return set->name;
}

const char *suites_description(const suite_set *set) {
  return set->description;
}

const snapshot *suites_files(const suite_set *set) {
  return set->store.files;
}

uint64_t suites_fingerprint(const suite_set *set) {
  uint64_t hash = hash_string(0, PACKAGE_VERSION);
  text line = {0};
  for (size_t at = 0; at < set->count; at++) {
    bench_case item;
    suites_case(set, at, &item);
    text_clear(&line);
    case_add_line(&line, &item);
    hash = hash_string(hash, text_string(&line));
  }
  text_free(&line);
  return hash;
}

string_list suites_devices(const suite_set *set, size_t index) {
  return *set->entries[set->cases[index].entry]->devices;
}

void suites_free(suite_set *set) {
  if (!set)
    return;
  arena_free(&set->store.pool);
  snapshot_free(&set->own_files);
  free(set->entries);
  free(set->cases);
  free(set->weighted);
  free(set);
}
