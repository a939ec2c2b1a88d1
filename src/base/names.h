/* Finding a name among those that are valid, and suggesting one for a name that is not. */
#ifndef BASE_NAMES_H
#define BASE_NAMES_H

#include "base/text.h"

typedef struct {
  const char **items;
  size_t count;
} string_list;

/* In the order of strcmp. */
void string_list_sort(string_list list);

/* The position of `name`, in any letter case, in a list that ends with NULL; -1 if absent. */
int names_find(const char *const *names, const char *name);

/* Whether it is a valid identifier in C. */
bool name_is_identifier(const char *name);

/* Adds "a, b, c". */
void names_join(text *target, const char *const *names);

/* Adds "unknown WHAT 'name'; did you mean 'nearest'? Valid: a, b, c". */
void names_add_unknown(text *target, const char *what, const char *name, const char *const *names);

#endif
