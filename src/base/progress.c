/* Writes the worker's progress to the shared board. */
#include "base/progress.h"

static progress_board *shared;

void progress_attach(progress_board *board) {
  shared = board;
}

void progress(stage now) {
  if (shared) {
    atomic_store_explicit(&shared->stage, now, memory_order_relaxed);
    atomic_fetch_add_explicit(&shared->steps, 1, memory_order_relaxed);
  }
}

const char *stage_name(stage which) {
  static const char *const names[] = {"opening the device", "compiling",
                                      "moving data",        "running kernels",
                                      "cleaning up",        "generating or verifying data"};
  return which <= STAGE_HOST ? names[which] : "in an unknown state";
}
