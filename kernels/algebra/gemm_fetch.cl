/* The loads of gemm_direct.cl and gemm_pairs.cl: an operand's hooks, or else plain vectors of
   WIDTH_A and WIDTH_B elements. gemm_common.cl describes the hooks' two steps. */
#ifndef GEMM_FETCH_CL
#define GEMM_FETCH_CL

#include "algebra/gemm_common.cl"
#include "common/math_type.cl"

#if !HOOKED_A
typedef PACKED(WIDTH_A) fetched_a;
#define unpack_a(bits) UNPACK_MATH(WIDTH_A, bits)
#endif
#if !HOOKED_B
typedef PACKED(WIDTH_B) fetched_b;
#define unpack_b(bits) UNPACK_MATH(WIDTH_B, bits)
#endif

/* The depth comes in two parts, so that a constant `step` can fold into the load instruction. */
static INLINED global const storage *address_of(matrix x, index_t line, index_t from, uint step) {
  return x.data + offset_of(x, line, 0) + long_offset_of(x, 0, step) + long_offset_of(x, 0, from);
}

/* `line` may lie past the operand's edge, and without is_wanted so may the depth. */
static INLINED fetched_a fetch_from_a(matrix a, extras more, index_t line, index_t from, uint step,
                                      bool is_wanted) {
  line = clamp_line(a, line, WIDTH_A);
#if HOOKED_A
  return fetch_a(a.data, more, line, from + step, is_wanted);
#else
  fetched_a bits = 0;
  if (is_wanted)
    bits = *(global const fetched_a *)address_of(a, line, from, step);
  return bits;
#endif
}

static INLINED fetched_b fetch_from_b(matrix b, extras more, index_t line, index_t from, uint step,
                                      bool is_wanted) {
  line = clamp_line(b, line, WIDTH_B);
#if HOOKED_B
  return fetch_b(b.data, more, line, from + step, is_wanted);
#else
  fetched_b bits = 0;
  if (is_wanted)
    bits = *(global const fetched_b *)address_of(b, line, from, step);
  return bits;
#endif
}

#endif
