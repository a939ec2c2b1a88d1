/* Expands #include as far as can be done without a preprocessor: every branch is followed, and a
   file that is missing in a conditional one is left for the compiler to miss. */
#include "suite/kernel/sources.h"

#include "base/arena_format.h"
#include "base/embedded.h"
#include "base/paths.h"
#include "base/random.h"
#include "suite/limits.h"

#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>

#define BYTE_ORDER_MARK "\xef\xbb\xbf"

enum { MOST_SOURCES = 64 };

typedef struct source_file {
  const struct source_file *includer;
  const char *path, *name;
  uint64_t identity;
  size_t depth, line, open_conditions;
  bool in_comment, is_read_once;
} source_file;

typedef struct {
  const reader *input;
  const node *build_options;
  bool has_search_path;
  text whole;
} expander;

static bool add_file(expander *self, source_file *file, const node *where);

static void add_position(text *target, const source_file *file, size_t line) {
  text_format(target, "#line %zu ", line);
  text_add_json(target, file->name);
  text_add(target, "\n");
}

/* Whether a block comment is open at the line's end. */
static bool ends_in_comment(const char *line, bool in_comment) {
  char quote = 0;
  for (const char *at = line; *at && *at != '\n'; at++) {
    if (quote) {
      quote = *at == quote ? 0 : quote;
      at += at[0] == '\\' && at[1] && at[1] != '\n';
    } else if (strncmp(at, in_comment ? "*/" : "/*", 2) == 0) {
      in_comment = !in_comment;
      at++;
    } else if (!in_comment && strncmp(at, "//", 2) == 0) {
      break;
    } else if (!in_comment && (*at == '"' || *at == '\'')) {
      quote = *at;
    }
  }
  return in_comment;
}

/* What follows the word, if the text starts with it; else NULL. */
static const char *after(const char *rest, const char *word) {
  rest = rest ? rest + strspn(rest, " \t") : "";
  return strncmp(rest, word, strlen(word)) == 0 ? rest + strlen(word) : NULL;
}

static bool is_built_in(const char *name) {
  const embedded_file *file = embedded_files;
  while (file->name && strcmp(file->name, name) != 0)
    file++;
  return file->name != NULL;
}

const char *next_include_folder(const char *options, const char **start, int *length) {
  const char *at = options + strspn(options, " \t\n");
  while (*at && strncmp(at, "-I", 2) != 0) {
    at += strcspn(at, " \t\n");
    at += strspn(at, " \t\n");
  }
  if (!*at)
    return NULL;
  at += 2 + strspn(at + 2, " \t\n");
  bool is_quoted = *at == '"';
  *start = at + is_quoted;
  *length = (int)strcspn(*start, is_quoted ? "\"" : " \t\n");
  at = *start + *length;
  return at + (is_quoted && *at);
}

/* Looks beside the including file, beside those that led to it, and then in the -I folders, which
   are relative to the suite. */
static const char *find_include(const expander *self, const source_file *file, const char *name) {
  node_store *store = self->input->store;
  for (; file; file = file->includer) {
    const char *path = path_beside(&store->pool, file->path, name);
    if (snapshot_exists(store->files, path))
      return path;
  }
  const char *rest = self->build_options->text, *folder = NULL;
  for (int length = 0; (rest = next_include_folder(rest, &folder, &length)) != NULL;) {
    const char *path = path_beside(&store->pool, node_file(self->build_options),
                                   arena_format(&store->pool, "%.*s/%s", length, folder, name));
    if (snapshot_exists(store->files, path))
      return path;
  }
  return NULL;
}

/* Returns whether the #include line was replaced by the file's text. */
static bool include(expander *self, const source_file *file, const char *rest) {
  node_store *store = self->input->store;
  const char *quoted = after(rest, "\""), *start = quoted ? quoted : after(rest, "<");
  if (!start)
    return false;
  const char *name = arena_format(&store->pool, "%.*s", (int)strcspn(start, "\">\n"), start);
  node where = {file->path, .line = (uint32_t)file->line, .column = 1};
  source_file inner = {file, find_include(self, file, name), name, .depth = file->depth + 1};
  if (!node_store_count(store, INCLUDE_COST, &where, self->input->error))
    return false;
  if (inner.path)
    return add_file(self, &inner, &where);
  if (quoted && !is_built_in(name) && !file->open_conditions && !self->has_search_path)
    node_fail(&where, self->input->error, "cannot find the included file %.700s", name);
  return false;
}

static void add_line(expander *self, source_file *file, const char *line, size_t length) {
  text *whole = &self->whole;
  const char *directive = file->in_comment ? NULL : after(line, "#");
  const char *included = after(directive, "include");
  bool ends_branch = after(directive, "el") || after(directive, "endif");
  file->in_comment = ends_in_comment(line, file->in_comment);
  file->open_conditions += after(directive, "if") != NULL;
  file->open_conditions -= after(directive, "endif") && file->open_conditions;
  if (!file->is_read_once && after(after(directive, "pragma"), "once")) {
    file->is_read_once = ends_branch = true;
    text_format(whole, "#ifndef ONCE_%" PRIx64 "\n#define ONCE_%" PRIx64, file->identity,
                file->identity);
  } else if (included && include(self, file, included)) {
    add_position(whole, file, file->line);
    text_add(whole, file->in_comment ? "/*" : "");
  } else {
    text_add_bytes(whole, line, length);
  }
  text_add(whole, "\n");
  /* The compiler ignores #line in a branch that is not taken, so it is repeated after one. */
  if ((included || ends_branch) && !file->in_comment && !memchr(line, '\\', length))
    add_position(whole, file, file->line + 1);
}

static bool read_file(const expander *self, const source_file *file, const node *where,
                      text *contents) {
  node_store *store = self->input->store;
  failure *error = self->input->error;
  if (file->depth > MAX_INCLUDE_DEPTH)
    return node_fail(where, error, "includes nest past the limit of %d levels", MAX_INCLUDE_DEPTH);
  if (!snapshot_read(store->files, file->path, MAX_SOURCE_BYTES - store->source_bytes, contents))
    return errno == EFBIG
               ? node_fail(where, error, "the kernels' sources are past the limit of %d MiB",
                           MAX_SOURCE_BYTES >> 20)
               : node_fail(where, error, "cannot read %.700s: %s", file->path, strerror(errno));
  store->source_bytes += contents->length;
  return strlen(text_string(contents)) == contents->length ||
         node_fail(where, error, "%.700s is no plain text; save it as UTF-8", file->path);
}

static bool add_file(expander *self, source_file *file, const node *where) {
  text contents = {0};
  bool fine = read_file(self, file, where, &contents);
  const char *rest = text_string(&contents);
  file->identity = hash_string(0, rest);
  /* A file that includes itself must have an include guard, so its second copy is left out. */
  for (const source_file *outer = file->includer; outer; outer = outer->includer)
    rest = outer->identity == file->identity ? "" : rest;
  rest += strncmp(rest, BYTE_ORDER_MARK, 3) == 0 ? 3 : 0;
  add_position(&self->whole, file, 1);
  for (file->line = 1; fine && *rest; file->line++) {
    size_t length = strcspn(rest, "\n");
    add_line(self, file, rest, length);
    rest += length + (rest[length] != '\0');
    fine = !self->input->error->failed;
  }
  text_add(&self->whole, file->is_read_once ? "\n#endif\n" : "\n");
  text_free(&contents);
  return fine;
}

const char *source_read(const reader *input, const node *named, const node *build_options) {
  bool has_search_path = next_include_folder(build_options->text, &(const char *){0}, &(int){0});
  expander self = {input, build_options, has_search_path, {0}};
  const char *paths[MOST_SOURCES];
  size_t count = node_length(named);
  bool fine = (count > 0 && count <= MOST_SOURCES) ||
              node_fail(named, input->error, "source takes 1 to %d files", MOST_SOURCES);
  for (size_t at = 0; fine && at < count; at++) {
    const node *item = node_item(named, at);
    fine = node_expect(item, NODE_SCALAR, "source", input->error);
    if (!fine)
      break;
    source_file file = {.path = paths[at] =
                            path_beside(&input->store->pool, node_file(item), item->text),
                        .name = path_name(item->text)};
    size_t first = 0; /* a file that is listed twice is read once */
    while (strcmp(paths[first], file.path) != 0)
      first++;
    fine = first < at || add_file(&self, &file, item);
  }
  const char *whole = fine ? arena_copy(&input->store->pool, text_string(&self.whole)) : NULL;
  text_free(&self.whole);
  return whole;
}
