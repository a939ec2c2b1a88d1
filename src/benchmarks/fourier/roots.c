/* Computes each root of unity from its own angle. */
#include "benchmarks/fourier/roots.h"

#include <math.h>

/* Folding the angle into the first octant is exact in integers, and keeps its rounding below that
   of the result. */
complex_number root_of_unity(uint64_t k, uint64_t order) {
  uint64_t quarters = k % order * 4 / order, rest = k % order * 4 % order;
  bool is_steep = 2 * rest > order;
  double angle = M_PI / 2 * ((double)(is_steep ? order - rest : rest) / (double)order);
  complex_number root = {is_steep ? sin(angle) : cos(angle), -(is_steep ? cos(angle) : sin(angle))};
  for (; quarters > 0; quarters--)
    root = (complex_number){root.im, -root.re};
  return root;
}

static const complex_number *every_nth_root(cls_job *job, uint64_t order, uint64_t step,
                                            uint64_t count) {
  complex_number *roots = cls_allocate(job, count, sizeof *roots);
  for (size_t at = 0; at < count; at++)
    roots[at] = root_of_unity(at * step, order);
  return roots;
}

root_table roots_make(cls_job *job, uint64_t order) {
  return (root_table){every_nth_root(job, order, 1, cls_min(order, FINE_ROOTS)),
                      every_nth_root(job, order, FINE_ROOTS, cls_divide_up(order, FINE_ROOTS))};
}
