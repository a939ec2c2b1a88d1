/* add_dotsN(x, a, b) adds to each lane of x the dot product of four signed bytes of a and of b.

   src/benchmarks/probes/compute_chains.c defines one of:

   -D name   The instruction comes from
   DOT4_KHR  cl_khr_integer_dot_product
   DOT4_ARM  cl_arm_integer_dot_product_int8
   DOT4_PTX  NVIDIA's inline PTX */
#ifdef DOT4_ARM
#pragma OPENCL EXTENSION cl_arm_integer_dot_product_int8 : enable
#endif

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

#define DEFINE_ADD_DOTS(n, half_n)                                                                 \
  uint##n add_dots##n(uint##n x, uint##n a, uint##n b) {                                           \
    return (uint##n)(add_dots##half_n(x.lo, a.lo, b.lo), add_dots##half_n(x.hi, a.hi, b.hi));      \
  }
DEFINE_ADD_DOTS(2, 1)
DEFINE_ADD_DOTS(4, 2)
DEFINE_ADD_DOTS(8, 4)
DEFINE_ADD_DOTS(16, 8)
