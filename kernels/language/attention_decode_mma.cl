/* Attention with few rows, on NVIDIA's matrix units: bound by reading the cache.
   attention_common.cl has the arguments, and defines row, tile, step and span; attention_mma.cl
   draws the instruction's sums.

   Each warp takes 16 positions of a step, with a running softmax of its own, and the warps are
   joined at the end. A lane loads chunks of the cache straight into its registers. That permutes
   the terms of a score, which leaves it the same, and the columns of the sums:

               positions                     columns
     keys      lane / 4, and 8 more          8 from 8 x (lane % 4), of every 32
     values    2 from 2 x (lane % 4),        8 from 8 x (lane / 4), of every 64
               and those 8 further on
     sums      (row lane / 4)                16 from 16 x (lane % 4), of every 64

   The instruction's upper 8 rows are the tile's. The lower 8 take the weights' rests.

   -D name  Knob   Meaning, and legal values
   TILE_M          Rows of a tile: 1 to 8
   STEP     group  16 for each warp

   D is a multiple of 8. Past D, the last chunk repeats, with queries of zero. */
#include "language/attention_mma.cl"

enum {
  WARPS = GROUP / 32,
  KEY_PARTS = (D + 31) / 32,
  VALUE_PARTS = (D + 63) / 64,
  /* Of a row in local memory. The padding spreads the rows over the banks. */
  PITCH = 64 * VALUE_PARTS + 4
};

typedef packed8 key_chunks[2][KEY_PARTS];
typedef packed8 value_chunks[4][VALUE_PARTS];
typedef real lane_sums[VALUE_PARTS][16];

static INLINED packed8 load_chunk(global const storage *line, uint column) {
  return *(global const packed8 *)(line + min(column, (uint)(D - CHUNK)));
}

static INLINED void load_queries(packed8 row[KEY_PARTS], global const storage *q, tile t,
                                 uint lane) {
  UNROLLED for (uint part = 0; part < KEY_PARTS; part++) {
    const uint column = 32 * part + lane % 4 * CHUNK;
    row[part] = load_chunk(q + row_index(t, lane / 4) * D, column) & -(uint)(column < D);
  }
}

/* Here and below, `first` is the first of the warp's positions. */
static INLINED void load_keys(key_chunks keys, global const storage *k, tile t, index_t first,
                              uint lane) {
  UNROLLED for (uint each = 0; each < 2; each++) {
    global const storage *line = k + cache_offset(t, first + 8 * each + lane / 4);
    UNROLLED for (uint part = 0; part < KEY_PARTS; part++) {
      keys[each][part] = load_chunk(line, 32 * part + lane % 4 * CHUNK);
    }
  }
}

/* The nth of the four positions whose values, scores and weights a lane holds. */
static INLINED index_t own_position(index_t first, uint lane, uint nth) {
  return first + nth / 2 * 8 + lane % 4 * 2 + nth % 2;
}

static INLINED void load_values(value_chunks values, global const storage *v, tile t, index_t first,
                                uint lane) {
  UNROLLED for (uint nth = 0; nth < 4; nth++) {
    global const storage *line = v + cache_offset(t, own_position(first, lane, nth));
    UNROLLED for (uint part = 0; part < VALUE_PARTS; part++) {
      values[nth][part] = load_chunk(line, 64 * part + lane / 4 * CHUNK);
    }
  }
}

static INLINED float4 score(const packed8 row[KEY_PARTS], const key_chunks keys, tile t,
                            index_t first, uint lane) {
  real dots[2][4] = {{0}}, scores[4];
  UNROLLED for (uint part = 0; part < KEY_PARTS; part++) {
    UNROLLED for (uint each = 0; each < 2; each++) {
      mma(dots[each], row[part].xxyy, keys[each][part].lo);
      mma(dots[each], row[part].zzww, keys[each][part].hi);
    }
  }
  UNROLLED for (uint nth = 0; nth < 4; nth++) {
    const bool is_seen = own_position(first, lane, nth) < seen_by(t, lane / 4);
    scores[nth] = is_seen ? dots[nth / 2][nth % 2] * SCORE_FACTOR : UNSEEN;
  }
  return GATHER(4, scores, 0, 1);
}

/* The nth half of each of two chunks. */
static INLINED packed2 pair_up(packed8 first, packed8 second, uint nth) {
  uint words[2][4];
  SPREAD(4, first, words[0], 0);
  SPREAD(4, second, words[1], 0);
  packed2 pair;
  __asm__("prmt.b32 %0, %1, %2, %3;"
          : "=r"(pair)
          : "r"(words[0][nth / 2]), "r"(words[1][nth / 2]), "r"(nth % 2 ? 0x7632 : 0x5410));
  return pair;
}

/* Both lanes of the softmax belong to one row: they have the same peak, and part of the total. */
static INLINED void add_values(lane_sums sums, softmax *state, float4 scores,
                               const value_chunks values) {
  const real factor = raise_peak(state, highest_in_row(FOLD(4, max, scores))).x;
  const fragment weights =
      (fragment)(split_pair(weigh(state, scores.lo, 1)), split_pair(weigh(state, scores.hi, 1)));
  UNROLLED for (uint part = 0; part < VALUE_PARTS; part++) {
    UNROLLED for (uint nth = 0; nth < CHUNK; nth++) {
      real own[4] = {0};
      mma(own, weights,
          (half_fragment)(pair_up(values[0][part], values[1][part], nth),
                          pair_up(values[2][part], values[3][part], nth)));
      sums[part][nth] = sums[part][nth] * factor + (own[0] + own[2]);
      sums[part][CHUNK + nth] = sums[part][CHUNK + nth] * factor + (own[1] + own[3]);
    }
  }
}

/* Leaves a warp's sums of one row in `line`, followed by its peak and total. */
static INLINED void share_row(local real *line, const lane_sums sums, real peak, real total,
                              uint lane) {
  UNROLLED for (uint part = 0; part < VALUE_PARTS; part++) {
    UNROLLED for (uint nth = 0; nth < 16; nth += 4) {
      *(local float4 *)(line + 64 * part + lane % 4 * 16 + nth) = GATHER(4, sums[part], nth, 1);
    }
  }
  if (lane % 4 == 0)
    *(local float2 *)(line + 64 * VALUE_PARTS) = (float2)(peak, total);
}

/* Joins the warps as merge_spans joins spans, and stores the tile. */
static INLINED void join_warps(global storage *y, global real *partials, tile t,
                               local const real (*lines)[WARPS][PITCH]) {
  for (uint at = 2 * get_local_id(0); at < TILE_M * D; at += 2 * GROUP) {
    const uint row = at / D, column = at % D;
    softmax state = empty_softmax();
    UNROLLED for (uint warp = 0; warp < WARPS; warp++) {
      state.peak = max(state.peak, lines[row][warp][64 * VALUE_PARTS]);
    }
    float2 sums = 0;
    UNROLLED for (uint warp = 0; warp < WARPS; warp++) {
      const float2 own = *(local const float2 *)&lines[row][warp][64 * VALUE_PARTS];
      sums += weigh(&state, own.x, own.y) * *(local const float2 *)&lines[row][warp][column];
    }
    store_sums(y, partials, t, row, column, sums, state.peak.x, state.total.x);
  }
}

kernel FIXED_GROUP(GROUP, 1) void attention_decode_mma(global const storage *q,
                                                       global const storage *k,
                                                       global const storage *v, global storage *y,
                                                       global real *partials, global uint *arrivals,
                                                       index_t queries, index_t positions,
                                                       index_t kv_heads) {
  local real lines[TILE_M][WARPS][PITCH] __attribute__((aligned(16)));
  local uint before;
  const tile t = group_tile(queries, positions, kv_heads);
  const uint lane = get_local_id(0) % 32, warp = get_local_id(0) / 32;
  packed8 row[KEY_PARTS];
  key_chunks keys;
  value_chunks values;
  lane_sums sums = {{0}};
  softmax state = empty_softmax(); /* its total is that of the lane's own positions */
  load_keys(keys, k, t, t.start + 16 * warp, lane);
  load_values(values, v, t, t.start + 16 * warp, lane);
  load_queries(row, q, t, lane);
  finish_loading();

  /* Registers are loaded for the next step as soon as they are free. */
  for (index_t first = t.start + 16 * warp; first < t.end; first += STEP) {
    const float4 scores = score(row, keys, t, first, lane);
    if (first + STEP < t.end)
      load_keys(keys, k, t, first + STEP, lane);
    add_values(sums, &state, scores, values);
    if (first + STEP < t.end)
      load_values(values, v, t, first + STEP, lane);
  }

  const float2 totals = sum_in_row(state.total);
  if (lane / 4 < TILE_M)
    share_row(lines[lane / 4][warp], sums, state.peak.x, totals.x + totals.y, lane);
  barrier(CLK_LOCAL_MEM_FENCE);
  join_warps(y, partials, t, lines);
  merge_if_last(y, partials, t, arrivals, &before);
}
