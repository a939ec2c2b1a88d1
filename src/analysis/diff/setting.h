/* What differs between two sides, other than speed. */
#ifndef ANALYSIS_DIFF_SETTING_H
#define ANALYSIS_DIFF_SETTING_H

#include "analysis/compare/pairs.h"

enum { MOST_SETTING_CHANGES = 48 };

typedef struct {
  const char *name, *before, *after; /* `before` is NULL where several changes are only counted */
  size_t cases;
} setting_change;

typedef struct {
  setting_change items[MOST_SETTING_CHANGES];
  size_t count;
} setting_changes;

void find_setting_changes(setting_changes *found, const comparison *both, arena *pool);

#endif
