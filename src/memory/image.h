/* Images, in the memory modes whose buffers are objects. */
#ifndef MEMORY_IMAGE_H
#define MEMORY_IMAGE_H

#include "memory/memory.h"

/* A read-only image of RGBA floats. It is written whole and never opened. */
bool image_allocate(device_buffer *image, memory_mode mode, const session *open, size_t width,
                    size_t height, failure *error);
bool image_write(const device_buffer *image, const void *pixels, failure *error);

#endif
