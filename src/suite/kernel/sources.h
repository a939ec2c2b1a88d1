/* Users' .cl files. */
#ifndef SUITE_KERNEL_SOURCES_H
#define SUITE_KERNEL_SOURCES_H

#include "suite/expand/value.h"

/* The named file with the files that it includes put in, so that the text is the whole program.
   Compilers' messages keep the original names and lines. With `has_search_path`, an include that is
   not beside the source is left to the compiler. Returns NULL on failure. */
const char *source_read(const reader *input, const node *named, bool has_search_path);

#endif
