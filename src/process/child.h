/* A process that may crash or hang, watched by one that must not. */
#ifndef PROCESS_CHILD_H
#define PROCESS_CHILD_H

#include "base/failure.h"
#include "base/progress.h"

#include <sys/types.h>

/* A zeroed child is not running. */
typedef struct {
  pid_t process;
  int channel;
  progress_board *board;
  void (*on_wait)(void *context); /* optional: called ten times a second while waiting */
  void *wait_context;
} child;

typedef enum { CHILD_ANSWERED, CHILD_DIED, CHILD_STALLED, CHILD_INTERRUPTED } child_state;

/* Forks. The parent has never touched OpenCL, so the child may; and whatever the parent's pointers
   pointed at by now, they point at in the child too. */
bool child_start(child *self, void (*body)(int channel, void *context), void *context,
                 failure *error);

/* Reads exactly `bytes`. Unless the child answered, it has been ended and `error` says how. */
child_state child_receive(child *self, void *message, size_t bytes, double timeout, failure *error);

/* Lets the child finish by itself for a moment, then kills it. */
void child_stop(child *self);

/* In the child: false at the end of the channel. */
bool channel_read(int channel, void *message, size_t bytes);

#endif
