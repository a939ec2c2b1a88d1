/* The part of gemm_wgmma.cl that stores a warp's 16 rows of sums, which lie in its lanes as
   common/wgmma.cl shows. Partial sums go straight to global memory. Results are rounded to halves,
   and gathered in boxes of 64 columns in local memory, from which they leave in whole rows. */
enum { BOX_BYTES = 16 * ROW_BYTES };

/* Where the lane's nth pair of sums lies in c, if its warp's sums start at `first`. */
static INLINED corner pair_position(corner first, uint nth, uint lane) {
  const corner pair = {first.row + lane / 4 + nth % 2 * 8,
                       first.column + lane % 4 * 2 + nth / 2 * 8};
  return pair;
}

#if PARTIALS
static INLINED void store_partials(const warpgroup_sums sums, output out, corner first,
                                   uint nth_span, uint lane) {
  global real *own = out.c + (size_t)nth_span * out.m * out.n;
  UNROLLED for (uint each = 0; each < SUMS; each += WIDTH_C) {
    const corner pair = pair_position(first, each / 2, lane);
    if (pair.row < out.m && pair.column + each % 2 < out.n)
      *(global REAL(WIDTH_C) *)(own + pair.row * out.n + pair.column + each % 2) =
          GATHER(WIDTH_C, sums, each, 1);
  }
}
#else
/* A pair of c0. Past an edge it is any other, since that result is not stored. */
static INLINED float2 old_pair(output out, corner pair) {
  const index_t row = min(pair.row, out.m - 1) * out.n, last = out.n - WIDTH_C;
  if (WIDTH_C == 2)
    return LOAD_ALIGNED(2, out.c0, row + min(pair.column, last));
  return (float2)(LOAD(1, out.c0, row + min(pair.column, last)),
                  LOAD(1, out.c0, row + min(pair.column + 1, last)));
}

static INLINED uint round_to_halves(float2 pair) {
  uint halves;
  __asm__("cvt.rn.f16x2.f32 %0, %2, %1;" : "=r"(halves) : "f"(pair.x), "f"(pair.y));
  return halves;
}

/* Writes a box's results, from each lane's 16 pairs. Each stmatrix covers 16 columns: a lane names
   one row of 8, and the instruction gathers those from the lanes that hold them. */
static INLINED void fill_box(uint box, const uint pairs[16], uint lane) {
  UNROLLED for (uint part = 0; part < 4; part++) {
    __asm__ volatile("stmatrix.sync.aligned.m8n8.x4.shared.b16 [%0], {%1, %2, %3, %4};" ::"r"(
                         box + swizzled(lane % 16, part * 32 + lane / 16 * 16)),
                     "r"(pairs[4 * part]), "r"(pairs[4 * part + 1]), "r"(pairs[4 * part + 2]),
                     "r"(pairs[4 * part + 3])
                     : "memory");
  }
}

/* Stores a box row by row, where the copy engine cannot. */
static INLINED void store_box_by_lanes(local const uchar *box, output out, corner first,
                                       uint lane) {
  _Pragma("unroll 8") for (uint each = 0; each < 16 * SQUARE; each += 32 * WIDTH_C) {
    const uint y = each / SQUARE, x = each % SQUARE + lane * WIDTH_C;
    const PACKED(WIDTH_C) bits = *(local const PACKED(WIDTH_C) *)(box + swizzled(y, 2 * x));
    if (first.row + y < out.m && first.column + x < out.n)
      *(global PACKED(WIDTH_C) *)(out.c + (first.row + y) * out.n + first.column + x) = bits;
  }
}

/* Stores a warp's 16 rows, through its own boxes in turn. `filled` counts those so far. */
static INLINED void store_results(const warpgroup_sums sums, output out, corner first,
                                  global const tensor_map *map, local uchar *boxes, uint *filled,
                                  uint lane) {
  UNROLLED for (uint left = 0; left < TILE_N; left += SQUARE) {
    const corner part = {first.row, first.column + left};
    local uchar *box = boxes + (*filled)++ % BOXES * BOX_BYTES;
    uint pairs[16];
    UNROLLED for (uint nth = 0; nth < 16; nth++) {
      pairs[nth] = round_to_halves(SCALED(out.alpha, GATHER(2, sums, left / 2 + 2 * nth, 1),
                                          out.beta, old_pair(out, pair_position(part, nth, lane))));
    }
    if (BULK_STORE)
      AWAIT_STORES(BOXES - 1);
    warp_barrier();
    fill_box((uint)(size_t)box, pairs, lane);
    if (BULK_STORE)
      publish_local_stores();
    warp_barrier();
    if (!BULK_STORE)
      store_box_by_lanes(box, out, part, lane);
    else if (is_elected())
      start_store(map, part.row, part.column, (uint)(size_t)box);
  }
}
#endif
