/* Adds the product of two small matrices to CHAINS others, over and over, on NVIDIA's matrix units.

   A warp multiplies 16 rows of a by 8 rows of b, each of 8 registers: 16 halves, 32 bytes or 8
   doubles. The PTX manual's "matrix fragments" say which work-item holds what. */
#include "probes/probe.cl"

#if defined(PRECISION_FP16)
#define SHAPE "m16n8k16.row.col.f32.f16.f16.f32"
#define total float
#define TOTAL "+f"
#define operand uint
#define OPERAND "r"
#elif defined(PRECISION_INT8)
#define SHAPE "m16n8k32.row.col.s32.s8.s8.s32"
#define total int
#define TOTAL "+r"
#define operand uint
#define OPERAND "r"
#else
#define SHAPE "m16n8k8.row.col.f64.f64.f64.f64"
#define total double
#define TOTAL "+d"
#define operand double
#define OPERAND "d"
#endif

#define EACH_CHAIN UNROLLED for (int chain = 0; chain < CHAINS; chain++)

kernel void multiply(global const operand *a, global const operand *b, global total *sums,
                     uint loops) {
  const uint lane = get_local_id(0) % 32, at = lane / 4 * 8 + lane % 4;
  const operand a0 = a[at], a1 = a[at + 64], a2 = a[at + 4], a3 = a[at + 68];
  const operand b0 = b[at], b1 = b[at + 4];
  total c[CHAINS][4];
  EACH_CHAIN c[chain][0] = c[chain][1] = c[chain][2] = c[chain][3] = chain;
  ROLLED for (uint loop = 0; loop < loops; loop++) {
    UNROLLED for (uint step = 0; step < UNROLL; step++) {
      EACH_CHAIN __asm__ volatile(
          "mma.sync.aligned." SHAPE " {%0,%1,%2,%3}, {%4,%5,%6,%7}, {%8,%9}, {%0,%1,%2,%3};"
          : TOTAL(c[chain][0]), TOTAL(c[chain][1]), TOTAL(c[chain][2]), TOTAL(c[chain][3])
          : OPERAND(a0), OPERAND(a1), OPERAND(a2), OPERAND(a3), OPERAND(b0), OPERAND(b1));
    }
  }
  total sum = 0;
  EACH_CHAIN sum += c[chain][0] + c[chain][1] + c[chain][2] + c[chain][3];
  sums[get_global_id(0)] = sum;
}
