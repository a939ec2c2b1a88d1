/* Starting another program, and ending it. No shell is involved. */
#ifndef PROCESS_SUBPROCESS_H
#define PROCESS_SUBPROCESS_H

#include "base/failure.h"
#include "process/connection.h"

#include <sys/types.h>

typedef struct {
  pid_t id;   /* 0 before it starts and after it ends */
  int status; /* then as waitpid gives it */
  connection link;
} subprocess;

/* Finds the program on the PATH, and links its three standard streams. */
bool subprocess_start(subprocess *self, const char *const *arguments, failure *error);

/* The descriptors that a worker starts with. Its standard output goes to standard error, since
   drivers print, and the supervisor's standard output may be the CSV. */
enum {
  WORKER_REQUESTS = 3,
  WORKER_REPLIES,
  WORKER_PROGRESS,
  WORKER_BUNDLE,
  WORKER_CACHE,
  WORKER_PROGRAM
};
#define WORKER_ARGUMENT "--worker"

/* Starts this program afresh, as a worker that dies when the calling thread does. `cache` is -1 for
   none. `settings` are NAME=VALUE pairs for its environment. */
bool subprocess_start_worker(subprocess *self, int progress, int bundle, int cache,
                             string_list settings, failure *error);

/* Whether it has died. A process that it started may still hold the link open. */
bool subprocess_is_dead(const subprocess *self);

/* Closes its input, gives it that many seconds to finish, and then kills it. What it wrote stays on
   the link, which the caller closes. */
void subprocess_stop(subprocess *self, double seconds);

#endif
