/* Looks names up, and finds the nearest by edit distance. */
#include "base/names.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

enum { LONGEST = 48 };

int names_find(const char *const *names, const char *name) {
  for (int at = 0; names && names[at]; at++)
    if (strcasecmp(names[at], name) == 0)
      return at;
  return -1;
}

bool name_is_identifier(const char *name) {
  const unsigned char *end = (const unsigned char *)name;
  while (isalnum(*end) || *end == '_')
    end++;
  return !*end && *name && !isdigit((unsigned char)*name);
}

void names_join(text *target, const char *const *names) {
  for (size_t at = 0; names && names[at]; at++)
    text_format(target, "%s%s", at ? ", " : "", names[at]);
}

static size_t smaller(size_t a, size_t b) {
  return a < b ? a : b;
}

static bool same_letter(char a, char b) {
  return tolower((unsigned char)a) == tolower((unsigned char)b);
}

/* Insertions, deletions, replacements and swaps of neighbours each cost one. */
static size_t edit_distance(const char *a, const char *b) {
  size_t rows = strnlen(a, LONGEST), columns = strnlen(b, LONGEST);
  size_t cost[LONGEST + 1][LONGEST + 1] = {{0}};
  for (size_t i = 0; i <= rows; i++) {
    for (size_t j = 0; j <= columns; j++) {
      if (i == 0 || j == 0) {
        cost[i][j] = i + j;
        continue;
      }
      cost[i][j] = smaller(smaller(cost[i - 1][j], cost[i][j - 1]) + 1,
                           cost[i - 1][j - 1] + !same_letter(a[i - 1], b[j - 1]));
      if (i > 1 && j > 1 && same_letter(a[i - 1], b[j - 2]) && same_letter(a[i - 2], b[j - 1]))
        cost[i][j] = smaller(cost[i][j], cost[i - 2][j - 2] + 1);
    }
  }
  return cost[rows][columns];
}

void names_add_unknown(text *target, const char *what, const char *name, const char *const *names) {
  const char *nearest = NULL;
  size_t least = SIZE_MAX;
  for (size_t at = 0; names && names[at]; at++) {
    size_t distance = edit_distance(name, names[at]);
    if (distance < least) {
      least = distance;
      nearest = names[at];
    }
  }
  text_format(target, "unknown %s '%.100s'", what, name);
  if (!nearest) {
    text_add(target, "; there are none");
    return;
  }
  /* Suggest the nearest name only if it shares half of its letters with the typed one, or if one is
   * the other with letters added. */
  size_t typed = strlen(name), offered = strlen(nearest);
  size_t longer = typed > offered ? typed : offered, shorter = smaller(typed, offered);
  if (2 * least <= longer || (shorter && least == longer - shorter))
    text_format(target, "; did you mean '%s'?", nearest);
  else
    text_add(target, ".");
  text_add(target, " Valid: ");
  names_join(target, names);
}

static int compare_strings(const void *left, const void *right) {
  return strcmp(*(const char *const *)left, *(const char *const *)right);
}

void string_list_sort(string_list list) {
  if (list.count) /* qsort may not be given NULL */
    qsort(list.items, list.count, sizeof *list.items, compare_strings);
}
