/* Builds trees from libyaml's events, within the limits. */
#include "suite/yaml/tree.h"

#include "base/arena_format.h"
#include "base/names.h"
#include "base/random.h"
#include "suite/limits.h"
#include "suite/yaml/merge.h"
#include "suite/yaml/syntax.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

enum { ANCHOR_CHAINS = 16384, BYTES_IN_A_VALUE = 64, LONGEST_CALL = 256 };

#define DIGITS "0123456789"

typedef struct anchor {
  const struct anchor *older;
  const char *name;
  node target;
  size_t values; /* what each use counts for */
} anchor;

typedef struct {
  node_store *store;
  node origin;
  const text *yaml;
  failure *error;
  yaml_parser_t parser;
  yaml_event_t event;
  const anchor **anchors; /* chains by hash, made at the first anchor */
  arena anchor_pool;
  node *pending; /* the children of every collection that is still open */
  size_t pending_count, pending_capacity;
} builder;

bool comma_is_ambiguous(const char *before, const char *after) {
  size_t lead = strspn(before, DIGITS), group = strspn(after, DIGITS);
  if (lead == 0 || lead > 3 || before[lead] || (lead > 1 && before[0] == '0'))
    return false;
  if (group > 1 && after[0] == '0')
    return true;
  /* [256,512] is a list to everyone; [16,384] is just as likely a size. */
  unsigned long joined = strtoul(before, NULL, 10) * 1000 + strtoul(after, NULL, 10);
  return group == 3 && joined >= 1000 && (joined & (joined - 1)) == 0;
}

bool fail_on_comma(const node *where, const char *before, const char *after, failure *error) {
  return node_fail(where, error,
                   "the comma in '%.50s,%.50s' is ambiguous: write one number with a decimal point "
                   "and no thousands separator, or put a space between two values",
                   before, after);
}

static bool advance(builder *build) {
  yaml_event_delete(&build->event);
  return yaml_parser_parse(&build->parser, &build->event) ||
         fail_on_syntax(&build->parser, build->yaml, &build->origin, build->error);
}

static const anchor **chain_of(builder *build, const char *name) {
  if (!build->anchors)
    build->anchors = arena_allocate(&build->anchor_pool, ANCHOR_CHAINS, sizeof(anchor *));
  return &build->anchors[hash_string(0, name) % ANCHOR_CHAINS];
}

static bool read_alias(builder *build, node *result) {
  const char *name = (const char *)build->event.data.alias.anchor;
  const anchor *found = *chain_of(build, name);
  while (found && strcmp(found->name, name) != 0)
    found = found->older;
  if (!found)
    return node_fail(result, build->error, "no anchor &%.100s ends before this alias", name);
  if (!node_store_count(build->store, found->values, result, build->error))
    return false;
  *result = found->target;
  return true;
}

static bool read_scalar(builder *build, node *result) {
  const char *value = (const char *)build->event.data.scalar.value;
  size_t length = build->event.data.scalar.length;
  if (length > MAX_SCALAR_BYTES)
    return node_fail(result, build->error, "a value is past the limit of %d bytes",
                     MAX_SCALAR_BYTES);
  if (strlen(value) != length)
    return node_fail(result, build->error, "a value cannot hold the character NUL");
  if (build->event.data.scalar.plain_implicit && names_find(CLS_WORDS("", "~", "null"), value) >= 0)
    return true;
  result->kind = NODE_SCALAR;
  result->text = arena_copy(&build->store->pool, value);
  return node_store_count(build->store, length / BYTES_IN_A_VALUE, result, build->error);
}

static bool has_open_call(const node *scalar) {
  long open = 0;
  for (const char *at = scalar->kind == NODE_SCALAR ? scalar->text : ""; *at; at++)
    open += (*at == '(') - (*at == ')');
  return open > 0;
}

/* Between brackets and braces, YAML also cuts min(a, b) in two: into two items, or into a value and
   a key with no value. Returns whether `child` completed such a piece, and was joined to it. */
static bool rejoin_call(builder *build, size_t first, node_kind kind, const node *child) {
  size_t count = build->pending_count - first, back = kind == NODE_MAP ? 2 : 1;
  if (count < back + (kind == NODE_MAP) ||
      (kind == NODE_MAP && (count % 2 == 0 || child->kind != NODE_EMPTY)))
    return false;
  node *start = &build->pending[build->pending_count - back];
  const node *piece = kind == NODE_MAP ? start + 1 : child;
  if (!has_open_call(start) || piece->kind != NODE_SCALAR ||
      strlen(start->text) + strlen(piece->text) > LONGEST_CALL)
    return false;
  start->text = arena_format(&build->store->pool, "%s, %s", start->text, piece->text);
  build->pending_count -= back - 1;
  return true;
}

/* Between brackets and braces, YAML ends a value at any comma, even one inside a number. */
static bool check_comma(const builder *build, const node *before, const node *after, bool is_key) {
  if (before->kind != NODE_SCALAR || after->kind != NODE_SCALAR || before->line != after->line ||
      before->column + strlen(before->text) + 1 != after->column)
    return true;
  bool splits_number = is_key ? isdigit((unsigned char)after->text[0])
                              : comma_is_ambiguous(before->text, after->text);
  return !splits_number || has_open_call(before) ||
         fail_on_comma(before, before->text, after->text, build->error);
}

static void push(builder *build, const node *child) {
  if (build->pending_count == build->pending_capacity) {
    build->pending_capacity += build->pending_capacity / 2 + 64;
    build->pending = heap_resize(build->pending, build->pending_capacity, sizeof(node));
  }
  build->pending[build->pending_count++] = *child;
}

static bool read_node(builder *build, size_t depth, node *result);

static bool read_collection(builder *build, size_t depth, node_kind kind, node *result) {
  if (depth >= MAX_NESTING)
    return node_fail(result, build->error, "nesting is past the limit of %d levels", MAX_NESTING);
  yaml_event_type_t end = kind == NODE_MAP ? YAML_MAPPING_END_EVENT : YAML_SEQUENCE_END_EVENT;
  bool is_flow = kind == NODE_MAP
                     ? build->event.data.mapping_start.style == YAML_FLOW_MAPPING_STYLE
                     : build->event.data.sequence_start.style == YAML_FLOW_SEQUENCE_STYLE;
  size_t first = build->pending_count;
  node child = {0};
  while (advance(build) && build->event.type != end) {
    node before = child;
    bool is_key = kind == NODE_MAP && (build->pending_count - first) % 2 == 0;
    if (!read_node(build, depth + 1, &child) || !check_comma(build, &before, &child, is_key))
      return false;
    if (is_flow && rejoin_call(build, first, kind, &child))
      continue;
    if (kind == NODE_MAP || child.kind != NODE_EMPTY)
      push(build, &child);
  }
  if (build->error->failed)
    return false;
  size_t count = build->pending_count - first;
  build->pending_count = first;
  result->kind = (uint8_t)kind;
  result->count = (uint32_t)(kind == NODE_MAP ? count / 2 : count);
  if (count == 0)
    return true;
  if (kind == NODE_MAP)
    return map_resolve(build->store, result, build->pending + first, build->error);
  result->items = memcpy(arena_allocate(&build->store->pool, count, sizeof(node)),
                         build->pending + first, count * sizeof(node));
  return true;
}

static bool read_node(builder *build, size_t depth, node *result) {
  const yaml_event_t *event = &build->event;
  *result = node_at_mark(&build->origin, event->start_mark);
  if (event->type == YAML_ALIAS_EVENT)
    return read_alias(build, result);
  bool is_scalar = event->type == YAML_SCALAR_EVENT;
  bool is_map = event->type == YAML_MAPPING_START_EVENT;
  const char *tag = (const char *)(is_scalar ? event->data.scalar.tag
                                   : is_map  ? event->data.mapping_start.tag
                                             : event->data.sequence_start.tag);
  const char *name = (const char *)(is_scalar ? event->data.scalar.anchor
                                    : is_map  ? event->data.mapping_start.anchor
                                              : event->data.sequence_start.anchor);
  if (tag && tag[0] == '!' && tag[1])
    return node_fail(result, build->error,
                     "suites have no tag %.100s; quote text that starts with !", tag);
  name = name ? arena_copy(&build->anchor_pool, name) : NULL;
  size_t values_before = build->store->values;
  if (!node_store_count(build->store, name ? 2 : 1, result, build->error) ||
      !(is_scalar ? read_scalar(build, result)
                  : read_collection(build, depth, is_map ? NODE_MAP : NODE_LIST, result)))
    return false;
  if (name) {
    const anchor **chain = chain_of(build, name);
    anchor *added = arena_allocate(&build->anchor_pool, 1, sizeof *added);
    *added = (anchor){*chain, name, *result, build->store->values - values_before};
    *chain = added;
  }
  return true;
}

/* A stray --- makes an empty document, which does no harm. */
static bool read_documents(builder *build, node *root) {
  while (advance(build) && build->event.type != YAML_STREAM_END_EVENT) {
    if (build->event.type != YAML_DOCUMENT_START_EVENT)
      continue;
    node start = node_at_mark(&build->origin, build->event.start_mark), content = {0};
    if (!advance(build) || !read_node(build, 0, &content))
      return false;
    if (content.kind != NODE_EMPTY && root->kind != NODE_EMPTY)
      return node_fail(&start, build->error,
                       "a second YAML document starts here; keep one suite in each file");
    if (content.kind != NODE_EMPTY)
      *root = content;
  }
  return !build->error->failed;
}

const node *tree_parse(node_store *store, const char *source, bool is_file, const text *yaml,
                       failure *error) {
  builder build = {.store = store,
                   .origin = {source, .line = is_file, .column = 1},
                   .yaml = yaml,
                   .error = error};
  node *root = arena_allocate(&store->pool, 1, sizeof *root);
  *root = build.origin;
  if (!yaml_parser_initialize(&build.parser)) {
    fail(error, "out of memory");
    return NULL;
  }
  yaml_parser_set_input_string(&build.parser, (const unsigned char *)text_string(yaml),
                               yaml->length);
  bool fine = read_documents(&build, root);
  yaml_event_delete(&build.event);
  yaml_parser_delete(&build.parser);
  arena_free(&build.anchor_pool);
  free(build.pending);
  return fine ? root : NULL;
}
