/* Reads what a user's kernel launches, and what its reference does. */
#include "suite/kernel/spec_reader.h"

#include "base/paths.h"
#include "suite/kernel/sources.h"

#include <strings.h>

/* The keys of launch_keys at one level; a launch inherits from the levels around it. */
typedef struct {
  const node *where, *parts[LAUNCH_KEY_COUNT];
} level;

static bool read_launch_arguments(spec_reader *self, const node *list, bool is_reference,
                                  custom_launch *result) {
  size_t count = node_length(list ? list : self->written[KEY_ARGS]);
  if (count > MAX_ARGUMENTS)
    return node_fail(list, self->error, "past the limit of %d arguments", MAX_ARGUMENTS);
  if (!node_store_count(self->input->store, count, self->written[KEY_BENCHMARK], self->error))
    return false;
  result->arguments = arena_allocate(self->pool, count, sizeof(const custom_argument *));
  for (size_t at = 0; at < count; at++) {
    const node *item = list ? node_item(list, at) : NULL;
    const custom_argument *argument = !item                       ? self->kernel->arguments[at]
                                      : item->kind == NODE_SCALAR ? spec_find_argument(self, item)
                                                                  : spec_read_argument(self, item);
    if (!argument)
      return false;
    /* By default, a reference does not get the timed kernel's scratch or local memory. */
    if (item || !is_reference || argument->role != CLS_SCRATCH)
      result->arguments[result->argument_count++] = argument;
  }
  return true;
}

static bool read_launch(spec_reader *self, const level *given, bool is_reference,
                        custom_launch *result) {
  const node *const *parts = given->parts;
  if (!parts[LAUNCH_ENTRY])
    return node_fail(given->where, self->error, "this needs 'entry: NAME', the kernel's function");
  if (!parts[LAUNCH_GLOBAL])
    return node_fail(given->where, self->error, "this needs 'global', the number of work-items");
  if (!node_expect_identifier(parts[LAUNCH_ENTRY], "entry", self->error) ||
      !spec_read_formulas(self, parts[LAUNCH_GLOBAL], "global", &result->global) ||
      !spec_read_formulas(self, parts[LAUNCH_LOCAL], "local", &result->local) ||
      !spec_read_formula(self, parts[LAUNCH_REPEAT], &result->repeat))
    return false;
  if (parts[LAUNCH_LOCAL] && result->local.count != result->global.count)
    return node_fail(parts[LAUNCH_LOCAL], self->error,
                     "local has %zu dimensions, but global has %zu", result->local.count,
                     result->global.count);
  result->entry = parts[LAUNCH_ENTRY]->text;
  return read_launch_arguments(self, parts[LAUNCH_ARGS], is_reference, result);
}

/* A local size suits one global size only, so `local` is inherited only along with `global`. */
static bool read_level(const spec_reader *self, const node *written, const cls_key *keys,
                       const level *outer, level *result) {
  *result = (level){written, {0}};
  if (written->kind == NODE_SCALAR)
    result->parts[LAUNCH_ENTRY] = written;
  else if (written->kind == NODE_LIST && keys == reference_keys)
    result->parts[LAUNCH_LAUNCHES] = written;
  else if (!node_expect(written, NODE_MAP, "a launch", self->error) ||
           !map_bind_keys(written, keys == reference_keys ? "reference key" : "launch key", keys,
                          result->parts, self->error))
    return false;
  bool has_own_range = result->parts[LAUNCH_GLOBAL] != NULL;
  for (launch_key key = 0; key < LAUNCH_LAUNCHES; key++)
    if (!result->parts[key] && !(key == LAUNCH_LOCAL && has_own_range))
      result->parts[key] = outer->parts[key];
  return true;
}

static bool read_program(spec_reader *self, const level *given, bool is_reference,
                         custom_program *result) {
  const node *list = given->parts[LAUNCH_LAUNCHES], *source = given->parts[LAUNCH_SOURCE];
  if (!source)
    return node_fail(given->where, self->error, "a kernel needs 'source: FILE.cl'");
  result->launch_count = list ? node_length(list) : 1;
  if (list && (result->launch_count == 0 || result->launch_count > MAX_LAUNCHES))
    return node_fail(list, self->error, "launches takes a list of 1 to %d", MAX_LAUNCHES);
  result->launches = arena_allocate(self->pool, result->launch_count, sizeof *result->launches);
  for (size_t at = 0; at < result->launch_count; at++) {
    level own = *given;
    if ((list && !read_level(self, node_item(list, at), launch_keys, given, &own)) ||
        !read_launch(self, &own, is_reference, &result->launches[at]))
      return false;
  }
  result->source = is_reference && source == self->written[KEY_SOURCE]
                       ? self->kernel->timed.source
                       : source_read(self->input, source, self->written[KEY_BUILD_OPTIONS]);
  if (!result->source)
    return false;
  result->name = path_name(node_item(source, node_length(source) - 1)->text);
  result->has_built_in_types = strstr(result->source, "#include \"common/types.cl\"") != NULL;
  return true;
}

static bool are_same_arguments(const custom_argument *a, const custom_argument *b) {
  if (a == b || a->kind != b->kind)
    return a == b;
  if (a->kind == CLS_ARGUMENT_BUFFER)
    return a->role == CLS_SCRATCH && b->role == CLS_SCRATCH;
  bool same = a->sampler == b->sampler && a->value_count == b->value_count &&
              a->field_count == b->field_count;
  for (size_t at = 0; same && at < a->value_count; at++)
    same = strcmp(a->values[at].string, b->values[at].string) == 0;
  for (size_t at = 0; same && at < a->field_count; at++)
    same = are_same_arguments(&a->fields[at], &b->fields[at]);
  return same;
}

/* Whether both run the same code on the same data. Their ranges may differ, and so may the first
   line of their sources, which gives the file's name. */
static bool are_same_programs(const custom_program *a, const custom_program *b) {
  bool same = a->launch_count == b->launch_count &&
              strcmp(strchr(a->source, '\n'), strchr(b->source, '\n')) == 0;
  for (size_t at = 0; same && at < a->launch_count; at++) {
    const custom_launch *x = &a->launches[at], *y = &b->launches[at];
    same = strcmp(x->entry, y->entry) == 0 && x->argument_count == y->argument_count;
    for (size_t each = 0; same && each < x->argument_count; each++)
      same = are_same_arguments(x->arguments[each], y->arguments[each]);
  }
  return same;
}

static bool is_word(const node *written, const char *word) {
  return written->kind == NODE_SCALAR && strcasecmp(written->text, word) == 0;
}

static bool repeat_launches(custom_kernel *kernel) {
  kernel->reference = kernel->timed;
  kernel->repeats_launches = true;
  return true;
}

static bool read_device(const spec_reader *self, const node *written) {
  if (!node_expect(written, NODE_SCALAR, "device", self->error))
    return false;
  self->kernel->reference_device = written->text;
  return written->text[0] ||
         node_fail(written, self->error, "device takes cpu, gpu, an index or part of a name");
}

bool spec_read_programs(spec_reader *self, const node *where) {
  const node *const *written = self->written, *reference = written[KEY_REFERENCE];
  level timed = {where,
                 {[LAUNCH_ENTRY] = written[KEY_ENTRY],
                  [LAUNCH_GLOBAL] = written[KEY_GLOBAL],
                  [LAUNCH_LOCAL] = written[KEY_LOCAL],
                  [LAUNCH_SOURCE] = written[KEY_SOURCE],
                  [LAUNCH_LAUNCHES] = written[KEY_LAUNCHES]}};
  if (!read_program(self, &timed, false, &self->kernel->timed))
    return false;
  if (!reference || is_word(reference, "none"))
    return true;
  custom_kernel *kernel = self->kernel;
  kernel->is_unoptimized = is_word(reference, "unoptimized");
  const node *device = reference->kind == NODE_MAP ? map_find(reference, "device") : NULL;
  if (device && !read_device(self, device))
    return false;
  if (kernel->is_unoptimized || (device && reference->count == 1))
    return repeat_launches(kernel);
  /* The entry's name is inherited only into another source, where it means another kernel. */
  if (reference->kind != NODE_MAP || !map_find(reference, "source"))
    timed.parts[LAUNCH_ENTRY] = NULL;
  level plain;
  if (!read_level(self, reference, reference_keys, &timed, &plain) ||
      !read_program(self, &plain, true, &kernel->reference))
    return false;
  kernel->is_own_reference = !device && are_same_programs(&kernel->timed, &kernel->reference);
  return true;
}
