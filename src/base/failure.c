/* Keeps the first error: later ones are usually its consequences. */
#include "base/failure.h"

#include <stdio.h>

bool fail_with_list(failure *error, const char *format, va_list arguments) {
  if (!error->failed) {
    error->failed = true;
    vsnprintf(error->message, sizeof error->message, format, arguments);
  }
  return false;
}

bool fail(failure *error, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  fail_with_list(error, format, arguments);
  va_end(arguments);
  return false;
}
