/* Attention with few rows, on a GPU: bound by reading the cache. attention_common.cl has the
   arguments, and defines row, tile, step and span.

   A *team* of work-items reads one position together. Each keeps its own columns of all rows'
   queries and sums in registers. The teams take a step's positions by turns, each with a running
   softmax of its own, and are joined at the end.

                       D
           +------+------+------+------+
           |item 0|item 1|item 2|item 3|   position 0: team 0       A score is the sum of a team's
           |item 4|item 5|item 6|item 7|   position 1: team 1       shares, which pass through
           |item 0|item 1|item 2|item 3|   position 2: team 0       local memory.
           +------+------+------+------+

   -D name  Knob   Meaning, and legal values
   TILE_M   rows   Rows of a tile, and so LANES: 1, 2, 4 or 8
   WIDTH    width  Elements in a load: a power of two that divides D
   TEAM     team   Work-items in a team: a power of two up to GROUP
   STEP     step   A multiple of the number of teams */
#include "language/attention_common.cl"

enum {
  TEAMS = GROUP / TEAM,
  TURNS = STEP / TEAMS,                            /* a team's positions in a step */
  PARTS = (D + TEAM * WIDTH - 1) / (TEAM * WIDTH), /* a work-item's loads for each position */
  COLUMNS = PARTS * WIDTH,
  SHARES_PITCH = TEAM + 1, /* the padding spreads the positions over the banks */
  SCRATCH = STEP * SHARES_PITCH > GROUP *COLUMNS ? STEP *SHARES_PITCH : GROUP *COLUMNS
};

/* The arrays are wrapped in structs because Vivante's compiler refuses a private array as an
   argument. */
typedef struct {
  row_vector columns[COLUMNS];
} register_block;

typedef struct {
  PACKED(WIDTH) bits[TURNS][PARTS];
} step_lines;

/* Where a work-item's nth column lies in a head. It may be past D. */
static INLINED uint column_of(uint member, uint nth) {
  return (nth / WIDTH * TEAM + member) * WIDTH + nth % WIDTH;
}

/* Past D, the last columns repeat. Their queries are zeros, and their sums are not stored. */
static INLINED uint load_column(uint member, uint part) {
  return min(column_of(member, part * WIDTH), (uint)(D - WIDTH));
}

static INLINED void load_queries(register_block *block, global const storage *q, tile t,
                                 uint member) {
  UNROLLED for (uint part = 0; part < PARTS; part++) {
    real square[TILE_M * WIDTH];
    UNROLLED for (uint row = 0; row < TILE_M; row++) {
      const REAL(WIDTH) loaded =
          LOAD_ALIGNED(WIDTH, q, row_index(t, row) * D + load_column(member, part));
      SPREAD(WIDTH, loaded, square, row * WIDTH);
    }
    const real factor = column_of(member, part * WIDTH) < D ? SCORE_FACTOR : 0;
    UNROLLED for (uint lane = 0; lane < WIDTH; lane++) {
      block->columns[part * WIDTH + lane] = factor * GATHER(LANES, square, lane, WIDTH);
    }
  }
}

/* Loads the team's keys or values of one step. `first` is its first position. */
static INLINED void load_lines(step_lines *lines, global const storage *cache, tile t,
                               index_t first, uint member) {
  UNROLLED for (uint turn = 0; turn < TURNS; turn++) {
    UNROLLED for (uint part = 0; part < PARTS; part++) {
      const index_t at = cache_offset(t, first + turn * TEAMS) + load_column(member, part);
      lines->bits[turn][part] = *(global const PACKED(WIDTH) *)(cache + at);
    }
  }
}

static INLINED real element(const step_lines *lines, uint turn, uint nth) {
  const REAL(WIDTH) vector = UNPACK(WIDTH, lines->bits[turn][nth / WIDTH]);
  real lanes[WIDTH];
  SPREAD(WIDTH, vector, lanes, 0);
  return lanes[nth % WIDTH];
}

/* Adds up the shares of each position of the step at `first`. Every work-item must call this. */
static INLINED void sum_shares(local row_vector *scores, local const row_vector *shares, tile t,
                               index_t first) {
  barrier(CLK_LOCAL_MEM_FENCE);
  for (uint at = get_local_id(0); at < STEP; at += GROUP) {
    row_vector sum = 0;
    UNROLLED for (uint member = 0; member < TEAM; member++) {
      sum += shares[at * SHARES_PITCH + member];
    }
    scores[at] = mask_unseen(sum, t, 0, first + at);
  }
  barrier(CLK_LOCAL_MEM_FENCE);
}

/* `scores` points at the team's first. */
static INLINED void add_values(register_block *sums, softmax *state, local const row_vector *scores,
                               const step_lines *values) {
  row_vector highest = UNSEEN;
  UNROLLED for (uint turn = 0; turn < TURNS; turn++) {
    highest = max(highest, scores[turn * TEAMS]);
  }
  const row_vector factor = raise_peak(state, highest);
  UNROLLED for (uint nth = 0; nth < COLUMNS; nth++) {
    sums->columns[nth] *= factor;
  }
  UNROLLED for (uint turn = 0; turn < TURNS; turn++) {
    const row_vector weight = weigh(state, scores[turn * TEAMS], 1);
    UNROLLED for (uint nth = 0; nth < COLUMNS; nth++) {
      sums->columns[nth] += weight * element(values, turn, nth);
    }
  }
}

/* Brings all teams to one peak, adds up their sums, and stores those. */
static INLINED void join_teams(global storage *y, global real *partials, tile t,
                               const register_block *sums, softmax state, local row_vector *scratch,
                               local softmax *states) {
  const uint item = get_local_id(0), team = item / TEAM, member = item % TEAM;
  if (member == 0)
    states[team].peak = state.peak;
  barrier(CLK_LOCAL_MEM_FENCE);
  row_vector highest = UNSEEN;
  UNROLLED for (uint each = 0; each < TEAMS; each++) {
    highest = max(highest, states[each].peak);
  }
  const row_vector factor = raise_peak(&state, highest);
  if (member == 0)
    states[team].total = state.total;
  UNROLLED for (uint nth = 0; nth < COLUMNS; nth++) {
    scratch[(team * COLUMNS + nth) * TEAM + member] = factor * sums->columns[nth];
  }
  barrier(CLK_LOCAL_MEM_FENCE);
  for (uint at = item; at < COLUMNS * TEAM; at += GROUP) {
    row_vector sum = 0, total = 0;
    UNROLLED for (uint each = 0; each < TEAMS; each++) {
      sum += scratch[each * COLUMNS * TEAM + at];
      total += states[each].total;
    }
    UNROLLED for (uint row = 0; row < TILE_M; row++) {
      store_sums(y, partials, t, row, column_of(at % TEAM, at / TEAM), lane_of(sum, row),
                 lane_of(state.peak, row), lane_of(total, row));
    }
  }
}

kernel FIXED_GROUP(GROUP, 1) void attention_decode_gpu(global const storage *restrict q,
                                                       global const storage *restrict k,
                                                       global const storage *restrict v,
                                                       global storage *y, global real *partials,
                                                       global uint *arrivals, index_t queries,
                                                       index_t positions, index_t kv_heads) {
  local row_vector scratch[SCRATCH], scores[STEP];
  local softmax states[TEAMS];
  local uint before;
  const tile t = group_tile(queries, positions, kv_heads);
  const uint team = get_local_id(0) / TEAM, member = get_local_id(0) % TEAM;
  register_block rows, sums = {{0}};
  step_lines keys, values;
  softmax state = empty_softmax();
  load_lines(&keys, k, t, t.start + team, member);
  load_queries(&rows, q, t, member);

  /* The values are on their way while the keys are used, and the next keys while the values are. */
  for (index_t first = t.start; first < t.end; first += STEP) {
    load_lines(&values, v, t, first + team, member);
    UNROLLED for (uint turn = 0; turn < TURNS; turn++) {
      row_vector share = 0;
      UNROLLED for (uint nth = 0; nth < COLUMNS; nth++) {
        share += rows.columns[nth] * element(&keys, turn, nth);
      }
      scratch[(turn * TEAMS + team) * SHARES_PITCH + member] = share;
    }
    if (first + STEP < t.end)
      load_lines(&keys, k, t, first + STEP + team, member);
    sum_shares(scores, scratch, t, first);
    add_values(&sums, &state, scores + team, &values);
  }
  join_teams(y, partials, t, &sums, state, scratch, states);
  merge_if_last(y, partials, t, arrivals, &before);
}
