/* NumPy's .npy files: versions 1 to 3 in, and version 1 out. */
#ifndef BASE_NPY_H
#define BASE_NPY_H

#include "base/failure.h"
#include "base/text.h"

#include <stdio.h>

enum { NPY_MAX_RANK = 32 };

typedef struct {
  cls_type type; /* of each real number; booleans are bytes */
  bool is_complex, is_swapped, is_fortran;
  size_t rank;
  uint64_t shape[NPY_MAX_RANK];
  uint64_t count; /* of real numbers */
} npy_header;

/* A summary of a file's values, used to decide which types can hold them. */
typedef struct {
  double least, most; /* of those that are finite */
  bool has_fractions, has_non_finite;
  uint64_t hash; /* of the shape and the values */
} npy_survey;

/* For data in this host's byte order, row by row. */
void npy_write_header(FILE *file, const char *path, const npy_header *header);

/* Whether npy_write_header wrote this file, under the name that it has now. */
bool npy_is_dump(const char *path);

/* Leaves the file at its data. Errors are phrases that follow the file's name. */
bool npy_read_header(FILE *file, npy_header *header, failure *error);

bool npy_survey_data(FILE *file, const npy_header *header, npy_survey *survey, failure *error);

/* Converts the data to `type`, row by row. Number i goes to array[i * stride]. */
bool npy_read_data(FILE *file, const npy_header *header, cls_type type, size_t stride, void *array,
                   failure *error);

/* Adds a shape as NumPy prints it: (480, 640). */
void npy_add_shape(text *target, const uint64_t *shape, size_t rank);

#endif
