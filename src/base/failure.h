/* The first thing that went wrong, as a sentence for the user. */
#ifndef BASE_FAILURE_H
#define BASE_FAILURE_H

#include <clsuite_types.h>
#include <stdarg.h>

enum { MESSAGE_BYTES = 2048 };

typedef struct {
  bool failed;
  char message[MESSAGE_BYTES];
} failure;

/* Records the message unless there is one already. Returns false, for `return fail(...)`. */
bool fail(failure *error, const char *format, ...) CLS_PRINTF(2, 3);
bool fail_with_list(failure *error, const char *format, va_list arguments) CLS_PRINTF(2, 0);

#endif
