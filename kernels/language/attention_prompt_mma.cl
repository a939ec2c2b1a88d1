/* Attention with many rows, on NVIDIA's matrix units. attention_common.cl has the arguments, and
   defines row, tile, step and span; attention_mma.cl draws the instruction's sums.

   Each warp takes 16 rows, and keeps their queries, scores and sums in registers. The group copies
   a step's values into local memory while it uses the keys, and the next keys while it uses the
   values.

   -D name  Knob    Meaning, and legal values
   TILE_M   tile_m  Rows of a tile: 16 for each warp
   STEP     step    A multiple of 16

   D is a multiple of 16. */
#include "language/attention_mma.cl"

enum {
  PITCH = D + CHUNK, /* of a position in local memory; the padding spreads them over the banks */
  CHUNKS = STEP * D / CHUNK
};

typedef real score_parts[STEP / 8][4];
typedef real sum_parts[D / 8][4];

/* Starts copying a step's keys or values to the local address `to`. */
static INLINED void copy_step(uint to, global const storage *cache, tile t, index_t first) {
  UNROLLED for (uint done = 0; done < CHUNKS; done += GROUP) {
    const uint element = (done + (uint)get_local_id(0) % GROUP) * CHUNK, at = element / D,
               column = element % D;
    if (at < STEP)
      start_copy(16, to + 2 * (at * PITCH + column), cache + (cache_offset(t, first + at) + column),
                 true);
  }
  commit_copies();
}

/* `row` is the first of the lane's two. */
static INLINED void load_queries(fragment rows[D / 16], global const storage *q, tile t, uint row,
                                 uint lane) {
  global const packed2 *upper = (global const packed2 *)(q + row_index(t, row) * D) + lane % 4;
  global const packed2 *lower = (global const packed2 *)(q + row_index(t, row + 8) * D) + lane % 4;
  UNROLLED for (uint each = 0; each < D / 16; each++) {
    rows[each] =
        (fragment)(upper[8 * each], lower[8 * each], upper[8 * each + 4], lower[8 * each + 4]);
  }
}

/* The fragment of keys or values at that position and column. */
static INLINED fragment read_fragment(uint step, bool is_keys, uint at, uint column, uint lane) {
  const position own = lane_position(false, is_keys, lane);
  const uint first = is_keys ? own.line * PITCH + own.depth : own.depth * PITCH + own.line;
  return load_matrices(step + 2 * first + 2 * (at * PITCH + column), is_keys);
}

static INLINED void score_step(score_parts scores, const fragment rows[D / 16], uint keys,
                               uint lane) {
  UNROLLED for (uint column = 0; column < D; column += 16) {
    UNROLLED for (uint at = 0; at < STEP; at += 16) {
      const fragment both = read_fragment(keys, true, at, column, lane);
      mma(scores[at / 8], rows[column / 16], both.lo);
      mma(scores[at / 8 + 1], rows[column / 16], both.hi);
    }
  }
}

/* The weights of 16 positions, each as the sum of two halves. */
typedef struct {
  uint nearest[4], rest[4];
} split_weights;

/* Turns the scores of the step at `first` into weights. Returns raise_peak's factor. */
static INLINED float2 weigh_step(split_weights weights[STEP / 16], softmax *state,
                                 score_parts scores, tile t, uint row, uint lane, index_t first) {
  UNROLLED for (uint at = 0; at < STEP / 2; at++) {
    scores[at / 4][at % 4] *= SCORE_FACTOR;
  }
  if (first + STEP > seen_by(t, 0)) {
    UNROLLED for (uint at = 0; at < STEP / 2; at++) {
      const index_t own = first + at / 4 * 8 + lane % 4 * 2 + at % 2;
      if (own >= seen_by(t, row + at % 4 / 2 * 8))
        scores[at / 4][at % 4] = UNSEEN;
    }
  }
  float2 highest = UNSEEN;
  UNROLLED for (uint at = 0; at < STEP / 4; at++) {
    highest = max(highest, GATHER(2, scores[at / 2], at % 2, 2));
  }
  const float2 factor = raise_peak(state, highest_in_row(highest));
  UNROLLED for (uint part = 0; part < STEP / 8; part++) {
    const float2 left = weigh(state, GATHER(2, scores[part], 0, 2), 1);
    const float2 right = weigh(state, GATHER(2, scores[part], 1, 2), 1);
    UNROLLED for (uint lower = 0; lower < 2; lower++) {
      const uint2 halves = split_pair((float2)(lane_of(left, lower), lane_of(right, lower)));
      weights[part / 2].nearest[part % 2 * 2 + lower] = halves.x;
      weights[part / 2].rest[part % 2 * 2 + lower] = halves.y;
    }
  }
  return factor;
}

static INLINED void add_values(sum_parts sums, float2 factor,
                               const split_weights weights[STEP / 16], uint values, uint lane) {
  UNROLLED for (uint column = 0; column < D; column += 16) {
    real own[2][4] = {{0}};
    UNROLLED for (uint at = 0; at < STEP; at += 16) {
      const fragment both = read_fragment(values, false, at, column, lane);
      UNROLLED for (uint each = 0; each < 4; each++) {
        const uint *halves = each < 2 ? weights[at / 16].rest : weights[at / 16].nearest;
        mma(own[each % 2], (fragment)(halves[0], halves[1], halves[2], halves[3]),
            each % 2 ? both.hi : both.lo);
      }
    }
    UNROLLED for (uint each = 0; each < 8; each++) {
      real *sum = &sums[column / 8 + each / 4][each % 4];
      *sum = *sum * lane_of(factor, each % 4 / 2) + own[each / 4][each % 4];
    }
  }
}

kernel FIXED_GROUP(GROUP, 1) void attention_prompt_mma(global const storage *restrict q,
                                                       global const storage *restrict k,
                                                       global const storage *restrict v,
                                                       global storage *y, global real *partials,
                                                       global uint *arrivals, index_t queries,
                                                       index_t positions, index_t kv_heads) {
  local uint4 steps[2][STEP * PITCH / CHUNK];
  const uint keys = (uint)(size_t)steps[0], values = (uint)(size_t)steps[1];
  const tile t = group_tile(queries, positions, kv_heads);
  const uint lane = get_local_id(0) % 32, row = get_local_id(0) / 32 * 16 + lane / 4;
  fragment rows[D / 16];
  sum_parts sums = {{0}};
  softmax state = empty_softmax(); /* its total is that of the lane's own positions */
  if (t.start < t.end)
    copy_step(keys, k, t, t.start);
  load_queries(rows, q, t, row, lane);

  for (index_t first = t.start; first < t.end; first += STEP) {
    score_parts scores = {{0}};
    split_weights weights[STEP / 16];
    AWAIT_COPIES(0);
    copy_step(values, v, t, first);
    score_step(scores, rows, keys, lane);
    AWAIT_COPIES(0);
    if (first + STEP < t.end)
      copy_step(keys, k, t, first + STEP);
    const float2 factor = weigh_step(weights, &state, scores, t, row, lane, first);
    add_values(sums, factor, weights, values, lane);
  }

  state.total = sum_in_row(state.total);
  UNROLLED for (uint lower = 0; lower < 2; lower++) {
    UNROLLED for (uint part = 0; part < D / 8; part++) {
      store_sums(y, partials, t, row + 8 * lower, 8 * part + lane % 4 * 2,
                 GATHER(2, sums[part], 2 * lower, 1), lane_of(state.peak, lower),
                 lane_of(state.total, lower));
    }
  }
}
