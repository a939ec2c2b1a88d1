/* Where the numbers of a vector or a struct lie in memory, by the rules of OpenCL C. */
#ifndef CUSTOM_LAYOUT_H
#define CUSTOM_LAYOUT_H

#include "custom/formula.h"

enum { MAX_ELEMENT_BYTES = 65536 };

/* A number or a vector, or an array of those. */
typedef struct {
  const custom_argument *field;
  const char *path; /* such as options.size */
  cls_type type;
  size_t offset, length; /* in bytes; the array's length, or 1 */
} laid_field;

typedef struct {
  laid_field *fields; /* those of inner structs too */
  size_t count, bytes;
  cls_role role; /* of the buffer whose elements these are */
} element_layout;

/* A vector of 3 takes the room of one of 4. */
static inline size_t stored_lanes(const custom_argument *argument) {
  return argument->lanes == 3 ? 4 : argument->lanes;
}

/* Lays out one element of the argument. `real` is the type that stands for real. */
element_layout layout_of(const calculator *self, const custom_argument *argument, cls_type real,
                         arena *pool);

/* Stores the field's number `index`, counted over its lanes and its array, in the element. */
void layout_store(const laid_field *laid, size_t index, double value, void *element);

/* The value that the suite gives that number. */
double layout_given_value(const calculator *self, const laid_field *laid, size_t index);

#endif
