/* YAML as a tree of located nodes, with aliases and merges resolved. */
#ifndef SUITE_YAML_NODE_H
#define SUITE_YAML_NODE_H

#include "base/failure.h"
#include "base/heap.h"
#include "base/names.h"
#include "suite/snapshot.h"

typedef enum { NODE_EMPTY, NODE_SCALAR, NODE_LIST, NODE_MAP } node_kind;

typedef struct node {
  const char *source; /* the file, or the option that held the text */
  union {
    const char *text;         /* of a scalar */
    const struct node *items; /* of a list, none of them empty; of a map, key and value by turns */
  };
  uint32_t count;        /* items of a list, or pairs of a map */
  uint32_t line, column; /* from 1; 0 in an option */
  uint8_t kind;          /* a node_kind */
  bool is_merged;        /* a key that came through << */
} node;

/* Holds the nodes of several trees, which share one limit. A zeroed store is empty. */
typedef struct {
  arena pool;
  size_t values;
  snapshot *files;                  /* through which every file is read */
  size_t source_bytes;              /* of users' kernels, as often as each was read */
  const struct known_array *arrays; /* the .npy files that were read */
} node_store;

/* The path of the file called `name` from the folder of the file `beside`, or with "" from the
   current folder. */
const char *path_beside(arena *pool, const char *beside, const char *name);

/* The file that paths in the node are relative to; for an option, "", the current folder. */
static inline const char *node_file(const node *where) {
  return where->line ? where->source : "";
}

/* Counts the values that an alias, range or include expands to, and fails past the limit. */
bool node_store_count(node_store *store, size_t values, const node *where, failure *error);

static inline const node *map_key(const node *map, size_t pair) {
  return &map->items[2 * pair];
}

static inline const node *map_value(const node *map, size_t pair) {
  return &map->items[2 * pair + 1];
}

/* The value of a key, in any letter case. NULL where the map is NULL, or it is absent or empty. */
const node *map_find(const node *map, const char *name);

/* Sets values[i] to the value of names[i], as map_find gives it, and refuses any other key. */
bool map_bind(const node *map, const char *what, const char *const *names, const node **values,
              failure *error);

/* The same for a table of keys. */
bool map_bind_keys(const node *map, const char *what, const cls_key *keys, const node **values,
                   failure *error);

/* Where one value may stand for a list of one: the items of either. NULL has none. */
size_t node_length(const node *list);
const node *node_item(const node *list, size_t at);

/* FILE:LINE:COLUMN. A node with that for its source, and no line, has the same place. */
const char *node_place(arena *pool, const node *where);

/* These put the node's place before the message, and return false. */
bool node_fail(const node *where, failure *error, const char *format, ...) CLS_PRINTF(3, 4);
bool node_fail_unknown(const node *where, const char *what, const char *name,
                       const char *const *names, failure *error);

/* A scalar with no line, as in an option. Both strings must outlive it. */
const node *node_scalar(arena *pool, const char *source, const char *string);

/* Reads a scalar as the key describes it. */
bool node_read_value(const node *given, const cls_key *key, cls_value *value, failure *error);

/* Refuses a node of another kind. */
bool node_expect(const node *given, node_kind kind, const char *what, failure *error);

#endif
