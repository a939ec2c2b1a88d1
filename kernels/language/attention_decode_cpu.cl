/* Attention with few rows, on a CPU: bound by reading the cache. attention_common.cl has the
   arguments, and defines row, tile, step and span.

   A group is one work-item, and its vectors run along D. A step has three passes:

     1. scores[position][row] = q[row] . k[position]        while it prefetches the step's values
     2. the running softmax turns the scores into weights
     3. sums[row] += weights[position][row] v[position]     while it prefetches the next keys

   -D name  Knob   Meaning, and legal values
   WIDTH    width  Elements in a vector: a power of two that divides D
   TILE_M   rows   Rows of a tile, and so LANES: a power of two up to WIDTH
   VECTORS         Vectors of each row that pass 3 sums at a time. They divide D
   STEP     step   A power of two, at least WIDTH */
#include "language/attention_common.cl"

enum {
  PARTS = D / WIDTH,
  TOGETHER = WIDTH / TILE_M /* positions whose scores fill a vector */
};

typedef REAL(WIDTH) real_vector;

typedef union {
  real_vector together[STEP / TOGETHER];
  row_vector by_position[STEP];
  real all[STEP * TILE_M];
} step_scores;

/* Prefetches a vector, if it begins a cache line. A locality of 0 says that it is read only once.
 */
static INLINED void prefetch_part(global const storage *first, size_t part) {
  if (part * sizeof(PACKED(WIDTH)) % 64 == 0)
    ASK_FOR_LINE((size_t)(first + part * WIDTH), 0);
}

/* The vector whose nth lane is the sum of the nth vector's lanes. */
static INLINED real_vector sum_each(real_vector all[WIDTH]) {
#if WIDTH > 1
  UNROLLED for (uint count = WIDTH / 2; count > 0; count /= 2) {
    UNROLLED for (uint at = 0; at < count; at++) {
      const real_vector a = all[2 * at], b = all[2 * at + 1];
      all[at] = (real_vector)(a.even, b.even) + (real_vector)(a.odd, b.odd);
    }
  }
#endif
  return all[0];
}

/* The scores of TOGETHER positions, each for all rows. */
static INLINED real_vector score(const real_vector rows[PARTS][TILE_M], global const storage *k,
                                 global const storage *v, tile t, index_t first) {
  real_vector dots[WIDTH] = {0};
  _Pragma("unroll 16") for (size_t part = 0; part < PARTS; part++) {
    UNROLLED for (uint each = 0; each < TOGETHER; each++) {
      const size_t line = cache_offset(t, first + each);
      const real_vector key = LOAD_ALIGNED(WIDTH, k + line, part * WIDTH);
      prefetch_part(v + line, part);
      UNROLLED for (uint row = 0; row < TILE_M; row++) {
        dots[each * TILE_M + row] += rows[part][row] * key;
      }
    }
  }
  return sum_each(dots) * SCORE_FACTOR;
}

/* Turns the scores of the positions from `first` into weights, TOGETHER positions at a time.
   Returns raise_peak's factor. */
static INLINED row_vector weigh_step(softmax *state, step_scores *scores, uint count, tile t,
                                     index_t first) {
  const uint vectors = (count + TOGETHER - 1) / TOGETHER;
  for (index_t at = max(first, seen_by(t, 0)) - first; at < vectors * TOGETHER; at++)
    scores->by_position[at] = mask_unseen(scores->by_position[at], t, 0, first + at);
  union {
    real_vector together;
    row_vector by_position[TOGETHER];
  } highest, peaks, totals;
  highest.together = UNSEEN;
  totals.together = 0;
  for (uint at = 0; at < vectors; at++)
    highest.together = max(highest.together, scores->together[at]);
  UNROLLED for (uint each = 1; each < TOGETHER; each++) {
    highest.by_position[0] = max(highest.by_position[0], highest.by_position[each]);
  }
  const row_vector factor = raise_peak(state, highest.by_position[0]);
  UNROLLED for (uint each = 0; each < TOGETHER; each++) {
    peaks.by_position[each] = state->peak;
  }
  for (uint at = 0; at < vectors; at++) {
    scores->together[at] = EXPONENTIAL(WIDTH, scores->together[at] - peaks.together);
    totals.together += scores->together[at];
  }
  UNROLLED for (uint each = 0; each < TOGETHER; each++) {
    state->total += totals.by_position[each];
  }
  return factor;
}

/* `values` and `next_keys` point at a step's start. */
static INLINED void add_values(real_vector sums[PARTS][TILE_M], row_vector factor,
                               const real *weights, uint count, global const storage *values,
                               global const storage *next_keys) {
  ROLLED for (size_t first = 0; first < PARTS; first += VECTORS) {
    real_vector block[VECTORS][TILE_M] = {{0}};
    global const storage *line = values + first * WIDTH, *ahead = next_keys + first * WIDTH * STEP;
    _Pragma("unroll 4") for (size_t at = 0; at < count; at++, line += D, ahead += VECTORS * WIDTH) {
      UNROLLED for (uint part = 0; part < VECTORS; part++) {
        const real_vector value = LOAD_ALIGNED(WIDTH, line, part * WIDTH);
        prefetch_part(ahead, part);
        UNROLLED for (uint row = 0; row < TILE_M; row++) {
          block[part][row] += weights[at * TILE_M + row] * value;
        }
      }
    }
    UNROLLED for (uint part = 0; part < VECTORS; part++) {
      UNROLLED for (uint row = 0; row < TILE_M; row++) {
        sums[first + part][row] = sums[first + part][row] * lane_of(factor, row) + block[part][row];
      }
    }
  }
}

kernel FIXED_GROUP(1, 1) void attention_decode_cpu(global const storage *restrict q,
                                                   global const storage *restrict k,
                                                   global const storage *restrict v,
                                                   global storage *y, global real *partials,
                                                   global uint *arrivals, index_t queries,
                                                   index_t positions, index_t kv_heads) {
  const tile t = group_tile(queries, positions, kv_heads);
  real_vector rows[PARTS][TILE_M], sums[PARTS][TILE_M] = {{0}};
  ROLLED for (uint part = 0; part < PARTS; part++) {
    UNROLLED for (uint row = 0; row < TILE_M; row++) {
      rows[part][row] = LOAD_ALIGNED(WIDTH, q, row_index(t, row) * D + part * WIDTH);
    }
  }

  softmax state = empty_softmax();
  for (index_t first = t.start; first < t.end; first += STEP) {
    const uint count = min(t.end - first, (index_t)STEP);
    step_scores scores;
    ROLLED for (uint at = 0; at < count; at += TOGETHER) {
      scores.together[at / TOGETHER] = score(rows, k, v, t, first + at);
    }
    const row_vector factor = weigh_step(&state, &scores, count, t, first);
    add_values(sums, factor, scores.all, count, v + cache_offset(t, first),
               k + cache_offset(t, first + STEP));
  }

  UNROLLED for (uint row = 0; row < TILE_M; row++) {
    ROLLED for (uint part = 0; part < PARTS; part++) {
      store_sums(y, partials, t, row, part * WIDTH, sums[part][row], lane_of(state.peak, row),
                 lane_of(state.total, row));
    }
  }
}
