/* Checks that .npy files match their buffers, and reads them. */
#include "plugin/supplied.h"

#include "base/elements.h"

#include <errno.h>
#include <strings.h>

typedef struct {
  uint64_t extents[NPY_MAX_RANK + 1];
  size_t rank;
  double count;
} outline;

supplied_array *supplied_find(const supplied_arrays *arrays, const char *buffer) {
  supplied_array *found = NULL;
  for (size_t at = 0; at < arrays->count; at++) {
    const char *name = arrays->items[at].buffer;
    if ((found ? strcmp(name, buffer) : strcasecmp(name, buffer)) == 0)
      found = &arrays->items[at];
  }
  return found;
}

void supplied_mark(const supplied_arrays *arrays, const char *buffer) {
  supplied_array *found = supplied_find(arrays, buffer);
  if (found)
    found->is_used = true;
}

size_t buffer_rank(const cls_buffer *spec) {
  size_t rank = 0;
  while (rank < CLS_LENGTH(spec->shape) && spec->shape[rank])
    rank++;
  return rank;
}

static outline outline_of(const uint64_t *shape, size_t rank, bool keeps_ones) {
  outline found = {.count = 1};
  for (size_t axis = 0; axis < rank; axis++) {
    found.count *= (double)shape[axis];
    if (keeps_ones || shape[axis] != 1)
      found.extents[found.rank++] = shape[axis];
  }
  return found;
}

/* A buffer of pairs, such as float2, takes complex numbers too. */
static bool takes_complex(const cls_buffer *spec) {
  size_t rank = buffer_rank(spec);
  return spec->is_complex || (rank > 1 && spec->shape[rank - 1] == 2);
}

bool supplied_shape_fits(const array_file *file, const cls_buffer *spec, bool exactly) {
  const npy_header *header = &file->header;
  size_t rank =
      buffer_rank(spec) - (header->is_complex && !spec->is_complex && takes_complex(spec));
  outline held = outline_of(header->shape, header->rank, exactly);
  outline wanted = outline_of(spec->shape, rank, exactly);
  if (!exactly && (header->rank <= 1 || wanted.rank <= 1))
    return held.count == wanted.count;
  return held.rank == wanted.rank && memcmp(held.extents, wanted.extents, sizeof held.extents) == 0;
}

static bool refuse_shape(const supplied_array *given, const cls_buffer *spec, failure *error) {
  text held = {0}, wanted = {0};
  npy_add_shape(&held, given->file->header.shape, given->file->header.rank);
  npy_add_shape(&wanted, spec->shape, buffer_rank(spec));
  fail(error, "%s has the shape %s, but %s has %s", given->written, text_string(&held), spec->name,
       text_string(&wanted));
  text_free(&held);
  text_free(&wanted);
  return false;
}

bool supplied_check(const supplied_array *given, const cls_buffer *spec, failure *error) {
  const npy_survey *survey = &given->file->survey;
  if (given->file->header.is_complex && !takes_complex(spec))
    return fail(error, "%s holds complex numbers, but %s is real", given->written, spec->name);
  if (!supplied_shape_fits(given->file, spec, false))
    return refuse_shape(given, spec, error);
  if (!cls_is_float(spec->type) && (survey->has_fractions || survey->has_non_finite))
    return fail(error, "%s holds numbers that are not whole, but %s holds integers", given->written,
                spec->name);
  double least = 0, most = 0;
  type_range(spec->type, &least, &most);
  if (survey->least < least || survey->most > most)
    return fail(error, "%s holds %.17g, but the type of %s reaches from %.17g to %.17g",
                given->written, survey->least < least ? survey->least : survey->most, spec->name,
                least, most);
  return true;
}

bool supplied_read(const supplied_array *given, const cls_buffer *spec, void *array,
                   failure *error) {
  const npy_header *known = &given->file->header;
  FILE *file = fmemopen((void *)given->file->bytes, given->file->length, "rb");
  if (!file)
    return fail(error, "cannot read %s: %s", given->written, strerror(errno));
  size_t stride = spec->is_complex && !known->is_complex ? 2 : 1;
  if (stride > 1)
    memset(array, 0, (size_t)known->count * stride * cls_type_bytes(spec->type));
  npy_header header;
  failure cause = {0};
  if (npy_read_header(file, &header, &cause))
    npy_read_data(file, &header, spec->type, stride, array, &cause);
  fclose(file);
  return !cause.failed || fail(error, "%s %s", given->written, cause.message);
}

/* Joins leading axes until there are enough rows. Returns 0 for an array that must not change. */
static size_t count_movable_rows(const npy_header *header, cls_type type) {
  enum { FEWEST_ROWS = 64 };
  bool is_float = cls_is_float(type);
  if (!is_float && cls_type_bytes(type) > 2)
    return 0;
  size_t rows = 1, whole_axes = is_float && header->rank == 1 ? 0 : 1;
  for (size_t axis = 0; axis + whole_axes < header->rank && rows < FEWEST_ROWS; axis++)
    rows *= (size_t)header->shape[axis];
  return rows < FEWEST_ROWS ? 0 : rows;
}

void supplied_shift_rows(const supplied_array *given, cls_type type, void *array, size_t bytes,
                         size_t distance) {
  size_t rows = count_movable_rows(&given->file->header, type);
  if (!rows || !distance)
    return;
  size_t width = bytes / rows, moved = (rows / 2 - distance) * width;
  char *first = array, *last = first + bytes - width;
  memmove(first + distance * width, first, moved);
  memmove(last + width - moved - distance * width, last + width - moved, moved);
  for (size_t row = 1; row < distance; row++) {
    memcpy(first + row * width, first, width);
    memcpy(last - row * width, last, width);
  }
}
