/* Hopper's tensor copy engine (TMA), and the barriers that go with it, in inline PTX.
   Addresses in local memory are 32-bit numbers.

   The engine copies a *box* of a matrix of halves, 64 columns wide, to or from swizzled rows in
   local memory, as wgmma.cl reads them. What lies outside the matrix is read as zeros, and not
   written. A *tensor map* of 128 bytes in global memory describes the matrix and the box.

   An *mbarrier* is a word in local memory. Its phase ends once it has counted a set number of
   arrivals, and all the bytes that it was told to expect. Phases alternate in parity. */
#ifndef TENSOR_COPY_CL
#define TENSOR_COPY_CL

#include "common/wgmma.cl"

/* Warps */

static INLINED void warp_barrier(void) {
  __asm__ volatile("bar.warp.sync 0xffffffff;" ::: "memory");
}

/* The warp's index in its group. The shuffle tells the assembler that all lanes agree on it. */
static INLINED uint warp_index(void) {
  uint warp = (uint)get_local_id(0) / 32;
  __asm__ volatile("shfl.sync.idx.b32 %0, %0, 0, 31, 0xffffffff;" : "+r"(warp));
  return warp;
}

/* True in one lane of the warp, always the same. All lanes must call it. */
static INLINED bool is_elected(void) {
  uint answer;
  __asm__ volatile("{ .reg .pred p; elect.sync _|p, 0xffffffff; selp.u32 %0, 1, 0, p; }"
                   : "=r"(answer));
  return answer;
}

/* mbarriers */

/* publish_local_stores and a barrier must follow before its first use. */
static INLINED void set_up_mbarrier(uint mbarrier, uint arrivals) {
  __asm__ volatile("mbarrier.init.shared::cta.b64 [%0], %1;" ::"r"(mbarrier), "r"(arrivals)
                   : "memory");
}

static INLINED void arrive_and_expect(uint mbarrier, uint bytes) {
  __asm__ volatile("mbarrier.arrive.expect_tx.shared::cta.b64 _, [%0], %1;" ::"r"(mbarrier),
                   "r"(bytes)
                   : "memory");
}

static INLINED void arrive(uint mbarrier) {
  __asm__ volatile("mbarrier.arrive.shared::cta.b64 _, [%0];" ::"r"(mbarrier) : "memory");
}

/* Waits until the latest phase of this parity has ended. On a new mbarrier, parity 1 has. */
static INLINED void await_phase(uint mbarrier, uint parity) {
  uint has_ended;
  do {
    __asm__ volatile("{ .reg .pred p; mbarrier.try_wait.parity.shared::cta.b64 p, [%1], %2;"
                     " selp.u32 %0, 1, 0, p; }"
                     : "=r"(has_ended)
                     : "r"(mbarrier), "r"(parity)
                     : "memory");
  } while (!has_ended);
}

/* Tensor maps */

/* The map is the first half. With maps only 128 bytes apart, products took up to a third longer on
   an H200. */
typedef struct {
  uint words[64];
} tensor_map;

/* A macro, because the field's name is part of the instruction's text. */
#define SET_FIELD(map, field, type, value, ...)                                                    \
  __asm__ volatile(SM_90A "tensormap.replace.tile." field ".shared::cta.b1024." type               \
                          " [%0], " value ";" ::"r"(map),                                          \
                   __VA_ARGS__                                                                     \
                   : "memory")

/* Fields that stay zero mean: no interleaving, and zeros outside the matrix. */
static INLINED void set_fields(uint map, ulong address, uint rows, uint columns, ulong pitch,
                               uint box_rows) {
  enum { TWO_DIMENSIONS = 1, HALVES = 6, SWIZZLE_128_BYTES = 3 };
  SET_FIELD(map, "global_address", "b64", "%1", "l"(address));
  SET_FIELD(map, "rank", "b32", "%1", "n"(TWO_DIMENSIONS));
  SET_FIELD(map, "box_dim", "b32", "0, %1", "r"(SQUARE));
  SET_FIELD(map, "box_dim", "b32", "1, %1", "r"(box_rows));
  SET_FIELD(map, "global_dim", "b32", "0, %1", "r"(columns));
  SET_FIELD(map, "global_dim", "b32", "1, %1", "r"(rows));
  SET_FIELD(map, "global_stride", "b64", "0, %1", "l"(2 * pitch));
  SET_FIELD(map, "element_stride", "b32", "0, %1", "r"(1));
  SET_FIELD(map, "element_stride", "b32", "1, %1", "r"(1));
  SET_FIELD(map, "elemtype", "b32", "%1", "n"(HALVES));
  SET_FIELD(map, "swizzle_mode", "b32", "%1", "n"(SWIZZLE_128_BYTES));
}

/* A whole warp makes a map for its group, which may use it after a barrier. The matrix's rows must
   start at multiples of 16 bytes. The host cannot make the map, since OpenCL hides buffers'
   addresses. `draft` is 128 bytes of scratch. */
static INLINED void make_map(global tensor_map *map, local uint *draft, global const void *data,
                             uint rows, uint columns, ulong pitch, uint box_rows) {
  draft[get_local_id(0) % 32] = 0;
  warp_barrier();
  if (is_elected())
    set_fields((uint)(size_t)draft, (ulong)data, rows, columns, pitch, box_rows);
  warp_barrier();
  __asm__ volatile("tensormap.cp_fenceproxy.global.shared::cta.tensormap::generic.release.gpu"
                   ".sync.aligned [%0], [%1], 128;"
                   "fence.proxy.tensormap::generic.acquire.gpu [%0], 128;"
                   "prefetch.tensormap [%0];" ::"l"((ulong)map),
                   "r"((uint)(size_t)draft)
                   : "memory");
}

/* Copies */

/* Starts loading the box at this row and column. The mbarrier counts its bytes as they arrive. */
static INLINED void start_load(uint to, global const tensor_map *map, uint row, uint column,
                               uint mbarrier) {
  __asm__ volatile("cp.async.bulk.tensor.2d.shared::cluster.global.mbarrier::complete_tx::bytes"
                   " [%0], [%1, {%2, %3}], [%4];" ::"r"(to),
                   "l"((ulong)map), "r"(column), "r"(row), "r"(mbarrier)
                   : "memory");
}

static INLINED void start_store(global const tensor_map *map, uint row, uint column, uint from) {
  __asm__ volatile("cp.async.bulk.tensor.2d.global.shared::cta.bulk_group [%0, {%1, %2}], [%3];"
                   "cp.async.bulk.commit_group;" ::"l"((ulong)map),
                   "r"(column), "r"(row), "r"(from)
                   : "memory");
}

/* Waits until all but the work-item's last `pending` stores have read their boxes. A macro, because
   the instruction takes only a literal. */
#define AWAIT_STORES(pending)                                                                      \
  __asm__ volatile("cp.async.bulk.wait_group.read %0;" ::"n"(pending) : "memory")

#endif
