/* The table of twiddle factors (roots of unity), for the kernels and for the reference.

   Merging two transforms of `span` points takes exp(-i pi k / span) for each k below span. Up to
   DIRECT_SPAN, that is entry span + k. Longer spans would need tables as large as the data, so they
   multiply two entries: with steps = span / COARSE_SPAN, the root of k / steps in COARSE_SPAN, and
   entry 2 DIRECT_SPAN + steps + k % steps. Steps are 16 or more, so a vector's roots are adjacent.
 */
#ifndef BENCHMARKS_FOURIER_ROOTS_H
#define BENCHMARKS_FOURIER_ROOTS_H

#include <clsuite.h>

enum { DIRECT_SPAN = 4096, COARSE_SPAN = DIRECT_SPAN / 8 };

typedef struct {
  double re, im;
} complex_number;

static inline complex_number complex_product(complex_number a, complex_number b) {
  return (complex_number){a.re * b.re - a.im * b.im, a.re * b.im + a.im * b.re};
}

/* Entries in the table for transforms of up to `length` points. */
uint64_t roots_count(uint64_t length);

complex_number roots_entry(uint64_t index);

static inline complex_number roots_find(const complex_number *table, size_t span, size_t k) {
  if (span <= DIRECT_SPAN)
    return table[span + k];
  size_t steps = span / COARSE_SPAN;
  complex_number fine = table[2 * (size_t)DIRECT_SPAN + steps + (k & (steps - 1))];
  complex_number coarse = table[COARSE_SPAN + (k >> __builtin_ctzll(steps))];
  return complex_product(fine, coarse);
}

/* Declares the table as the buffer `roots`. */
void roots_declare(cls_job *job);

/* Begins a program that includes fourier/twiddle.cl, with vectors of `width` lanes. */
void roots_program(cls_job *job, const char *file, uint64_t width);

#endif
