/* Users' .cl files. */
#ifndef SUITE_KERNEL_SOURCES_H
#define SUITE_KERNEL_SOURCES_H

#include "suite/expand/value.h"

/* The named file, or files in turn, with the files that they include put in, so that the text is
   the whole program. Compilers' messages keep the original names and lines. Files are also looked
   for in the -I folders of `build_options`; with any such folder, one that is not found is left to
   the compiler. Returns NULL on failure. */
const char *source_read(const reader *input, const node *named, const node *build_options);

/* Finds the next -I option in the text, and sets *start and *length to its folder, without quotes.
   Returns where to search on from, or NULL if there is none. */
const char *next_include_folder(const char *options, const char **start, int *length);

#endif
