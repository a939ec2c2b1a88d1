/* A running adb or ssh. */
#ifndef PROCESS_SUBPROCESS_H
#define PROCESS_SUBPROCESS_H

#include "base/failure.h"
#include "process/connection.h"

#include <sys/types.h>

typedef struct {
  pid_t process; /* 0 before it starts and after it ends */
  int status;    /* then its exit code, or -1 */
  connection line;
} subprocess;

/* Finds the program on the PATH, and connects its three streams. No shell is involved. */
bool subprocess_start(subprocess *self, const char *const *arguments, failure *error);

/* Closes its input, lets it finish for that long, and then kills it. What it wrote stays on the
   wire, which the caller closes. */
void subprocess_stop(subprocess *self, double patience);

#endif
