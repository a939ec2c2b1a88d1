/* Hopper's warpgroup matrix instructions, in inline PTX, for fp16 with sums in fp32, and for int8.
   They exist only on the sm_90a target: src/opencl/retarget.h explains the marks before them.

   A *warpgroup* is four consecutive warps. One instruction adds the product of 64 lines of a and
   WGMMA_N lines of b, each 32 bytes deep, to sums in the warpgroup's registers. It runs
   asynchronously, and reads both operands from local memory, where they lie in *squares* of 64 rows
   of 128 bytes. A row is one line (the operand is stored along K), or in fp16 may be one depth of
   64 lines. The 16-byte chunks of each row are swizzled, and squares start at multiples of 1 KiB.

   Warp w holds rows 16 w to 16 w + 15 of the result. Of each 8 columns j, its lane l has four sums:

                          column 8 j + 2 (l % 4)   the next column
       row l / 4              sums[4 j]             sums[4 j + 1]
       row l / 4 + 8          sums[4 j + 2]         sums[4 j + 3]

   -D name  Meaning                    Values
   WGMMA_N  Columns of an instruction  64, 128, 192, 256 */
#ifndef WGMMA_CL
#define WGMMA_CL

#ifndef __NV_CL_C_VERSION
#error Other compilers may accept PTX, and crash on it later.
#endif

#include "common/types.cl"

#define SM_90A "//@sm_90a "

enum {
  SQUARE = 64, /* lines in a square */
  ROW_BYTES = 128,
  SQUARE_BYTES = SQUARE * ROW_BYTES,
  SQUARE_STEPS = 4, /* instructions that a square's depth takes */
  SUMS = WGMMA_N / 2
};

/* Where a byte of a row lies in a square. */
static INLINED uint swizzled(uint row, uint byte) {
  return row * ROW_BYTES + (byte ^ row % 8 * 16);
}

/* Describes one step of the adjacent squares at this address in local memory. The fields count 16
   bytes: the start, the distance between squares, and that between groups of 8 rows. The top bits
   select the swizzle. */
static INLINED ulong describe_step(uint squares, uint step, bool along_k) {
  const uint start = squares % (1 << 18) / 16 + step * (along_k ? 32 : 16 * ROW_BYTES) / 16;
  return as_ulong((uint2)(start + (SQUARE_BYTES / 16 << 16), 8 * ROW_BYTES / 16 | 1 << 30));
}

/* Every instruction takes all 128 sums as operands, so that the later operands keep their numbers,
   but names only those that it uses. The assembler drops the others. */
#define OPERANDS_4(kind, s, i) kind(s[i]), kind(s[i + 1]), kind(s[i + 2]), kind(s[i + 3])
#define OPERANDS_8(kind, s, i) OPERANDS_4(kind, s, i), OPERANDS_4(kind, s, i + 4)
#define OPERANDS_16(kind, s, i) OPERANDS_8(kind, s, i), OPERANDS_8(kind, s, i + 8)
#define OPERANDS_32(kind, s, i) OPERANDS_16(kind, s, i), OPERANDS_16(kind, s, i + 16)
#define OPERANDS_64(kind, s, i) OPERANDS_32(kind, s, i), OPERANDS_32(kind, s, i + 32)
#define OPERANDS_128(kind, s) OPERANDS_64(kind, s, 0), OPERANDS_64(kind, s, 64)

/* clang-format off */
#define TEN(tens) "%" #tens "0,%" #tens "1,%" #tens "2,%" #tens "3,%" #tens "4," \
                  "%" #tens "5,%" #tens "6,%" #tens "7,%" #tens "8,%" #tens "9,"
#define NAMES_64  "%0,%1,%2,%3,%4,%5,%6,%7,%8,%9," TEN(1) TEN(2) "%30,%31"
#define NAMES_128 NAMES_64 ",%32,%33,%34,%35,%36,%37,%38,%39," TEN(4) TEN(5) "%60,%61,%62,%63"
#define NAMES_192 NAMES_128 ",%64,%65,%66,%67,%68,%69," TEN(7) TEN(8) "%90,%91,%92,%93,%94,%95"
#define NAMES_256 NAMES_192 ",%96,%97,%98,%99," TEN(10) TEN(11) "%120,%121,%122,%123,%124,%125,%126,%127"
/* clang-format on */

#define QUOTE_NOW(text) #text
#define QUOTE(text) QUOTE_NOW(text)

#ifdef PRECISION_FP16
typedef float accumulator;
#define ACCUMULATOR "+f"
#define DEPTH_AND_TYPES "k16.f32.f16.f16"
#define SIGNS_AND_TRANSPOSES ", 1, 1, %130, %131"
#else
typedef int accumulator;
#define ACCUMULATOR "+r"
#define DEPTH_AND_TYPES "k32.s32.s8.s8"
#define SIGNS_AND_TRANSPOSES ""
#endif

typedef accumulator warpgroup_sums[128]; /* the first SUMS are used */

/* Starts adding the product of a square of a and adjacent squares of b to the sums, as one batch.
   A macro, because the operands' orientations must be literals. */
#define START_PRODUCT(sums, a, along_k_a, b, along_k_b)                                            \
  do {                                                                                             \
    __asm__ volatile(SM_90A "wgmma.fence.sync.aligned;"                                            \
                     : OPERANDS_128(ACCUMULATOR, sums)::"memory");                                 \
    UNROLLED for (uint step = 0; step < SQUARE_STEPS; step++) {                                    \
      __asm__ volatile(SM_90A "wgmma.mma_async.sync.aligned.m64n" QUOTE(WGMMA_N) DEPTH_AND_TYPES   \
                       " {" JOIN(NAMES_, WGMMA_N) "}, %128, %129, 1" SIGNS_AND_TRANSPOSES ";"      \
                       : OPERANDS_128(ACCUMULATOR, sums)                                           \
                       : "l"(describe_step(a, step, along_k_a)),                                   \
                         "l"(describe_step(b, step, along_k_b)), "n"((along_k_a) ? 0 : 1),         \
                         "n"((along_k_b) ? 0 : 1));                                                \
    }                                                                                              \
    __asm__ volatile(SM_90A "wgmma.commit_group.sync.aligned;" ::: "memory");                      \
  } while (0)

/* Waits for all batches but the last, whose predecessors' squares may then be overwritten. */
static INLINED void await_earlier_products(void) {
  __asm__ volatile(SM_90A "wgmma.wait_group.sync.aligned 1;" ::: "memory");
}

/* Waits for all batches. Naming the sums keeps the compiler from reading them earlier. */
static INLINED void await_products(warpgroup_sums sums) {
  __asm__ volatile(SM_90A "wgmma.wait_group.sync.aligned 0;"
                   : OPERANDS_128(ACCUMULATOR, sums)::"memory");
}

/* Shows the work-item's stores in local memory to the matrix units and the copy engine. */
static INLINED void publish_local_stores(void) {
  __asm__ volatile("fence.proxy.async.shared::cta;" ::: "memory");
}

#endif
