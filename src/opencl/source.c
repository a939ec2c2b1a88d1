/* Resolves includes of embedded files, which no driver's compiler could find on disk. */
#include "opencl/source.h"

#include "base/embedded.h"

#include <string.h>

enum { DEEPEST_INCLUDE = 16 };

static const embedded_file *find_embedded(const char *name, size_t length) {
  for (const embedded_file *file = embedded_files; file->name; file++)
    if (strncmp(file->name, name, length) == 0 && file->name[length] == '\0')
      return file;
  return NULL;
}

static const embedded_file *included_by(const char *line) {
  static const char directive[] = "#include \"";
  line += strspn(line, " \t");
  if (strncmp(line, directive, sizeof directive - 1) != 0)
    return NULL;
  line += sizeof directive - 1;
  return find_embedded(line, strcspn(line, "\"\n"));
}

static void add_position(text *target, size_t line, const char *name) {
  text_format(target, "#line %zu ", line);
  text_add_json(target, name);
  text_add(target, "\n");
}

static bool expand(text *target, const char *name, const char *source, unsigned depth,
                   failure *error) {
  if (depth > DEEPEST_INCLUDE)
    return fail(error, "%s includes itself", name);
  add_position(target, 1, name);
  for (size_t line = 1; *source; line++) {
    size_t length = strcspn(source, "\n");
    const embedded_file *file = included_by(source);
    if (file) {
      if (!expand(target, file->name, file->contents, depth + 1, error))
        return false;
      add_position(target, line + 1, name);
    } else {
      text_add_bytes(target, source, length);
      text_add(target, "\n");
    }
    source += length + (source[length] != '\0');
  }
  return true;
}

bool source_expand(text *target, const char *name, const char *source, failure *error) {
  if (!source) {
    const embedded_file *file = find_embedded(name, strlen(name));
    if (!file)
      return fail(error, "there is no built-in kernel file %s", name);
    source = file->contents;
  }
  return expand(target, name, source, 0, error);
}
