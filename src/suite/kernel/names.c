/* The names of a user's kernel: its parameters and knobs, and the extents of its size. */
#include "suite/kernel/spec_reader.h"

#include "base/arena_format.h"
#include "base/keys.h"

#include <float.h>
#include <stdlib.h>
#include <strings.h>

enum { MOST_WORDS = 256 };

/* From NAME_N on. */
static const char *const size_names[] = {"n", "h", "w", "m", "k", "i", NULL};
static const size_t name_ranks[] = {1, 2, 2, 3, 3, 0};

bool node_expect_identifier(const node *written, const char *what, failure *error) {
  return node_expect(written, NODE_SCALAR, what, error) &&
         (name_is_identifier(written->text) ||
          node_fail(written, error, "%s takes a name as in C, not '%.100s'", what, written->text));
}

static cls_key *table_of(const spec_reader *self, entry_key key) {
  return key == KEY_PARAMS ? self->kernel->params : self->kernel->knobs;
}

/* Widens the key so that it accepts these values. Whole numbers may have units. Words become macros
 * in the source, and cannot be used in formulas.
 */
static void widen(cls_key *key, string_list *words, const node *values) {
  if (values->kind == NODE_SCALAR && name_is_identifier(values->text)) {
    if (words->count < MOST_WORDS && names_find(words->items, values->text) < 0)
      words->items[words->count++] = values->text;
  } else if (values->kind == NODE_SCALAR && !key_read(key, values->text, &(cls_value){0})) {
    *key = (cls_key){key->name, .kind = CLS_REAL, .minimum = -DBL_MAX, .maximum = DBL_MAX};
  }
  for (size_t at = 0; at < values->count; at++)
    if (values->kind == NODE_LIST)
      widen(key, words, &values->items[at]);
    else if (strcasecmp(map_key(values, at)->text, range_names[RANGE_TIMES]) != 0)
      widen(key, words, map_value(values, at));
}

/* Returns the name's position among the values of formulas, or -1. */
static int declare(spec_reader *self, entry_key key, const node *name) {
  cls_key *table = table_of(self, key);
  int at = keys_find(table, name->text), first = key == KEY_PARAMS ? NAME_PARAMS : NAME_KNOBS;
  if (at >= 0)
    return first + at;
  at = (int)keys_count(table);
  const key_source *source = key_source_find(self->top, key, name->text);
  if (!source)
    node_fail(name, self->error, "'%.100s' needs a value", name->text);
  else if (at == CLS_MAX_KEYS)
    node_fail(name, self->error, "%s is past the limit of %d names", entry_keys[key].key.name, at);
  else if (keys_find(table_of(self, key == KEY_PARAMS ? KEY_TUNING : KEY_PARAMS), name->text) >= 0)
    node_fail(name, self->error, "'%.100s' is under both params and tuning", name->text);
  if (!source || self->error->failed ||
      !node_expect_identifier(name, entry_keys[key].key.name, self->error))
    return -1;
  const char *strings[MOST_WORDS + 1] = {0};
  string_list words = {strings, 0};
  table[at] = (cls_key){name->text, .kind = CLS_INTEGER, .minimum = -0x1p53, .maximum = 0x1p53};
  for (; source; source = key_source_find(source->below, key, name->text))
    widen(&table[at], &words, map_find(source->written[key], name->text));
  if (words.count)
    table[at].words = memcpy(arena_allocate(self->pool, words.count + 1, sizeof *strings), strings,
                             words.count * sizeof *strings);
  return first + at;
}

static size_t rank_of_first(const node *sizes) {
  double extents[MAX_RANK] = {0};
  if (!node_length(sizes))
    return 0;
  const node *first = node_item(sizes, 0);
  if (first->kind == NODE_SCALAR)
    size_read(first->text, extents);
  return size_rank(extents);
}

/* Defaults that set `source` describe this kernel, so their names count as the entry's own. */
bool spec_declare_names(spec_reader *self) {
  self->written_rank = rank_of_first(self->written[KEY_SIZES]);
  const key_source *sources[] = {key_source_of_entry(self->top),
                                 key_source_find(self->top, KEY_SOURCE, NULL)};
  for (size_t at = 0; at < CLS_LENGTH(sources) && sources[at]; at++) {
    for (entry_key key = KEY_PARAMS; key <= KEY_TUNING; key++) {
      const node *map = sources[at]->written[key];
      for (size_t pair = 0; map && pair < map->count; pair++)
        if (declare(self, key, map_key(map, pair)) < 0)
          return false;
    }
  }
  return true;
}

static int find_name(const spec_reader *self, const char *name, bool exactly) {
  for (entry_key key = KEY_PARAMS; key <= KEY_TUNING; key++) {
    int at = keys_find(table_of(self, key), name);
    if (at >= 0 && (!exactly || strcmp(table_of(self, key)[at].name, name) == 0))
      return at + (key == KEY_PARAMS ? NAME_PARAMS : NAME_KNOBS);
  }
  return -1;
}

static int declare_inherited(spec_reader *self, const char *name) {
  for (entry_key key = KEY_PARAMS; key <= KEY_TUNING; key++) {
    const key_source *source = key_source_find(self->top, key, name);
    const node *map = source ? source->written[key] : NULL;
    for (size_t pair = 0; map && pair < map->count; pair++)
      if (strcasecmp(map_key(map, pair)->text, name) == 0)
        return declare(self, key, map_key(map, pair));
  }
  return -1;
}

static void refuse_name(const spec_reader *self, const char *name, failure *error) {
  const char *names[NAME_COUNT + 1] = {0};
  size_t count = 0;
  for (size_t at = 0; size_names[at]; at++)
    if (name_ranks[at] ? at == 0 || name_ranks[at] == self->written_rank : self->knows_index)
      names[count++] = size_names[at];
  for (entry_key key = KEY_PARAMS; key <= KEY_TUNING; key++)
    for (const cls_key *each = table_of(self, key); each->name; each++)
      names[count++] = each->name;
  text message = {0};
  names_add_unknown(&message, "name", name, names);
  fail(error, "%s", text_string(&message));
  text_free(&message);
}

/* The entry's own names come first. An inherited one, such as the k of conv2d, gives way to an
   extent that the size has. */
static int resolve(void *context, const char *name, failure *error) {
  spec_reader *self = context;
  int extent = names_find(size_names, name), position = find_name(self, name, true);
  size_t rank = extent < 0 ? 0 : name_ranks[extent];
  bool is_index = extent >= 0 && !rank && self->knows_index;
  if (position < 0 && (is_index || rank == 1 || (rank && rank == self->written_rank)))
    position = NAME_N + extent;
  if (position < 0)
    position = find_name(self, name, false);
  if (position < 0)
    position = declare_inherited(self, name);
  if (position < 0 && rank && self->written_rank <= 1)
    position = NAME_N + extent;
  if (position < 0)
    refuse_name(self, name, error);
  else if (position < NAME_N && (position < NAME_KNOBS ? self->kernel->params[position]
                                                       : self->kernel->knobs[position - NAME_KNOBS])
                                    .words)
    fail(error, "%s has a word for a value, and arithmetic needs a number", name);
  else
    self->uses[position] = self->formula_being_read;
  return error->failed ? -1 : position;
}

static bool parse(spec_reader *self, const node *written, bool is_rule, formula *result,
                  failure *cause) {
  self->formula_being_read = written;
  *result = (formula){.place = node_place(self->pool, written), .string = written->text};
  return (is_rule ? expression_parse_rule : expression_parse)(written->text, resolve, self,
                                                              self->pool, &result->parsed, cause);
}

static bool read_formula(spec_reader *self, const node *written, bool is_rule, formula *result) {
  failure cause = {0};
  return node_expect(written, NODE_SCALAR, is_rule ? "a rule" : "an expression", self->error) &&
         (parse(self, written, is_rule, result, &cause) ||
          node_fail(written, self->error, "'%.200s': %s", written->text, cause.message)) &&
         node_store_count(self->input->store, result->parsed.count, written, self->error);
}

bool spec_read_formula(spec_reader *self, const node *written, formula *result) {
  return !written || read_formula(self, written, false, result);
}

bool spec_read_rule(spec_reader *self, const node *written, formula *result) {
  return read_formula(self, written, true, result);
}

bool spec_try_formula(spec_reader *self, const node *written, formula *result) {
  spec_reader trial = *self; /* text that names h or k must not decide the kind of size */
  if (parse(&trial, written, false, result, &(failure){0}))
    *self = trial;
  return !self->error->failed &&
         node_store_count(self->input->store, result->parsed.count + 1, written, self->error);
}

bool spec_read_formulas(spec_reader *self, const node *written, const char *what,
                        formula_list *result) {
  result->count = node_length(written);
  if (written && (result->count == 0 || result->count > MAX_EXTENTS))
    return node_fail(written, self->error, "%s takes one to three expressions", what);
  for (size_t at = 0; at < result->count; at++)
    if (!spec_read_formula(self, node_item(written, at), &result->items[at]))
      return false;
  return true;
}

bool spec_find_size_kind(spec_reader *self) {
  static const cls_size_kind kinds[] = {CLS_SIZE_NONE, CLS_SIZE_COUNT, CLS_SIZE_IMAGE,
                                        CLS_SIZE_PRODUCT};
  bool is_given = self->written_rank && key_source_of_entry(self->top)->written[KEY_SIZES];
  size_t rank = is_given || self->uses[NAME_N] ? (size_t)cls_max(1, self->written_rank) : 0;
  for (size_t name = NAME_H; name <= NAME_K; name++) {
    size_t needed = name_ranks[name - NAME_N];
    if (self->uses[name] && rank > 1 && rank != needed)
      return node_fail(self->uses[name], self->error,
                       "a size has h and w, or m, n and k, but this kernel names both kinds");
    rank = self->uses[name] ? needed : rank;
  }
  self->kernel->benchmark.size_kind = kinds[rank];
  for (size_t at = 0; rank && size_names[at]; at++)
    if ((at == 0 || name_ranks[at] == rank) && self->written[KEY_SIZES] &&
        find_name(self, size_names[at], true) >= 0)
      return node_fail(self->written[KEY_SIZES], self->error,
                       "the size gives %s its value, so no parameter or knob can have that name",
                       size_names[at]);
  return true;
}
