/* Seeded input values, and the patterns that show where nothing was written. */
#ifndef VERIFY_GENERATE_H
#define VERIFY_GENERATE_H

#include <clsuite_types.h>

/* Items `first` onwards of a stream. Floats lie in [low, high), and integers in [low, high]. With
   both ends 0, floats lie in [-1, 1) and integers span their type. */
void generate_uniform(cls_type type, uint64_t stream, double low, double high, uint64_t first,
                      size_t count, double *values);

/* -1 or 1 with probability `density`, else 0. */
void generate_signs(uint64_t stream, double density, uint64_t first, size_t count, double *values);

/* The density at which a sum of `terms` products of signs stays a whole number that `type` holds.
 */
double exact_density(cls_type type, uint64_t terms);

/* Random bits: the fast way to a whole array of integers that span their type. */
void generate_bytes(uint64_t stream, void *array, size_t bytes);

/* Fills memory with a pattern that is NaN in every floating type. Patterns with consecutive numbers
   differ in every byte, so no output can equal both by chance. */
void poison(void *memory, size_t bytes, unsigned pattern);

/* Whether the element has the bits that `poison` gave it. An integer can have them by chance. */
bool holds_poison(cls_type type, const void *array, size_t index, unsigned pattern);

/* Whether the element is a float that is poison of any pattern, or was computed from poison. */
bool is_poisoned_nan(cls_type type, const void *array, size_t index);

#endif
