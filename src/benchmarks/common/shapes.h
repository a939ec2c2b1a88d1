/* The shapes that a kernel may take on a GPU, among which the runner picks by timing. */
#ifndef BENCHMARKS_COMMON_SHAPES_H
#define BENCHMARKS_COMMON_SHAPES_H

#include <clsuite.h>

/* `usual` is what the device's limits suggest. The others are for GPUs that want something else. */
#define SHAPE_NAMES                                                                                \
  "usual", "small", "large", "small-image", "large-image", "sub-groups", "large-local"

/* clang-format off */
#define SHAPE_KNOBS \
  {.name = "shape", .help = "On a GPU, the set of defaults for the other knobs", .words = CLS_WORDS(SHAPE_NAMES)}, \
  {"image", "1 reads the constant operand through an image, on a GPU", CLS_INTEGER, NULL, 0, 1, CLS_ANY, NULL}, \
  {"sub_groups", "1 shares loads within a GPU's sub-groups", CLS_INTEGER, NULL, 0, 1, CLS_ANY, NULL}
/* clang-format on */

/* A zeroed one is the usual shape. */
typedef struct {
  bool is_small, is_large; /* a work-item's block, against the usual one */
  bool reads_image, uses_sub_groups;
  bool avoids_local, needs_local;
} gpu_shape;

/* Reads those knobs. Unless `shape` is pinned, or the defaults were measured on this family of
   devices, the runner picks one of the candidates: see cls_best_for_kind. */
gpu_shape choose_shape(cls_job *job, const char *kind, const char *const *candidates);

/* Only GPUs that report sub-groups of 32 or more are known to have registers for over 16 sums. */
static inline bool has_many_registers(const cls_job *job, gpu_shape shape) {
  return shape.is_large || (!shape.is_small && job->device->sub_group_size >= 32);
}

/* Defines READS_IMAGE and SUB_GROUPS for the current program, as far as the shape has them. */
void define_shape(cls_job *job, gpu_shape shape);

/* A matrix in a buffer. */
typedef struct {
  const char *buffer;
  uint64_t rows, columns;
  bool is_transposed; /* it is stored as columns x rows */
  bool is_input;      /* it changes from one iteration to the next */
} image_source;

/* Records a program that copies the matrix into an image, and returns the image's name. The copy is
   timed only for an input. */
const char *record_image_of(cls_job *job, image_source matrix);

/* The build option for the newest OpenCL C that the device may have. */
const char *newest_language(const cls_job *job);

/* Whether the device has sub-group functions, in a program built with that option. */
bool has_sub_groups(cls_job *job);

#endif
