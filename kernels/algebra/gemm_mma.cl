/* NVIDIA's matrix instructions and asynchronous copies, in inline PTX.

   A chunk is 16 bytes. A fragment is a warp's 16 lines by MMA_DEPTH of an operand, as four
   quarters. a's quarters go down first, and b's go along K first, so that each half of b serves one
   MMA. Addresses in local memory are 32-bit numbers. */
#ifndef GEMM_MMA_CL
#define GEMM_MMA_CL

#include "common/types.cl"

#define QUARTER_LINE_a(quarter) ((quarter) % 2 * 8)
#define QUARTER_LINE_b(quarter) ((quarter) / 2 * 8)
#define QUARTER_DEPTH_a(quarter) ((quarter) / 2 * (MMA_DEPTH / 2))
#define QUARTER_DEPTH_b(quarter) ((quarter) % 2 * (MMA_DEPTH / 2))

#ifdef PRECISION_FP16
#define CHUNK 8
#define MMA_DEPTH 16
#define SWIZZLE(row) ((row) % 8)
typedef ushort element_bits;
typedef uint4 fragment;

/* Each lane names one row of one quarter, and ldmatrix deals the elements out. */
#define LANE_LINE(x) (QUARTER_LINE_##x(lane / 8) + (ALONG_K_##x ? lane % 8 : 0))
#define LANE_DEPTH(x) (QUARTER_DEPTH_##x(lane / 8) + (ALONG_K_##x ? 0 : lane % 8))
#define LOAD_MATRICES(form, address)                                                               \
  __asm__ volatile("ldmatrix.sync.aligned.m8n8.x4" form ".shared.b16 {%0, %1, %2, %3}, [%4];"      \
                   : "=r"(q0), "=r"(q1), "=r"(q2), "=r"(q3)                                        \
                   : "r"(address))
#define READ_FRAGMENT(to, x, line, depth)                                                          \
  uint q0, q1, q2, q3;                                                                             \
  if (ALONG_K_##x)                                                                                 \
    LOAD_MATRICES("", ADDRESS(x, line, depth));                                                    \
  else                                                                                             \
    LOAD_MATRICES(".trans", ADDRESS(x, line, depth));                                              \
  to = (fragment)(q0, q1, q2, q3)

#define MMA(sums, a, b)                                                                            \
  __asm__ volatile("mma.sync.aligned.m16n8k16.row.col.f32.f16.f16.f32 {%0, %1, %2, %3}, "          \
                   "{%4, %5, %6, %7}, {%8, %9}, {%0, %1, %2, %3};"                                 \
                   : "+f"(sums[0]), "+f"(sums[1]), "+f"(sums[2]), "+f"(sums[3])                    \
                   : "r"((a).x), "r"((a).y), "r"((a).z), "r"((a).w), "r"((b).x), "r"((b).y))

#else
#define CHUNK 2
#define MMA_DEPTH 8
#define SWIZZLE(row) ((row) % 4 * 2)
typedef ulong element_bits;
typedef double4 fragment;

#define LANE_LINE(x) (lane / 4)
#define LANE_DEPTH(x) (lane % 4)
double read_double(uint address) {
  double value;
  __asm__ volatile("ld.shared.f64 %0, [%1];" : "=d"(value) : "r"(address));
  return value;
}
#define READ_QUARTER(x, line, depth, quarter)                                                      \
  read_double(ADDRESS(x, line + QUARTER_LINE_##x(quarter), depth + QUARTER_DEPTH_##x(quarter)))
#define READ_FRAGMENT(to, x, line, depth)                                                          \
  to = (fragment)(READ_QUARTER(x, line, depth, 0), READ_QUARTER(x, line, depth, 1),                \
                  READ_QUARTER(x, line, depth, 2), READ_QUARTER(x, line, depth, 3))

/* The first units for fp64 take only the small shape, which later ones run at half speed. */
#if SMALL_MMA
#define MMA_8(low, high, a, b)                                                                     \
  __asm__ volatile(                                                                                \
      "mma.sync.aligned.m8n8k4.row.col.f64.f64.f64.f64 {%0, %1}, {%2}, {%3}, {%0, %1};"            \
      : "+d"(low), "+d"(high)                                                                      \
      : "d"(a), "d"(b))
#define MMA(sums, a, b)                                                                            \
  MMA_8(sums[0], sums[1], (a).x, (b).x);                                                           \
  MMA_8(sums[2], sums[3], (a).y, (b).x);                                                           \
  MMA_8(sums[0], sums[1], (a).z, (b).y);                                                           \
  MMA_8(sums[2], sums[3], (a).w, (b).y)
#else
#define MMA(sums, a, b)                                                                            \
  __asm__ volatile("mma.sync.aligned.m16n8k8.row.col.f64.f64.f64.f64 {%0, %1, %2, %3}, "           \
                   "{%4, %5, %6, %7}, {%8, %9}, {%0, %1, %2, %3};"                                 \
                   : "+d"(sums[0]), "+d"(sums[1]), "+d"(sums[2]), "+d"(sums[3])                    \
                   : "d"((a).x), "d"((a).y), "d"((a).z), "d"((a).w), "d"((b).x), "d"((b).y))
#endif
#endif

/* Outside the matrix these read nothing, and give zeros. Only whole chunks may bypass the first
   cache. */
#define COPY_BYTES(cache, bytes, to, from, is_inside)                                              \
  __asm__ volatile("{ .reg .pred outside; setp.eq.u32 outside, %2, 0;"                             \
                   "cp.async." cache ".shared.global [%0], [%1], " #bytes                          \
                   ", outside; }" ::"r"(to),                                                       \
                   "l"(from), "r"((uint)(is_inside)))

INLINED void start_copy(uint bytes, uint to, global const storage *from, bool is_inside) {
  if (bytes == 16)
    COPY_BYTES("cg", 16, to, from, is_inside);
  else if (bytes == 8)
    COPY_BYTES("ca", 8, to, from, is_inside);
  else
    COPY_BYTES("ca", 4, to, from, is_inside);
}

/* Two bytes have no asynchronous copy, and travel through a register. */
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

/* Keeps the assembler from pairing each load with its store, which leaves few loads in flight. */
void finish_loading(void) {
  __asm__ volatile("bar.warp.sync 0xffffffff;");
}

void commit_copies(void) {
  __asm__ volatile("cp.async.commit_group;");
}

/* Until the whole group has all but its last `pending` batches of copies. */
#define AWAIT_COPIES(pending)                                                                      \
  __asm__ volatile("cp.async.wait_group %0;" ::"n"(pending) : "memory");                           \
  barrier(CLK_LOCAL_MEM_FENCE)

#endif
