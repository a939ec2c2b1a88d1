/* Writing indented JSON. */
#ifndef BASE_JSON_H
#define BASE_JSON_H

#include "base/text.h"

/* Set `target` and leave the rest zero. In each call, `name` is NULL outside an object. */
typedef struct {
  text *target;
  text closers; /* the bracket that ends each open object or array */
  bool needs_comma;
} json;

void json_object(json *out, const char *name);
void json_array(json *out, const char *name);

/* Ends the innermost `count` objects or arrays. Ending the outermost frees the writer. */
void json_end(json *out, size_t count);

void json_string(json *out, const char *name, const char *value);
void json_number(json *out, const char *name, double value);

/* Adds text that is JSON already. */
void json_raw(json *out, const char *name, const char *value);
void json_format(json *out, const char *name, const char *format, ...) CLS_PRINTF(3, 4);

/* Adds an array on one line; the list ends with NULL. */
void json_strings(json *out, const char *name, const char *const *values);

/* Opens the outermost object of a JSON Schema. */
void json_begin_schema(json *out, const char *title);

#endif
