/* Arrays that a suite supplies in .npy files: inputs, and the expected outputs of a user's kernel.
 */
#ifndef PLUGIN_SUPPLIED_H
#define PLUGIN_SUPPLIED_H

#include "base/npy.h"

#include <clsuite.h>

typedef struct {
  const char *path;
  npy_header header;
  npy_survey survey;
  const char *bytes; /* the whole file, in a worker */
  size_t length;
} array_file;

typedef struct {
  const char *buffer;
  const char *written; /* the path as the suite has it, for messages */
  const char *place;   /* FILE:LINE:COLUMN */
  const array_file *file;
  bool is_own;  /* the entry itself names it */
  bool is_used; /* some case has that buffer */
} supplied_array;

typedef struct {
  supplied_array *items;
  size_t count;
  const char *folder; /* or NULL: one that is to hold a file for every buffer */
} supplied_arrays;

/* Names match in any letter case, though an exact match comes first. NULL if there is none. */
supplied_array *supplied_find(const supplied_arrays *arrays, const char *buffer);

void supplied_mark(const supplied_arrays *arrays, const char *buffer);

/* The number of extents in the buffer's shape. */
size_t buffer_rank(const cls_buffer *spec);

/* Unless `exactly`, extents of 1 do not count, and a flat array fits any shape of its length. */
bool supplied_shape_fits(const array_file *file, const cls_buffer *spec, bool exactly);

/* Refuses a shape or values that the buffer cannot take. */
bool supplied_check(const supplied_array *given, const cls_buffer *spec, failure *error);

/* Fills `array`, which is as long as a buffer that passed the check. */
bool supplied_read(const supplied_array *given, const cls_buffer *spec, void *array,
                   failure *error);

/* Makes another frame of an array that was read, by moving both halves `distance` rows toward the
   middle and repeating the outermost rows. Its values keep their range and their order. An array
   that is small, or may hold indices or a bit stream, is left as it is. */
void supplied_shift_rows(const supplied_array *given, cls_type type, void *array, size_t bytes,
                         size_t distance);

#endif
