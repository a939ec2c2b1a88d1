/* What a kernel's text suggests, where its signature says nothing. Macros are not expanded, so
   these are hints only. */
#ifndef INIT_SOURCE_TEXT_H
#define INIT_SOURCE_TEXT_H

#include "base/heap.h"

#include <clsuite_types.h>

/* A number or a vector. `element` is 0 for any other type. */
typedef struct {
  cls_type element;
  size_t lanes;
} number_type;

typedef struct {
  const char *name;
  number_type type;
  size_t length; /* of an array, or 0 */
} struct_field;

typedef struct {
  struct_field *items;
  size_t count;
} field_list;

/* The source without comments, and with spaces only between two words. The rest take such text. */
const char *source_compact(const char *source, arena *pool);

/* The kernel's body; the whole source if that is not found. */
const char *source_body(const char *source, const char *entry, arena *pool);

/* The first place where `start` begins a word; NULL if there is none. */
const char *source_find(const char *source, const char *start);

/* The type of that name in OpenCL C, such as float4. */
number_type number_type_named(const char *name, size_t length);

/* The first number type wider than a byte to whose pointer the body casts something. */
number_type source_cast_type(const char *body);

/* The struct's fields, if all are numbers, vectors or arrays of those, and they come to the `bytes`
   that the compiler reported. Otherwise none. */
field_list source_struct_fields(const char *source, const char *type, size_t bytes, arena *pool);

#endif
