/* Instructions that plain OpenCL C lacks, each for every width. */

#define BY_HALVES(type, name, narrower)                                                            \
  type name(type x, type a, type b) {                                                              \
    return (type)(narrower(x.lo, a.lo, b.lo), narrower(x.hi, a.hi, b.hi));                         \
  }

#if defined(DOT4_KHR) || defined(DOT4_ARM) || defined(DOT4_PTX)
#ifdef DOT4_ARM
#pragma OPENCL EXTENSION cl_arm_integer_dot_product_int8 : enable
#endif

/* x plus the dot product of the four signed bytes of a and of b. */
uint add_dots1(uint x, uint a, uint b) {
#if defined(DOT4_KHR)
  return x + (uint)dot_4x8packed_ss_int(a, b);
#elif defined(DOT4_ARM)
  return x + (uint)arm_dot(as_char4(a), as_char4(b));
#else
  __asm__("dp4a.s32.s32 %0, %1, %2, %0;" : "+r"(x) : "r"(a), "r"(b));
  return x;
#endif
}
BY_HALVES(uint2, add_dots2, add_dots1)
BY_HALVES(uint4, add_dots4, add_dots2)
BY_HALVES(uint8, add_dots8, add_dots4)
BY_HALVES(uint16, add_dots16, add_dots8)
#endif

#ifdef HALF_PTX
/* x a + b on the bits of halves. NVIDIA's compiler has no fma for them, and may split up half2. */
ushort fma_halves1(ushort x, ushort a, ushort b) {
  __asm__("fma.rn.f16 %0, %0, %1, %2;" : "+h"(x) : "h"(a), "h"(b));
  return x;
}

uint fma_halves2(uint x, uint a, uint b) {
  __asm__("fma.rn.f16x2 %0, %0, %1, %2;" : "+r"(x) : "r"(a), "r"(b));
  return x;
}
BY_HALVES(uint2, fma_halves4, fma_halves2)
BY_HALVES(uint4, fma_halves8, fma_halves4)
BY_HALVES(uint8, fma_halves16, fma_halves8)
#endif
