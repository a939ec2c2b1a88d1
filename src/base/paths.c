/* Splits paths, and makes one relative to another. */
#include "base/paths.h"

#include <stdlib.h>
#include <string.h>

const char *path_name(const char *path) {
  const char *slash = strrchr(path, '/');
  return slash ? slash + 1 : path;
}

/* The file's folder, ending with a slash, or empty on failure. Links are resolved, because .. leads
 * to the parent of a link's target. */
static text resolved_folder(const char *path) {
  text folder = {0};
  text_format(&folder, "%.*s.", (int)(path_name(path) - path), path);
  char *resolved = realpath(text_string(&folder), NULL);
  text_clear(&folder);
  if (resolved)
    text_format(&folder, "%s%s", resolved, resolved[1] ? "/" : "");
  free(resolved);
  return folder;
}

void text_add_path_from(text *target, const char *from, const char *path) {
  text start = from ? resolved_folder(from) : (text){0}, end = resolved_folder(path);
  const char *here = text_string(&start), *there = text_string(&end);
  size_t shared = 0;
  for (size_t at = 0; here[at] && here[at] == there[at]; at++)
    shared = here[at] == '/' && at > 0 ? at + 1 : shared;
  for (const char *rest = here + shared; shared && *rest; rest++)
    text_add(target, *rest == '/' ? "../" : "");
  text_format(target, "%s%s", there + shared, *there ? path_name(path) : path);
  text_free(&start);
  text_free(&end);
}
