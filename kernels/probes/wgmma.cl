/* The compute probe on Hopper's warpgroup matrix instructions: c += a b, repeated on a 64 x 256
   accumulator. Every warpgroup multiplies the same 64 rows of a by the same 256 rows of b, each of
   128 bytes; one loop takes four steps through them. common/wgmma.cl shows which sums a work-item
   holds. They are whole numbers, and it returns their total.

   It takes no -D names. That it builds is also gemm's test for these instructions. */
#define WGMMA_N 256
#include "common/wgmma.cl"

enum { ROW_CHUNKS = ROW_BYTES / 16 };

static INLINED void copy_rows(local uint4 *squares, global const uint4 *from, uint rows) {
  for (uint at = get_local_id(0); at < rows * ROW_CHUNKS; at += get_local_size(0))
    squares[swizzled(at / ROW_CHUNKS, at % ROW_CHUNKS * 16) / 16] = from[at];
}

kernel void multiply(global const uint4 *a, global const uint4 *b, global int *totals, uint loops) {
  local uint4 square_a[SQUARE * ROW_CHUNKS] __attribute__((aligned(1024)));
  local uint4 squares_b[WGMMA_N * ROW_CHUNKS] __attribute__((aligned(1024)));
  copy_rows(square_a, a, SQUARE);
  copy_rows(squares_b, b, WGMMA_N);
  publish_local_stores();
  barrier(CLK_LOCAL_MEM_FENCE);
  warpgroup_sums sums = {0};
  ROLLED for (uint loop = 0; loop < loops; loop++) {
    START_PRODUCT(sums, (uint)(size_t)square_a, true, (uint)(size_t)squares_b, true);
    await_earlier_products();
  }
  await_products(sums);
  int total = 0;
  UNROLLED for (uint each = 0; each < SUMS; each++) {
    total += (int)sums[each];
  }
  totals[get_global_id(0)] = total;
}
