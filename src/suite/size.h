/* Sizes as suites write them: up to three extents, with 0 for those left out. */
#ifndef SUITE_SIZE_H
#define SUITE_SIZE_H

#include "base/text.h"

#include <clsuite.h>

enum { MAX_RANK = 3 };

/* Reads n, HxW or MxNxK, with units. Overflow is left to size_fit. */
bool size_read(const char *string, double extents[MAX_RANK]);

size_t size_rank(const double extents[MAX_RANK]);

/* Whether the product of the extents is past 2^60. */
bool size_overflows(const double extents[MAX_RANK]);

/* Spreads a single extent over all those of the kind. False, with nothing changed, where the size
   has another shape or would overflow. */
bool size_fit(cls_size_kind kind, double extents[MAX_RANK]);

void size_add(text *target, const double extents[MAX_RANK]);

/* Adds why the benchmark, or with NULL any benchmark, cannot take the size. */
void size_add_refusal(text *target, const cls_benchmark *benchmark, const char *string);

/* "n", "n or HxW"... */
const char *size_shapes(cls_size_kind kind);

#endif
