/* The compute probe for floats and for mad24: each step is x = a x + b, or x = a x + c, in turn.

   The host passes a = -1, which the compiler cannot know, so a step reflects x about b / 2 or
   c / 2, and two steps move it by c - b. Values stay small and exact, and yet leaving out any one
   multiplication or addition changes the result.

   -D name       Meaning                 Values                            Knob
   MULTIPLY_ADD  The function to time    mad, fma, mad24, WITH_OPERATORS   op

   compute_chains.cl has the other names, and the layout. Here UNROLL_n must be even. */
#include "probes/compute_chains.cl"

/* For compilers that have arithmetic on halves, but no built-in functions for them. */
#define WITH_OPERATORS(x, a, b) ((x) * (a) + (b))

/* broadcast_n makes a vector of a coefficient, and widen_n converts a chain to `real`. */
#ifdef PRECISION_FP16
#pragma OPENCL EXTENSION cl_khr_fp16 : enable

/* A coefficient arrives as the bits of two equal halves. If NVIDIA's compiler could see that they
   are equal, it would pick an instruction that only one of its two pipelines runs. */
typedef uint coefficient;

/* OpenCL C allows reinterpreting through a union. Unlike as_halfN, that needs no built-in. */
#define DEFINE_CONVERSIONS(n)                                                                      \
  typedef union {                                                                                  \
    PACKED(n) bits;                                                                                \
    WIDE(half, n) halves;                                                                          \
  } half_bits_##n;                                                                                 \
  INLINED WIDE(half, n) broadcast_##n(coefficient pair) {                                          \
    const half_bits_##n both = {.bits = (PACKED(n))(pair)};                                        \
    return both.halves;                                                                            \
  }                                                                                                \
  INLINED REAL(n) widen_##n(WIDE(half, n) x) {                                                     \
    const half_bits_##n both = {.halves = x};                                                      \
    return UNPACK(n, both.bits);                                                                   \
  }
#else
typedef real coefficient;

#define DEFINE_CONVERSIONS(n)                                                                      \
  INLINED REAL(n) broadcast_##n(coefficient value) {                                               \
    return value;                                                                                  \
  }                                                                                                \
  INLINED REAL(n) widen_##n(REAL(n) x) {                                                           \
    return x;                                                                                      \
  }
#endif
EACH_WIDTH(DEFINE_CONVERSIONS)

#define DEFINE_CHAINS(n)                                                                           \
  INLINED void run_chains_##n(global const storage *seeds, global real *sums, uint loops,          \
                              coefficient a, coefficient b, coefficient c) {                       \
    seeds += seed_offset(get_global_id(0));                                                        \
    const WIDE(storage, n) factor = broadcast_##n(a);                                              \
    const WIDE(storage, n) even_addend = broadcast_##n(b), odd_addend = broadcast_##n(c);          \
    WIDE(storage, n) x[CHAINS_##n];                                                                \
    UNROLLED for (int chain = 0; chain < CHAINS_##n; chain++) {                                    \
      x[chain] = ((global const WIDE(storage, n) *)seeds)[chain];                                  \
    }                                                                                              \
    ROLLED for (uint loop = 0; loop < loops; loop++) {                                             \
      UNROLLED for (uint step = 0; step < UNROLL_##n; step++) {                                    \
        UNROLLED for (int chain = 0; chain < CHAINS_##n; chain++) {                                \
          x[chain] = MULTIPLY_ADD(x[chain], factor, step % 2 ? odd_addend : even_addend);          \
        }                                                                                          \
      }                                                                                            \
    }                                                                                              \
    REAL(n) lanes = 0;                                                                             \
    UNROLLED for (int chain = 0; chain < CHAINS_##n; chain++) {                                    \
      lanes += widen_##n(x[chain]);                                                                \
    }                                                                                              \
    sums[get_global_id(0)] = FOLD(n, ADD, lanes);                                                  \
  }
EACH_WIDTH(DEFINE_CHAINS)

#define DEFINE_KERNEL(name, n)                                                                     \
  kernel void name(global const storage *seeds, global real *sums, uint width, uint loops,         \
                   coefficient a, coefficient b, coefficient c) {                                  \
    RUN_CHAINS(n ? n : width, (seeds, sums, loops, a, b, c))                                       \
  }
EACH_KERNEL(DEFINE_KERNEL)
