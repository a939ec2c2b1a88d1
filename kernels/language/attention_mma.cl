/* What attention's kernels for NVIDIA's matrix units share. They take fp16, and add up in fp32.
   algebra/gemm_mma.cl defines chunk and fragment. Of an instruction's 16 x 8 sums, a lane holds
   four:

                             column 2 x (lane % 4)   the next
       row lane / 4                   [0]              [1]
       8 rows further down            [2]              [3]

   The units multiply only halves, and rounding a weight to one would cost most of its accuracy. So
   a weight goes in as two: its nearest half, and the rest. That is right to 2^-22 of the weight, or
   2^-25 of the largest. The units also truncate, which would bias a long sum, so they add up only
   one step at a time.

   LANES and OUT_WIDTH are 2. */
#ifndef ATTENTION_MMA_CL
#define ATTENTION_MMA_CL

#include "algebra/gemm_mma.cl"
#include "language/attention_common.cl"

/* The values of the lane whose number differs in the bits of `mask`. */
static INLINED float2 exchange(float2 own, uint mask) {
  float x, y;
  __asm__ volatile("shfl.sync.bfly.b32 %0, %2, %4, 31, -1; shfl.sync.bfly.b32 %1, %3, %4, 31, -1;"
                   : "=&f"(x), "=f"(y)
                   : "f"(own.x), "f"(own.y), "r"(mask));
  return (float2)(x, y);
}

/* These two join the four lanes that hold a row. */
static INLINED float2 highest_in_row(float2 own) {
  own = max(own, exchange(own, 1));
  return max(own, exchange(own, 2));
}

static INLINED float2 sum_in_row(float2 own) {
  own += exchange(own, 1);
  return own + exchange(own, 2);
}

static INLINED packed2 nearest_halves(float2 pair) {
  packed2 halves;
  __asm__("cvt.rn.f16x2.f32 %0, %2, %1;" : "=r"(halves) : "f"(pair.x), "f"(pair.y));
  return halves;
}

/* Two weights' nearest halves in x, and their rests in y. */
static INLINED uint2 split_pair(float2 weights) {
  const packed2 nearest = nearest_halves(weights);
  return (uint2)(nearest, nearest_halves(weights - unpack2(nearest)));
}

#endif
