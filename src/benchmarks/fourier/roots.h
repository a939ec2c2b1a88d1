/* Roots of unity in double, for the kernels' tables and for the reference. */
#ifndef BENCHMARKS_FOURIER_ROOTS_H
#define BENCHMARKS_FOURIER_ROOTS_H

#include <clsuite.h>

/* A table of all roots of a high order would be as large as the data. So root k is the product of
   two: root k % FINE_ROOTS, and the root of k's remaining multiple of FINE_ROOTS. */
enum { FINE_ROOTS = 4096 };

typedef struct {
  double re, im;
} complex_number;

static inline complex_number complex_sum(complex_number a, complex_number b) {
  return (complex_number){a.re + b.re, a.im + b.im};
}

static inline complex_number complex_product(complex_number a, complex_number b) {
  return (complex_number){a.re * b.re - a.im * b.im, a.re * b.im + a.im * b.re};
}

static inline complex_number complex_conjugate(complex_number a) {
  return (complex_number){a.re, -a.im};
}

/* exp(-2 pi i k / order), for any k. */
complex_number root_of_unity(uint64_t k, uint64_t order);

/* Point k of Bluestein's chirp: exp(-i pi k^2 / length). */
static inline complex_number chirp_point(uint64_t k, uint64_t length) {
  return root_of_unity(k * k, 2 * length);
}

/* All roots of one order, for the host. */
typedef struct {
  const complex_number *fine, *coarse;
} root_table;

root_table roots_make(cls_job *job, uint64_t order);

/* Root k, for k below the order. */
static inline complex_number roots_find(root_table roots, size_t k) {
  return complex_product(roots.fine[k % FINE_ROOTS], roots.coarse[k / FINE_ROOTS]);
}

#endif
