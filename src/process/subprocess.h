/* A running adb or ssh. */
#ifndef PROCESS_SUBPROCESS_H
#define PROCESS_SUBPROCESS_H

#include "base/failure.h"
#include "process/connection.h"

#include <sys/types.h>

typedef struct {
  pid_t process; /* 0 before it starts and after it ends */
  int status;    /* then its exit code, or -1 */
  wire line;
} tool;

/* Finds the program on the PATH, and connects its three streams. No shell is involved. */
bool tool_start(tool *self, const char *const *arguments, failure *error);

/* Closes its input, lets it finish for that long, and then kills it. What it wrote stays on the
   wire, which the caller closes. */
void tool_stop(tool *self, double patience);

#endif
