/* Names images' kinds and formats as suites write them. */
#include "base/pixels.h"

#include "base/elements.h"

const char *const image_kind_names[] = {"1d", "1d-buffer", "2d", "2d-array", "3d", NULL};
const char *const channels_names[] = {"rgba", "bgra", "rg", "r", NULL};
const char *const edge_names[] = {"none",   "clamp-to-edge",   "clamp",
                                  "repeat", "mirrored-repeat", NULL};

size_t channel_count(cls_channels channels) {
  return channels == CLS_R ? 1 : channels == CLS_RG ? 2 : 4;
}

size_t image_rank(cls_image_kind kind) {
  return kind < CLS_IMAGE_2D ? 1 : kind == CLS_IMAGE_2D ? 2 : 3;
}

const char *image_type_name(cls_image_kind kind) {
  static const char *const names[] = {"image1d_t", "image1d_buffer_t", "image2d_t",
                                      "image2d_array_t", "image3d_t"};
  return names[kind - CLS_IMAGE_1D];
}

const char *normalized_type_name(cls_type type) {
  static const char *const names[CLS_UINT64 + 1] = {[CLS_UINT8] = "unorm8",
                                                    [CLS_INT8] = "snorm8",
                                                    [CLS_UINT16] = "unorm16",
                                                    [CLS_INT16] = "snorm16"};
  return names[type];
}

double normalized_one(cls_type type) {
  double least = 0, most = 0;
  type_range(type, &least, &most);
  return most;
}

void image_add_format(text *target, const cls_image *image, cls_type type) {
  text_format(target, "%s %s %s", image_kind_names[image->kind - CLS_IMAGE_1D],
              channels_names[image->channels],
              image->is_normalized ? normalized_type_name(type) : type_name_in_kernels(type));
}

bool sampler_is_valid(unsigned sampler) {
  cls_edge last = sampler & CLS_SAMPLER_NORMALIZED ? CLS_EDGE_MIRRORED_REPEAT : CLS_EDGE_CLAMP;
  return sampler < 2 * CLS_SAMPLER_LINEAR && sampler_edge(sampler) <= last;
}
