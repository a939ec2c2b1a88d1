/* How a worker shows its supervisor that it is still getting somewhere. */
#ifndef BASE_PROGRESS_H
#define BASE_PROGRESS_H

#include <stdatomic.h>

/* Every stage but the host's waits for the driver, and so has a deadline. */
typedef enum {
  STAGE_OPENING,
  STAGE_COMPILING,
  STAGE_TRANSFERRING,
  STAGE_RUNNING,
  STAGE_RELEASING,
  STAGE_HOST
} stage;

/* Lives in memory that both processes share. */
typedef struct {
  atomic_uint steps, stage;
} progress_board;

void progress_attach(progress_board *board);

/* Enters a stage, which also counts as a step. */
void progress(stage now);

/* Completes "while ...". */
const char *stage_name(stage which);

#endif
