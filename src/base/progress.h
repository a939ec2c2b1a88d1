/* How a worker shows its supervisor that it is making progress. */
#ifndef BASE_PROGRESS_H
#define BASE_PROGRESS_H

#include <stdatomic.h>
#include <stdbool.h>

/* Every stage but STAGE_HOST waits for the driver or the supervisor, and so has a deadline. */
typedef enum {
  STAGE_OPENING,
  STAGE_COMPILING,
  STAGE_LOADING_BINARY,
  STAGE_TRANSFERRING,
  STAGE_RUNNING,
  STAGE_RELEASING,
  STAGE_ANSWERING,
  STAGE_HOST
} stage;

/* Lives in memory that both processes share, so that a step costs the worker no system call. */
typedef struct {
  atomic_uint steps, stage;
  atomic_uint has_device; /* 1 once the device is open and has run a kernel */
  atomic_uint is_picking; /* 1 while it times candidates that the case itself may not need */
} progress_board;

/* In a worker: where the calls below write. Without a board they do nothing. */
void progress_attach(progress_board *board);

/* Enters a stage, which also counts as a step. */
void progress(stage now);

void progress_device_is_open(void);

void progress_set_picking(bool is_picking);

/* Completes "while ...". */
const char *stage_name(unsigned which);

#endif
