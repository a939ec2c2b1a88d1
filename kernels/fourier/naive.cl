/* The textbook FFT: a digit-reversal permutation, then a launch for each prime factor of the
   length, twos first. Those work in place on `work`, which is the target, or in fp16 an fp32 copy
   that is rounded at the end.

   -D name        Meaning                                      Value  Set by
   WIDTH          See complex.cl                               1      naive.c
   LARGEST_PRIME  The largest factor that a level takes        31     naive.c
   FINE_ROOTS     Entries in the first part of a level's table 4096   naive.c */
#include "fourier/complex.cl"

/* Reverses the order of the bits of a value below 2^bits. It swaps bits by exclusive or, since LLVM
   turns the usual shifts and masks into intrinsics that Oclgrind lacks. */
FORCE_INLINE uint reverse_bits(uint value, uint bits) {
  uint reversed_bits = 1;
  UNROLLED for (uint size = 1; size < 32; size *= 2) {
    if (size < bits) {
      const uint twice = (1u << size) + 1;
      value ^= ((value ^ value >> size) & UINT_MAX / twice) * twice;
      reversed_bits = 2 * size;
    }
  }
  return value >> (reversed_bits - bits);
}

/* The sample that belongs at `position` of an axis: the position's digits in reverse, where the
   digits' bases are the length's prime factors from the smallest up. */
FORCE_INLINE uint reverse_digits(uint position, uint length) {
  const uint bits = 31 - clz(length & -length);
  uint sample = reverse_bits(position & ((1u << bits) - 1), bits);
  position >>= bits;
  for (uint rest = length >> bits, prime = 3; rest > 1; prime += 2) {
    for (; rest % prime == 0; rest /= prime, position /= prime)
      sample = sample * prime + position % prime;
  }
  return sample;
}

/* One work-item for each point. Transforms start `hop` points apart in x. Rows keep their order
   unless `reorders_rows`. */
kernel void fourier_reorder(global const storage *x, global REAL(2) * work, index_t count,
                            index_t hop, uint rows, uint columns, uint reorders_rows) {
  const index_t at = get_global_id(0), line = at / columns, transform = line / rows;
  if (at >= count)
    return;
  const uint row = reverse_digits(line - transform * rows, rows), across = at - line * columns;
  const uint column = reorders_rows ? reverse_digits(across, columns) : across;
  work[at] = LOAD(2, x, 2 * (transform * hop + (index_t)row * columns + column));
}

/* exp(-2 pi i k / order), from a level's table. To keep that small, a high order's roots are
   products of a fine and a coarse one. */
FORCE_INLINE point level_root(global const real *roots, uint table, uint order, uint k) {
  if (order <= FINE_ROOTS)
    return table_entry(roots, table + k);
  return multiply(table_entry(roots, table + k % FINE_ROOTS),
                  table_entry(roots, table + FINE_ROOTS + k / FINE_ROOTS));
}

/* Merges pairs of transforms of `span` points, whose points are `inner` apart. One work-item for
   each butterfly. */
kernel void fourier_level(global point *work, global const real *roots, uint table, index_t pairs,
                          uint span, uint inner) {
  const index_t pair = get_global_id(0), gap = (index_t)span * inner, at = 2 * pair - pair % gap;
  if (pair >= pairs)
    return;
  const point factor = level_root(roots, table, 2 * span, pair % gap / inner);
  const butterfly_outputs out = butterfly(work[at], work[at + gap], factor);
  work[at + gap] = out.difference;
  work[at] = out.sum;
}

/* The same for `prime` transforms at a time, by the definition of the DFT. */
kernel void fourier_odd_level(global point *work, global const real *roots, uint table,
                              index_t butterflies, uint span, uint inner, uint prime) {
  const index_t item = get_global_id(0), gap = (index_t)span * inner, offset = item % gap;
  if (item >= butterflies)
    return;
  global point *first = work + ((item - offset) * prime + offset);
  const uint order = prime * span;
  point inputs[LARGEST_PRIME];
  for (uint in = 0; in < prime; in++)
    inputs[in] = first[in * gap];
  for (uint out = 0, frequency = offset / inner; out < prime; out++, frequency += span) {
    point sum = inputs[0];
    for (uint in = 1, k = frequency; in < prime; in++, k = (k + frequency) % order)
      sum = add(sum, multiply(inputs[in], level_root(roots, table, order, k)));
    first[out * gap] = sum;
  }
}

/* Rounds to half. One work-item for each real. */
kernel void fourier_narrow(global const real *work, global storage *y, index_t count) {
  const index_t at = get_global_id(0);
  if (at < count)
    STORE(1, work[at], y, at);
}
