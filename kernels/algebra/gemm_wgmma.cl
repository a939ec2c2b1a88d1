/* gemm in fp16 on Hopper's warpgroup matrix instructions. gemm_common.cl has the arguments, and
   defines line, depth, slice and span; common/wgmma.cl defines warpgroup and square; and
   common/tensor_copy.cl defines box and mbarrier.

   There is one group for each compute unit, and it takes one *task* after another: a span of K, for
   one tile of c. Its last warp only loads, and runs ahead into the next task. Each warpgroup sums
   64 rows of the tile:

                     ring of STAGES slices                  TILE_N
                     +------+------+------+            +-------------+
     loading warp -> | a  b | a  b | a  b | -> TILE_M  | warpgroup 0 | -> boxes of 16 x 64 -> c
                     +------+------+------+            | warpgroup 1 |    in local memory
                                                       +-------------+

   Each stage has two mbarriers: `full` ends a phase when the slice has arrived, and `empty` when
   all warps have multiplied it. No loop checks an edge, since the copy engine does.

   src/benchmarks/algebra/gemm_wgmma.c sets these:

   -D name     Knob     Meaning, and legal values
   TILE_M      tile_m   A group's rows: 64, 128 or 192
   TILE_N      tile_n   Its columns: 64, 128, 192 or, with at most 128 rows, 256
   TILE_K               Terms in a slice: always 64
   STAGES      stages   Slices in the ring: 2 or more
   ROWS_A, ROWS_B       Stored rows in an operand's box. Along K: the tile's lines, or fewer if the
                        operand has fewer. Across K: 64
   BOXES                Boxes of results that each warp has room for: 1 or 2
   WIDTH_C              Elements in a store by a lane: 1 or 2, and divides n
   BULK_STORE           1 if the copy engine stores c, for which 8 must divide n */
#define WGMMA_N TILE_N
#include "common/tensor_copy.cl"

#define EXTRA_PARAMETERS global tensor_map *all_maps
#define EXTRA_VALUES all_maps
typedef struct {
  global tensor_map *all_maps; /* three for each group: of a, b and c */
} extras;

#include "algebra/gemm_align.cl"
#include "algebra/gemm_common.cl"
#include "algebra/gemm_wgmma_store.cl"

#define WARPS (TILE_M / 16) /* that multiply */
#define GROUP (32 * WARPS + 32)

enum {
  BAND_ROWS = 16, /* of tiles: see nth_tile */
  SLICE_A_BYTES = TILE_M * ROW_BYTES,
  STAGE_BYTES = (TILE_M + TILE_N) * ROW_BYTES,
  MBARRIERS_START = STAGES * STAGE_BYTES + WARPS * BOXES * BOX_BYTES, /* after the ring and boxes */
  LOADED_BYTES = ((ALONG_K_A ? ROWS_A : TILE_M) + (ALONG_K_B ? ROWS_B : TILE_N)) * ROW_BYTES
};

typedef struct {
  index_t row, column; /* the tile's corner */
  index_t start, end;  /* of the span */
  uint nth_span;
} task;

typedef struct {
  uint down, across; /* tiles */
  uint count;
  index_t k, span;
} task_list;

static INLINED task nth_task(task_list all, uint nth) {
  const uint nth_span = nth / (all.down * all.across);
  const corner tile = nth_tile(nth % (all.down * all.across), all.down, all.across, BAND_ROWS);
  const index_t start = nth_span * all.span;
  const task found = {tile.row * TILE_M, tile.column * TILE_N, start, min(start + all.span, all.k),
                      nth_span};
  return found;
}

/* A work-item's place in the ring. */
typedef struct {
  uint slices, mbarriers; /* addresses */
  uint stage, parity;     /* the parity changes with each lap */
} ring;

static INLINED uint full_mbarrier(ring at) {
  return at.mbarriers + 16 * at.stage;
}

static INLINED uint empty_mbarrier(ring at) {
  return full_mbarrier(at) + 8;
}

static INLINED ring next_stage(ring at) {
  at.parity ^= at.stage == STAGES - 1;
  at.stage = at.stage == STAGES - 1 ? 0 : at.stage + 1;
  return at;
}

static INLINED void load_slice(uint to, global const tensor_map *map, bool along_k, index_t first,
                               uint lines, index_t depth, uint mbarrier) {
  if (along_k) {
    start_load(to, map, first, depth, mbarrier);
    return;
  }
  UNROLLED for (uint line = 0; line < lines; line += SQUARE) {
    start_load(to + line * ROW_BYTES, map, depth, first + line, mbarrier);
  }
}

static INLINED void load_tasks(task_list all, ring at, global const tensor_map *maps) {
  for (uint nth = get_group_id(0); nth < all.count; nth += get_num_groups(0)) {
    const task now = nth_task(all, nth);
    ROLLED for (index_t depth = now.start; depth < now.end; depth += TILE_K, at = next_stage(at)) {
      const uint slice_a = at.slices + at.stage * STAGE_BYTES, full = full_mbarrier(at);
      await_phase(empty_mbarrier(at), at.parity ^ 1);
      arrive_and_expect(full, LOADED_BYTES);
      load_slice(slice_a, maps, ALONG_K_A, now.row, TILE_M, depth, full);
      load_slice(slice_a + SLICE_A_BYTES, maps + 1, ALONG_K_B, now.column, TILE_N, depth, full);
    }
  }
}

/* Tells the loading warp that this warp has finished with a stage. */
static INLINED void release_stage(ring at, uint lane) {
  if (lane == 0)
    arrive(empty_mbarrier(at));
}

/* A slice's batch stays in flight while the next starts. Returns the next place in the ring. */
static INLINED ring multiply_span(warpgroup_sums sums, task now, ring at, uint warp, uint lane) {
  ring before = at;
  index_t depth = now.start;
  /* If the loop could be skipped, the assembler would wait after every instruction. */
#pragma unroll 1
  do {
    const uint slice_a = at.slices + at.stage * STAGE_BYTES;
    await_phase(full_mbarrier(at), at.parity);
    START_PRODUCT(sums, slice_a + warp / 4 * SQUARE_BYTES, ALONG_K_A, slice_a + SLICE_A_BYTES,
                  ALONG_K_B);
    await_earlier_products();
    if (depth > now.start)
      release_stage(before, lane);
    before = at;
    at = next_stage(at);
    depth += TILE_K;
  } while (depth < now.end);
  await_products(sums);
  release_stage(before, lane);
  return at;
}

static INLINED void multiply_tasks(task_list all, ring at, output out,
                                   global const tensor_map *map_c, local uchar *boxes, uint warp) {
  const uint lane = (uint)get_local_id(0) % 32;
  uint filled = 0;
  for (uint nth = get_group_id(0); nth < all.count; nth += get_num_groups(0)) {
    const task now = nth_task(all, nth);
    const corner first = {now.row + 16 * warp, now.column};
    warpgroup_sums sums = {0};
    at = multiply_span(sums, now, at, warp, lane);
#if PARTIALS
    store_partials(sums, out, first, now.nth_span, lane);
#else
    store_results(sums, out, first, map_c, boxes, &filled, lane);
#endif
  }
  AWAIT_STORES(0);
}

kernel FIXED_GROUP(GROUP, 1) void gemm_wgmma(global const storage *restrict a,
                                             global const storage *restrict b,
                                             global const storage *restrict c0,
                                             global result *restrict c, index_t m, index_t n,
                                             index_t k, index_t pitch_a, index_t pitch_b,
                                             index_t height, index_t width, index_t span,
                                             real alpha, real beta, EXTRA_PARAMETERS) {
  local uchar held[MBARRIERS_START + STAGES * 16] __attribute__((aligned(1024)));
  const uint warp = warp_index();
  local uchar *boxes = held + STAGES * STAGE_BYTES + warp * BOXES * BOX_BYTES;
  global tensor_map *maps = all_maps + 3 * get_group_id(0);
  const uint slices = (uint)(size_t)held;
  ring at = {slices, slices + MBARRIERS_START, 0, 0};

  /* Four warps share the setting up. */
  if (warp == 0)
    make_map(maps, (local uint *)boxes, a, ALONG_K_A ? m : k, ALONG_K_A ? k : m, pitch_a, ROWS_A);
  if (warp == 1)
    make_map(maps + 1, (local uint *)boxes, b, ALONG_K_B ? n : k, ALONG_K_B ? k : n, pitch_b,
             ROWS_B);
  if (warp == 2 && BULK_STORE)
    make_map(maps + 2, (local uint *)boxes, c, m, n, n, 16);
  if (warp == 3 && is_elected()) {
    for (ring each = at; each.stage < STAGES; each.stage++) {
      set_up_mbarrier(full_mbarrier(each), 1);
      set_up_mbarrier(empty_mbarrier(each), WARPS);
    }
    publish_local_stores();
  }
  const uint down = (m + TILE_M - 1) / TILE_M, across = (n + TILE_N - 1) / TILE_N;
  const task_list all = {down, across, down * across * (PARTIALS ? (k + span - 1) / span : 1), k,
                         span};
  barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);

  if (warp < WARPS)
    multiply_tasks(all, at, (output){c0, c, m, n, alpha, beta}, maps + 2, boxes, warp);
  else if (is_elected())
    load_tasks(all, at, maps);
}
