/* The compute probe on NVIDIA's tensor cores: c += a b, repeated on CHAINS independent 16 x 8
   accumulators.

   Every warp multiplies the same 16 rows of a by the same 8 rows of b. A row is 8 registers: 16
   halves, 32 bytes or 8 doubles. As the PTX manual's "matrix fragments" lay down, lane l holds:

       of a   registers l % 4 and l % 4 + 4, of rows l / 4 and l / 4 + 8
       of b   the same two registers, of row l / 4
       of c   columns 2 (l % 4) and the next, of rows l / 4 and l / 4 + 8

   src/benchmarks/probes/compute_matrix.c sets:

   -D name  Meaning                     Values                   Knob
   CHAINS   Independent accumulators    3 to 32                  chains
   UNROLL   Steps in the loop's body    A power of two, 2 to 32  unroll */
#include "common/types.cl"

/* The instruction's shape, and the C types and asm constraints of its registers. */
#if defined(PRECISION_FP16)
#define SHAPE "m16n8k16.row.col.f32.f16.f16.f32"
#define accumulator float
#define ACCUMULATOR "+f"
#define operand uint
#define OPERAND "r"
#elif defined(PRECISION_INT8)
#define SHAPE "m16n8k32.row.col.s32.s8.s8.s32"
#define accumulator int
#define ACCUMULATOR "+r"
#define operand uint
#define OPERAND "r"
#else
#define SHAPE "m16n8k8.row.col.f64.f64.f64.f64"
#define accumulator double
#define ACCUMULATOR "+d"
#define operand double
#define OPERAND "d"
#endif

kernel void multiply(global const operand *a, global const operand *b, global accumulator *sums,
                     uint loops) {
  const uint lane = get_local_id(0) % 32, at = lane / 4 * 8 + lane % 4;
  const operand a0 = a[at], a1 = a[at + 64], a2 = a[at + 4], a3 = a[at + 68];
  const operand b0 = b[at], b1 = b[at + 4];
  accumulator c[CHAINS][4];
  UNROLLED for (int chain = 0; chain < CHAINS; chain++) {
    c[chain][0] = c[chain][1] = c[chain][2] = c[chain][3] = chain;
  }
  ROLLED for (uint loop = 0; loop < loops; loop++) {
    UNROLLED for (uint step = 0; step < UNROLL; step++) {
      UNROLLED for (int chain = 0; chain < CHAINS; chain++) {
        __asm__ volatile(
            "mma.sync.aligned." SHAPE " {%0,%1,%2,%3}, {%4,%5,%6,%7}, {%8,%9}, {%0,%1,%2,%3};"
            : ACCUMULATOR(c[chain][0]), ACCUMULATOR(c[chain][1]), ACCUMULATOR(c[chain][2]),
              ACCUMULATOR(c[chain][3])
            : OPERAND(a0), OPERAND(a1), OPERAND(a2), OPERAND(a3), OPERAND(b0), OPERAND(b1));
      }
    }
  }
  accumulator sum = 0;
  UNROLLED for (int chain = 0; chain < CHAINS; chain++) {
    sum += c[chain][0] + c[chain][1] + c[chain][2] + c[chain][3];
  }
  sums[get_global_id(0)] = sum;
}
