/* An execution's buffers, outside the timed iterations. */
#ifndef EXECUTE_BUFFERS_H
#define EXECUTE_BUFFERS_H

#include "execute/execution.h"

memory_mode buffer_mode(const execution *run, const planned_buffer *buffer);

/* Its kind is 0 for a buffer that is no image. */
image_spec buffer_image_spec(const planned_buffer *buffer);

bool guards_are_on(void);

/* The bytes that are allocated for this much data. */
size_t guarded_length(const execution *run, uint64_t bytes);

/* Creates the list of live buffers, reusing those that are the same in the former plan. */
void buffers_take_over(execution *run, execution *former);

bool buffers_allocate(execution *run);

/* Generates and writes those that are not loaded, with their guard bytes. */
bool buffers_load(execution *run);

/* Poisons the packed buffers whose constants are new. Returns whether there were any: the packing
   launches must then run. */
bool buffers_reset_packed(execution *run);

/* Gives scratch that has starting values those again. */
bool buffers_refill(execution *run);

/* Overwrites all that the next iteration must write by itself. */
bool buffers_poison(execution *run);

/* False if the device's copy of a generated buffer is seen to differ from the host's. */
bool buffer_is_intact(execution *run, size_t index);

/* Records a mismatch if any guard bytes changed. */
bool buffers_check_guards(execution *run);

/* Keeps only the generated inputs, on the host. */
void buffers_release_device_memory(execution *run);

void buffers_release(execution *run);

#endif
