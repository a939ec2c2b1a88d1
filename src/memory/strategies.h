/* The strategies, and the steps that they share. */
#ifndef MEMORY_STRATEGIES_H
#define MEMORY_STRATEGIES_H

#include "memory/memory.h"

extern const memory_strategy copy_strategy, pinned_strategy, map_strategy, uma_strategy,
    hostptr_strategy, svm_strategy, svm_fine_strategy, svm_system_strategy;

bool create_object(const device_buffer *buffer, cl_mem_flags flags, void *host, cl_mem *object,
                   failure *error);
bool allocate_plain(device_buffer *buffer, failure *error);

/* For CL_MEM_USE_HOST_PTR: the driver may use the array until it has deleted the object. */
void release_lent_array(device_buffer *buffer);

/* For the open region. */
cl_map_flags map_flags(const device_buffer *buffer);

#endif
