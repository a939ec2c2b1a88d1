/* Paths as text. */
#ifndef BASE_PATHS_H
#define BASE_PATHS_H

#include "base/text.h"

/* What follows the last slash. */
const char *path_name(const char *path);

/* Adds the path that leads to `path` from the folder of the file `from`. It is absolute where
   `from` is NULL, or the two share only the root. */
void text_add_path_from(text *target, const char *from, const char *path);

#endif
