/* Reads --tag. */
#ifndef RUN_TAGS_H
#define RUN_TAGS_H

#include "base/failure.h"
#include "base/heap.h"
#include "base/names.h"

/* Makes the `tags` cell from arguments of the form NAME=VALUE. Returns NULL after a failure. */
const char *tags_read(string_list arguments, arena *pool, failure *error);

#endif
