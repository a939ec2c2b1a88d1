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

void progress_device_is_open(void) {
  if (shared)
    atomic_store(&shared->has_device, 1);
}

void progress_set_picking(bool is_picking) {
  if (shared)
    atomic_store(&shared->is_picking, is_picking);
}

const char *stage_name(unsigned which) {
  static const char *const names[] = {"opening the device",
                                      "compiling",
                                      "loading a compiled program",
                                      "moving data",
                                      "running kernels",
                                      "cleaning up",
                                      "sending its results",
                                      "generating or verifying data"};
  return which <= STAGE_HOST ? names[which] : "in an unknown state";
}
