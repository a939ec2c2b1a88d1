/* Formatted strings that live in an arena. */
#ifndef BASE_ARENA_FORMAT_H
#define BASE_ARENA_FORMAT_H

#include "base/heap.h"
#include "base/text.h"

#include <clsuite_types.h>

const char *arena_format(arena *pool, const char *format, ...) CLS_PRINTF(2, 3);

/* Moves the text into the pool. */
const char *keep_text(text *words, arena *pool);

#endif
