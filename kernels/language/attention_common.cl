/* What attention's tuned kernels share. Each computes y = softmax(q k / sqrt(D)) v, and never
   stores more than a few scores.

   A *row* is one head of one query. A group takes a *tile* of rows that share a cache head, so that
   it reads each key and value once for all of them. It walks along the positions in *steps*, and
   keeps a running softmax: see raise_peak.

                          positions
                   +---------+---------+-------.
       query 0 {   |         |         |        \        The launch's second axis has the tiles.
       query 1 {   | span 0  | span 1  |         \       Where they are too few to fill the device,
                   +---------+---------+----------\      its first axis splits the positions into
        TILE_M     |  tile   |         |           \     *spans*, and merge_spans joins their sums.
                   +---------+---------+------------'

   src/benchmarks/language/attention_tuned.c gives all of them these arguments:

   q, k, v, y                    The problem's buffers
   partials, arrivals            The spans' results, and a counter for each tile: see last_group.cl
   queries, positions, kv_heads  The problem's size

   It also sets these, and those of attention_rows.cl:

   -D name     Knob    Meaning, and legal values
   TILE_M              Rows of a tile: see each kernel
   STEP                Positions in a step: likewise
   GROUP               Work-items in a group
   LANES               Rows whose softmaxes share a vector: 1, 2, 4, 8 or 16
   OUT_WIDTH           Elements in a store: a power of two up to 16 that divides D
   PARTIALS    splits  1 if there are several spans
   AT_ONCE     splits  Spans that merge_spans loads before it uses the first
   ONE_LAUNCH  splits  If defined, a tile's last group merges them, and not attention_merge
   CPU_PATH    path    Defined for a CPU */
#ifndef ATTENTION_COMMON_CL
#define ATTENTION_COMMON_CL

#include "common/lanes.cl"
#include "language/attention_rows.cl"
#include "network/exponential.cl"
#ifdef ONE_LAUNCH
#include "common/last_group.cl"
#endif

/* The running softmax */

typedef REAL(LANES) row_vector;

typedef struct {
  row_vector peak;  /* the highest score so far */
  row_vector total; /* the sum of the weights so far, each e^(score - peak) */
} softmax;

/* The score of a position that a row does not see. It lies so far below even the first peak that
   its weight is zero, and it is finite, so that no difference is a NaN. */
#define UNSEEN (-0x1p126f)

static INLINED softmax empty_softmax(void) {
  const softmax empty = {UNSEEN / 2, 0};
  return empty;
}

/* Prepares for scores up to `highest`. A higher peak shrinks all earlier weights by one factor,
   which the caller must apply to its own sums. That factor is exactly 1 where the peak stays, or
   the exponential's error would compound with every step. */
static INLINED row_vector raise_peak(softmax *state, row_vector highest) {
  const row_vector peak = max(state->peak, highest);
  const row_vector factor =
      peak > state->peak ? EXPONENTIAL(LANES, state->peak - peak) : (row_vector)1;
  state->peak = peak;
  state->total *= factor;
  return factor;
}

/* The weight of a score, which the total then includes `count` times. */
static INLINED row_vector weigh(softmax *state, row_vector score, row_vector count) {
  const row_vector weight = EXPONENTIAL(LANES, score - state->peak);
  state->total += weight * count;
  return weight;
}

/* Tiles */

typedef struct {
  index_t queries, positions, kv_heads;
  index_t kv_head, top; /* `top` is the first row, among those of the cache head */
  index_t start, end;   /* the positions of the group's span that some row sees */
} tile;

static INLINED bool has_row(tile t, uint row) {
  return t.top + row < t.queries * SHARE;
}

/* Past the last row, that one repeats. Its results are not stored again. */
static INLINED index_t query_of(tile t, uint row) {
  return min((t.top + row) / SHARE, t.queries - 1);
}

static INLINED index_t seen_by(tile t, uint row) {
  return positions_seen(query_of(t, row), t.queries, t.positions);
}

/* The row's number in q and y. */
static INLINED index_t row_index(tile t, uint row) {
  return (query_of(t, row) * t.kv_heads + t.kv_head) * SHARE + (t.top + row) % SHARE;
}

/* Where a position starts in k and v. Past the last, that one repeats, with a weight of zero. */
static INLINED index_t cache_offset(tile t, index_t position) {
  return (t.kv_head * t.positions + min(position, t.positions - 1)) * D;
}

/* Later rows see more positions, so they go first. A CPU finishes one cache head before the next,
   which then stays in its cache; a GPU takes all at once, so that only short tiles are left last.
   A tile's spans share the positions that it sees, in whole steps. */
static INLINED tile group_tile(index_t queries, index_t positions, index_t kv_heads) {
  const index_t number = get_group_id(1), down = (queries * SHARE + TILE_M - 1) / TILE_M;
#ifdef CPU_PATH
  tile t = {queries, positions, kv_heads, number / down, (down - 1 - number % down) * TILE_M};
#else
  tile t = {queries, positions, kv_heads, number % kv_heads,
            (down - 1 - number / kv_heads) * TILE_M};
#endif
  const index_t seen = seen_by(t, TILE_M - 1), spans = PARTIALS ? get_num_groups(0) : 1;
  const index_t span = ((seen - 1) / STEP / spans + 1) * STEP;
  t.start = (index_t)get_group_id(0) * span;
  t.end = min(t.start + span, seen);
  return t;
}

/* The scores of one position for LANES rows from `row`, with UNSEEN for those that do not see it.
 */
static INLINED row_vector mask_unseen(row_vector scores, tile t, uint row, index_t position) {
  real lanes[LANES];
  SPREAD(LANES, scores, lanes, 0);
  UNROLLED for (uint lane = 0; lane < LANES; lane++) {
    lanes[lane] = position < seen_by(t, row + lane) ? lanes[lane] : UNSEEN;
  }
  return GATHER(LANES, lanes, 0, 1);
}

/* Results */

/* A span's result for a row is its weighted sums, not yet divided, and then its peak and total. */
enum { STATE_START = (D + 15) / 16 * 16, PARTIAL_PITCH = STATE_START + 16 };

static INLINED global real *partial_of(global real *partials, tile t, index_t span, uint row) {
  return partials + (span * t.queries * t.kv_heads * SHARE + row_index(t, row)) * PARTIAL_PITCH;
}

/* Stores the weighted sums of a row from `column` on, given that row's peak and total. */
static INLINED void store_sums(global storage *y, global real *partials, tile t, uint row,
                               uint column, REAL(OUT_WIDTH) sums, real peak, real total) {
  if (!has_row(t, row) || column >= D)
    return;
#if PARTIALS
  global real *partial = partial_of(partials, t, get_group_id(0), row);
  *(global REAL(OUT_WIDTH) *)(partial + column) = sums;
  if (column == 0)
    *(global float2 *)(partial + STATE_START) = (float2)(peak, total);
#else
  STORE_ALIGNED(OUT_WIDTH, sums * (1 / total), y, row_index(t, row) * D + column);
#endif
}

/* One lane of a vector in private memory. With a constant `lane` it stays in a register. */
static INLINED real lane_of(row_vector vector, uint lane) {
  real lanes[LANES];
  SPREAD(LANES, vector, lanes, 0);
  return lanes[lane];
}

#if PARTIALS
/* Joins the spans by the same running softmax: a span counts as `total` positions that all have its
   peak as their score. Here a vector's lanes are neighbouring columns of one row. `workers`
   work-items share the tile. */
static INLINED void merge_spans(global storage *y, global real *partials, tile t, index_t spans,
                                uint worker, uint workers) {
  const uint vectors = (D + LANES - 1) / LANES;
  for (uint at = worker; at < TILE_M * vectors && has_row(t, at / vectors); at += workers) {
    const uint row = at / vectors, column = at % vectors * LANES;
    softmax state = empty_softmax();
    row_vector sums = 0;
    for (index_t first = 0; first < spans; first += AT_ONCE) {
      float2 states[AT_ONCE];
      row_vector own[AT_ONCE];
      real highest = UNSEEN;
      UNROLLED for (uint nth = 0; nth < AT_ONCE; nth++) {
        global const real *partial = partial_of(partials, t, min(first + nth, spans - 1), row);
        states[nth] = *(global const float2 *)(partial + STATE_START);
        own[nth] = *(global const row_vector *)(partial + column);
        highest = max(highest, states[nth].x);
      }
      sums *= raise_peak(&state, highest);
      UNROLLED for (uint nth = 0; nth < AT_ONCE; nth++) {
        sums +=
            weigh(&state, first + nth < spans ? states[nth].x : UNSEEN, states[nth].y) * own[nth];
      }
    }
    sums /= state.total;
#if D % LANES == 0
    STORE_ALIGNED(LANES, sums, y, row_index(t, row) * D + column);
#else
    UNROLLED for (uint lane = 0; lane < LANES; lane++) {
      if (column + lane < D)
        STORE(1, lane_of(sums, lane), y, row_index(t, row) * D + column + lane);
    }
#endif
  }
}

kernel void attention_merge(global storage *y, global real *partials, index_t queries,
                            index_t positions, index_t kv_heads, index_t spans) {
  merge_spans(y, partials, group_tile(queries, positions, kv_heads), spans, get_global_id(0),
              get_global_size(0));
}
#endif

/* Ends a kernel that supports ONE_LAUNCH. Every work-item must call this. `before` is scratch. */
static INLINED void merge_if_last(global storage *y, global real *partials, tile t,
                                  global uint *arrivals, local uint *before) {
#if PARTIALS && defined(ONE_LAUNCH)
  barrier(CLK_GLOBAL_MEM_FENCE); /* work-item 0 then publishes what all of them stored */
  if (is_last_group(arrivals + get_group_id(1), before))
    merge_spans(y, partials, t, get_num_groups(0), get_local_id(0), GROUP);
#endif
}

#endif
