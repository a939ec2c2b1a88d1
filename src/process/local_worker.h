/* A worker on this machine: starts it, watches its progress, and notices when it dies or stalls. */
#ifndef PROCESS_LOCAL_WORKER_H
#define PROCESS_LOCAL_WORKER_H

#include "base/progress.h"
#include "process/subprocess.h"

/* Called about ten times a second while a reply is awaited. */
typedef struct {
  void (*call)(void *context); /* may be NULL */
  void *context;
} idle_callback;

/* Set the first three, and leave the rest zero. */
typedef struct {
  int bundle; /* from bundle_create */
  idle_callback on_idle;
  string_list environment; /* NAME=VALUE pairs that its workers get */
  subprocess process;
  progress_board *board;
  /* The file of compiled programs that its workers share: 0 before the first worker, -1 for none.
   */
  int cache;
} local_worker;

/* Sends the request, to a new worker if none is running, and adds the reply. If the worker dies,
   sends garbage or makes no progress for `timeout`, or a signal interrupts the wait, the worker is
   ended and the reply is a REPLY_FAILURE. */
void local_worker_ask(local_worker *self, const text *request, double timeout, text *reply);

/* Gives the worker a moment to close its device, and then kills it. */
void local_worker_stop(local_worker *self);

/* The same, when no more workers will be needed. */
void local_worker_close(local_worker *self);

#endif
