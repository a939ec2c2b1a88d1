/* The names and sizes of images' kinds and formats. */
#ifndef BASE_PIXELS_H
#define BASE_PIXELS_H

#include "base/text.h"

/* In the order of their enumerations, each ending with NULL. Kinds start at CLS_IMAGE_1D. */
extern const char *const image_kind_names[], *const channels_names[], *const edge_names[];

size_t channel_count(cls_channels channels);

/* The number of extents that the kind has. */
size_t image_rank(cls_image_kind kind);

/* The kind's type in OpenCL C: image2d_t. */
const char *image_type_name(cls_image_kind kind);

/* unorm8 and its like; NULL for a type that cannot be normalized. */
const char *normalized_type_name(cls_type type);

/* The stored integer that a kernel sees as 1 in a normalized channel. */
double normalized_one(cls_type type);

/* Adds "2d rgba unorm8". */
void image_add_format(text *target, const cls_image *image, cls_type type);

static inline cls_edge sampler_edge(unsigned sampler) {
  return (cls_edge)(sampler % CLS_SAMPLER_NORMALIZED);
}

/* Whether OpenCL defines what the sampler does. */
bool sampler_is_valid(unsigned sampler);

#endif
