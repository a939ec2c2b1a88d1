/* Streams the data of a .npy file a block at a time, so that no second copy is ever in memory. */
#include "base/npy.h"

#include "base/elements.h"
#include "base/random.h"

#include <math.h>
#include <string.h>

enum { BLOCK = 1024 };

typedef struct {
  size_t count;
  union {
    uint64_t alignment;
    unsigned char bytes[BLOCK * sizeof(uint64_t)];
  } raw;
  double values[BLOCK];
} block;

static void reverse(unsigned char *bytes, size_t length) {
  for (size_t at = 0; at < length / 2; at++) {
    unsigned char kept = bytes[at];
    bytes[at] = bytes[length - 1 - at];
    bytes[length - 1 - at] = kept;
  }
}

static bool read_block(FILE *file, const npy_header *header, uint64_t first, block *part,
                       failure *error) {
  size_t width = cls_type_bytes(header->type);
  part->count = header->count - first < BLOCK ? (size_t)(header->count - first) : BLOCK;
  if (fread(part->raw.bytes, width, part->count, file) != part->count)
    return fail(error, "is cut short: it holds fewer elements than its shape says");
  for (size_t at = 0; header->is_swapped && at < part->count; at++)
    reverse(part->raw.bytes + at * width, width);
  elements_load(header->type, part->raw.bytes, 0, part->count, part->values);
  return true;
}

bool npy_survey_data(FILE *file, const npy_header *header, npy_survey *survey, failure *error) {
  *survey = (npy_survey){INFINITY, -INFINITY,
                         .hash = hash_bytes(2U * header->type + header->is_fortran, header->shape,
                                            header->rank * sizeof *header->shape)};
  block part;
  for (uint64_t first = 0; first < header->count; first += BLOCK) {
    if (!read_block(file, header, first, &part, error))
      return false;
    survey->hash =
        hash_bytes(survey->hash, part.raw.bytes, part.count * cls_type_bytes(header->type));
    for (size_t at = 0; at < part.count; at++) {
      double value = part.values[at];
      if (!isfinite(value)) {
        survey->has_non_finite = true;
        continue;
      }
      survey->least = value < survey->least ? value : survey->least;
      survey->most = value > survey->most ? value : survey->most;
      survey->has_fractions = survey->has_fractions || value != floor(value);
    }
  }
  return true;
}

/* Where a number of a file in Fortran's order, with the first index fastest, belongs. */
static uint64_t row_major_position(const npy_header *header, uint64_t number) {
  uint64_t parts = header->is_complex ? 2 : 1, rest = number / parts, position = 0;
  for (size_t axis = 0; axis < header->rank; axis++) {
    position = position * header->shape[axis] + rest % header->shape[axis];
    rest /= header->shape[axis];
  }
  return position * parts + number % parts;
}

bool npy_read_data(FILE *file, const npy_header *header, cls_type type, size_t stride, void *array,
                   failure *error) {
  size_t width = cls_type_bytes(type);
  /* A double would round 64-bit integers. */
  bool keeps_bits =
      width == cls_type_bytes(header->type) && cls_is_float(type) == cls_is_float(header->type);
  block part;
  for (uint64_t first = 0; first < header->count; first += BLOCK) {
    if (!read_block(file, header, first, &part, error))
      return false;
    if (!keeps_bits)
      elements_store(type, part.raw.bytes, 0, part.count, part.values);
    size_t run = header->is_fortran || stride > 1 ? 1 : part.count;
    for (size_t at = 0; at < part.count; at += run) {
      uint64_t position = header->is_fortran ? row_major_position(header, first + at) : first + at;
      memcpy((char *)array + position * stride * width, part.raw.bytes + at * width, run * width);
    }
  }
  return true;
}
