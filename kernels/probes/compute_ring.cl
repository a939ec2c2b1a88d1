/* The compute probe for integers and for dot4. The chains form a ring, and in each step every chain
   gains the product of the next two, with wraparound.

   A step is invertible, so an error in any step survives to the result. It is not linear, so the
   compiler cannot merge steps.

   With one of the -D names of dot4.cl, the product is a dot product of four bytes, and a lane has
   32 bits. compute_chains.cl has the other names, and the layout. */
#include "probes/compute_chains.cl"

#if defined(DOT4_KHR) || defined(DOT4_ARM) || defined(DOT4_PTX)
#include "probes/dot4.cl"
#define element uint
#define ADD_PRODUCT(n, x, a, b) add_dots##n(x, a, b)
#else
#define element JOIN(u, real)
/* 1U keeps scalar ushorts from being promoted to signed ints, whose overflow is undefined. */
#define ADD_PRODUCT(n, x, a, b) ((x) + BY_WIDTH(n, 1U * (a), a) * (b))
#endif

/* Adds the upper word of a 64-bit sum to the lower. The shift is in two parts, since the count of a
   32-bit shift is taken modulo 32. */
INLINED uint fold_words(element sum) {
  return (uint)sum + (uint)(sum >> 16 >> 16);
}

#define DEFINE_CHAINS(n)                                                                           \
  INLINED void run_chains_##n(global const element *seeds, global uint *sums, uint loops) {        \
    seeds += seed_offset(get_global_id(0));                                                        \
    WIDE(element, n) x[CHAINS_##n];                                                                \
    UNROLLED for (int chain = 0; chain < CHAINS_##n; chain++) {                                    \
      x[chain] = ((global const WIDE(element, n) *)seeds)[chain];                                  \
    }                                                                                              \
    ROLLED for (uint loop = 0; loop < loops; loop++) {                                             \
      UNROLLED for (uint step = 0; step < UNROLL_##n; step++) {                                    \
        UNROLLED for (int chain = 0; chain < CHAINS_##n; chain++) {                                \
          const int next = (chain + 1) % CHAINS_##n, after = (chain + 2) % CHAINS_##n;             \
          x[chain] = ADD_PRODUCT(n, x[chain], x[next], x[after]);                                  \
        }                                                                                          \
      }                                                                                            \
    }                                                                                              \
    WIDE(element, n) lanes = 0;                                                                    \
    UNROLLED for (int chain = 0; chain < CHAINS_##n; chain++) {                                    \
      lanes += x[chain];                                                                           \
    }                                                                                              \
    sums[get_global_id(0)] = fold_words(FOLD(n, ADD, lanes));                                      \
  }
EACH_WIDTH(DEFINE_CHAINS)

#define DEFINE_KERNEL(name, n)                                                                     \
  kernel void name(global const element *seeds, global uint *sums, uint width, uint loops) {       \
    RUN_CHAINS(n ? n : width, (seeds, sums, loops))                                                \
  }
EACH_KERNEL(DEFINE_KERNEL)
