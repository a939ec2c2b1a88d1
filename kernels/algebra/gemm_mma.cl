/* NVIDIA's matrix multiply-accumulate (MMA) instructions and asynchronous copies, in inline PTX,
   for fp16 and fp64. Addresses in local memory are 32-bit numbers.

   A *chunk* is 16 bytes. A *fragment* is 16 lines by MMA_DEPTH terms of an operand, spread over a
   warp's registers. A lane holds one vector component from each quarter of it:

                    a: depth ->         b: depth ->
     lines 0 to 7    | x | z |           | x | y |      One MMA multiplies a whole fragment of a by
     lines 8 to 15   | y | w |           | z | w |      half a fragment of b: its .lo or its .hi.

   -D SMALL_MMA is 1 where the GPU has only the m8n8k4 shape for fp64, and else 0.
   src/benchmarks/algebra/gemm_tensor.c finds out by building gemm_mma_trial.cl. */
#ifndef GEMM_MMA_CL
#define GEMM_MMA_CL

#include "common/types.cl"

#ifdef PRECISION_FP16
#define CHUNK 8 /* in elements */
#define MMA_DEPTH 16
typedef uint4 fragment;
typedef uint2 half_fragment;
#else
#define CHUNK 2
#define MMA_DEPTH 8
typedef double4 fragment;
typedef double2 half_fragment;
#endif

/* A place in a fragment or a slice. */
typedef struct {
  uint line, depth;
} position;

/* Where a quarter starts, as drawn above. */
static INLINED position quarter_corner(bool is_a, uint quarter) {
  const position first = {(is_a ? quarter % 2 : quarter / 2) * 8,
                          (is_a ? quarter / 2 : quarter % 2) * (MMA_DEPTH / 2)};
  return first;
}

/* Each precision has these:

   swizzle        What to XOR a chunk's index with, in a given row of local memory, so that the
   reads of a fragment hit every bank. lane_position  The place in a fragment whose address a lane
   supplies. mma            Adds a x b to a warp's 16 x 8 sums, of which each lane holds four. */
#ifdef PRECISION_FP16
static INLINED uint swizzle(uint row) {
  return row % 8;
}

/* Each lane names one stored row of one quarter, and ldmatrix distributes the elements. */
static INLINED position lane_position(bool is_a, bool along_k, uint lane) {
  const position quarter = quarter_corner(is_a, lane / 8);
  const position own = {quarter.line + (along_k ? lane % 8 : 0),
                        quarter.depth + (along_k ? 0 : lane % 8)};
  return own;
}

static INLINED fragment load_matrices(uint address, bool along_k) {
  uint x, y, z, w;
  if (along_k)
    __asm__ volatile("ldmatrix.sync.aligned.m8n8.x4.shared.b16 {%0, %1, %2, %3}, [%4];"
                     : "=r"(x), "=r"(y), "=r"(z), "=r"(w)
                     : "r"(address));
  else
    __asm__ volatile("ldmatrix.sync.aligned.m8n8.x4.trans.shared.b16 {%0, %1, %2, %3}, [%4];"
                     : "=r"(x), "=r"(y), "=r"(z), "=r"(w)
                     : "r"(address));
  return (fragment)(x, y, z, w);
}

static INLINED void mma(real sums[4], fragment a, half_fragment b) {
  __asm__ volatile("mma.sync.aligned.m16n8k16.row.col.f32.f16.f16.f32 {%0, %1, %2, %3}, "
                   "{%4, %5, %6, %7}, {%8, %9}, {%0, %1, %2, %3};"
                   : "+f"(sums[0]), "+f"(sums[1]), "+f"(sums[2]), "+f"(sums[3])
                   : "r"(a.x), "r"(a.y), "r"(a.z), "r"(a.w), "r"(b.x), "r"(b.y));
}
#else
static INLINED uint swizzle(uint row) {
  return row % 4 * 2;
}

/* Each lane loads its own element of every quarter. This is the one in the first. */
static INLINED position lane_position(bool is_a, bool along_k, uint lane) {
  const position own = {lane / 4, lane % 4};
  return own;
}

double load_double(uint address) {
  double value;
  __asm__ volatile("ld.shared.f64 %0, [%1];" : "=d"(value) : "r"(address));
  return value;
}

/* The first GPUs with matrix units for fp64 have only m8n8k4, which later ones run at
   half speed. */
#if SMALL_MMA
static INLINED void mma_8x8x4(real sums[2], double a, double b) {
  __asm__ volatile("mma.sync.aligned.m8n8k4.row.col.f64.f64.f64.f64 {%0, %1}, {%2}, {%3}, {%0, %1};"
                   : "+d"(sums[0]), "+d"(sums[1])
                   : "d"(a), "d"(b));
}

static INLINED void mma(real sums[4], fragment a, half_fragment b) {
  mma_8x8x4(sums, a.x, b.x);
  mma_8x8x4(sums + 2, a.y, b.x);
  mma_8x8x4(sums, a.z, b.y);
  mma_8x8x4(sums + 2, a.w, b.y);
}
#else
static INLINED void mma(real sums[4], fragment a, half_fragment b) {
  __asm__ volatile("mma.sync.aligned.m16n8k8.row.col.f64.f64.f64.f64 {%0, %1, %2, %3}, "
                   "{%4, %5, %6, %7}, {%8, %9}, {%0, %1, %2, %3};"
                   : "+d"(sums[0]), "+d"(sums[1]), "+d"(sums[2]), "+d"(sums[3])
                   : "d"(a.x), "d"(a.y), "d"(a.z), "d"(a.w), "d"(b.x), "d"(b.y));
}
#endif
#endif

/* A macro, because the cache policy and the size are part of the instruction's text. */
#define COPY_ASYNC(cache, bytes, to, from, is_inside)                                              \
  __asm__ volatile("{ .reg .pred outside; setp.eq.u32 outside, %2, 0;"                             \
                   "cp.async." cache ".shared.global [%0], [%1], " #bytes                          \
                   ", outside; }" ::"r"(to),                                                       \
                   "l"(from), "r"((uint)(is_inside)))

/* Starts a copy of 4, 8 or 16 bytes to local memory. Unless `is_inside`, it reads nothing and
   writes zeros. Only whole chunks may bypass L1. */
INLINED void start_copy(uint bytes, uint to, global const storage *from, bool is_inside) {
  if (bytes == 16)
    COPY_ASYNC("cg", 16, to, from, is_inside);
  else if (bytes == 8)
    COPY_ASYNC("ca", 8, to, from, is_inside);
  else
    COPY_ASYNC("ca", 4, to, from, is_inside);
}

/* There is no asynchronous copy of two bytes, so these two move them through a register. */
uint load_short(global const storage *from, bool is_inside) {
  uint bits = 0;
  __asm__ volatile(
      "{ .reg .pred inside; setp.ne.u32 inside, %2, 0; @inside ld.global.u16 %0, [%1]; }"
      : "+r"(bits)
      : "l"(from), "r"((uint)is_inside));
  return bits;
}

void store_short(uint to, uint bits) {
  __asm__ volatile("st.shared.u16 [%0], %1;" ::"r"(to), "r"(bits));
}

/* Goes between the load_short and the store_short calls. Without it the assembler pairs each load
   with its store, which leaves few loads in flight. */
void finish_loading(void) {
  __asm__ volatile("bar.warp.sync 0xffffffff;");
}

/* Ends a batch of asynchronous copies. */
void commit_copies(void) {
  __asm__ volatile("cp.async.commit_group;");
}

/* Waits until all but the last `pending` batches have arrived, for the whole group. A macro,
   because the instruction takes only a literal. */
#define AWAIT_COPIES(pending)                                                                      \
  do {                                                                                             \
    __asm__ volatile("cp.async.wait_group %0;" ::"n"(pending) : "memory");                         \
    barrier(CLK_LOCAL_MEM_FENCE);                                                                  \
  } while (0)

#endif
