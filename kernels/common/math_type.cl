/* The type in which a kernel multiplies and adds, for kernels that have a `half` variant.

   `math` is `real`, except in that variant, where it is half. MATH(n) is a vector of n of them.

     UNPACK_MATH(n, bits), PACK_MATH(n, value)   from and to PACKED(n), as in memory
     TO_REAL(n, value), TO_MATH(n, value)        to and from REAL(n)

   Use only operators on them. NVIDIA's compiler has arithmetic on halves, but no built-in function.

   -D name     Meaning                                          Set by
   HALF_CHAIN  If defined, `math` is half, and a long sum must  common/half_arithmetic.c, in fp16
               move into a float after at most this many terms */
#ifndef MATH_TYPE_CL
#define MATH_TYPE_CL

#include "common/types.cl"

#define MATH(n) WIDE(math, n)

#ifdef HALF_CHAIN
#pragma OPENCL EXTENSION cl_khr_fp16 : enable
#define math half

/* NVIDIA's compiler would turn a load of integers that become halves into a load of halves, and
   then fail on it if it is wider than a pair. So each word passes through an instruction that it
   cannot see into, and that the assembler removes. */
#ifdef __NV_CL_C_VERSION
static INLINED uint opaque(uint word) {
  __asm__("mov.b32 %0, %0;" : "+r"(word));
  return word;
}
#else
#define opaque(word) (word)
#endif
#define OPAQUE_1(bits) (bits)
#define OPAQUE_2(bits) opaque(bits)
#define OPAQUE_4(bits) (uint2)(OPAQUE_2((bits).lo), OPAQUE_2((bits).hi))
#define OPAQUE_8(bits) (uint4)(OPAQUE_4((bits).lo), OPAQUE_4((bits).hi))
#define OPAQUE_16(bits) (uint8)(OPAQUE_8((bits).lo), OPAQUE_8((bits).hi))

/* OpenCL C allows reinterpreting through a union. Unlike as_halfN, that needs no built-in. */
#define DEFINE_HALF_BITS(n)                                                                        \
  typedef union {                                                                                  \
    PACKED(n) bits;                                                                                \
    MATH(n) halves;                                                                                \
  } half_bits##n;                                                                                  \
  static INLINED MATH(n) halves_of##n(PACKED(n) bits) {                                            \
    const half_bits##n both = {.bits = OPAQUE_##n(bits)};                                          \
    return both.halves;                                                                            \
  }                                                                                                \
  static INLINED PACKED(n) bits_of##n(MATH(n) halves) {                                            \
    const half_bits##n both = {.halves = halves};                                                  \
    return both.bits;                                                                              \
  }
DEFINE_HALF_BITS(1)
DEFINE_HALF_BITS(2)
DEFINE_HALF_BITS(4)
DEFINE_HALF_BITS(8)
DEFINE_HALF_BITS(16)

#define UNPACK_MATH(n, bits) JOIN(halves_of, n)(bits)
#define PACK_MATH(n, value) JOIN(bits_of, n)(value)
#define TO_REAL(n, value) UNPACK(n, PACK_MATH(n, value))
#define TO_MATH(n, value) UNPACK_MATH(n, PACK(n, value))
#else
#define math real
#define UNPACK_MATH(n, bits) UNPACK(n, bits)
#define TO_REAL(n, value) (value)
#define TO_MATH(n, value) (value)
#endif

/* As LOAD_ALIGNED. */
#define LOAD_MATH(n, p, i) UNPACK_MATH(n, *(global const PACKED(n) *)((p) + (i)))

#endif
