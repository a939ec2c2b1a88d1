/* OpenCL's calls for images, which the memory modes use in place of those for buffers. */
#ifndef MEMORY_IMAGE_H
#define MEMORY_IMAGE_H

#include "base/text.h"
#include "opencl/session.h"

typedef struct {
  cls_image format; /* its kind is 0 for what is no image */
  cls_type type;
  uint64_t extents[3]; /* in pixels, x first; unused ones are 1 */
  bool is_read_only;   /* to kernels */
} image_spec;

/* The distances, in bytes, from a row and from a slice to the next. */
typedef struct {
  size_t row, slice;
} image_pitches;

/* Whether the driver chooses the layout. A 1D buffer image is only a view of a buffer. */
static inline bool image_is_opaque(const image_spec *image) {
  return image->format.kind && image->format.kind != CLS_IMAGE_1D_BUFFER;
}

/* The pitches of pixels without padding. */
image_pitches image_packed_pitches(const image_spec *image);

/* Whether the device can hold the image. If not, adds why. */
bool image_is_supported(const session *open, const image_spec *image, text *lack);

cl_image_format image_opencl_format(const image_spec *image);
cl_image_desc image_opencl_description(const image_spec *image);

/* `viewed` is the buffer of a 1D buffer image. NULL on failure. */
cl_mem image_create(const session *open, const image_spec *image, cl_mem_flags flags, void *host,
                    cl_mem viewed, failure *error);

/* Enqueues a copy of the whole image from or to pixels without padding. */
bool image_transfer(const session *open, const image_spec *image, cl_mem object, bool writes,
                    bool blocks, void *pixels, failure *error);

/* Maps the whole image, and sets the pitches that the driver chose. NULL on failure. */
void *image_map(const session *open, const image_spec *image, cl_mem object, cl_map_flags flags,
                bool blocks, image_pitches *pitches, failure *error);

#endif
