/* Attention with many rows, on a GPU: bound by arithmetic. attention_common.cl has the arguments,
   and defines row, tile, step and span.

   A step is two products of register blocks, each fed through local memory in *slices* of SLICE
   terms: the scores, and then the weighted sums. A work-item has the same LANES rows in both, and
   shares them with a *team*, whose members divide the step's positions, and then the columns.

                      STEP                            D
               +---+---+---+---+              +---+---+---+---+
        TILE_M | 0 | 1 | 2 | 3 |  team 0      | 0 | 1 | 2 | 3 |
               | 4 | 5 | 6 | 7 |  team 1      | 4 | 5 | 6 | 7 |
               +---+---+---+---+              +---+---+---+---+
               scores, then weights                  sums

   -D name    Knob   Meaning, and legal values
   LANES      rows   A work-item's rows: 1, 2, 4 or 8. TILE_M is that for each team
   TEAM       team   Work-items in a team: a power of two up to GROUP
   STEP       step   A multiple of 4 x TEAM, and of SLICE
   SLICE      slice  4, 8, 16 or 32
   WIDTH      width  Elements in a load, and so OUT_WIDTH: 1, 2 or 4, and divides D */
#include "language/attention_common.cl"

enum {
  TEAMS = GROUP / TEAM,
  QUAD = 4, /* neighbouring columns of a slice that a work-item reads at once */
  SCORES = STEP / TEAM,
  COLUMNS = (D + QUAD * TEAM - 1) / (QUAD * TEAM) * QUAD, /* a work-item's */
  LONGEST = SCORES > COLUMNS ? SCORES : COLUMNS,
  /* A slice has a line for each term: of the queries and then the keys, or of the values. The
     padding spreads transposing stores over the banks. */
  KEYS_START = (TILE_M + QUAD - 1) / QUAD * QUAD,
  PITCH = (KEYS_START + STEP > COLUMNS * TEAM ? KEYS_START + STEP : COLUMNS * TEAM) + QUAD,
  WEIGHTS_PITCH = STEP + 1,             /* the padding spreads the teams over the banks */
  QUERY_LOADS = TILE_M * SLICE / WIDTH, /* the group's, for each slice */
  KEY_LOADS = STEP * SLICE / WIDTH,
  VALUE_LOADS = SLICE * D / WIDTH
};

/* The arrays are wrapped in structs because Vivante's compiler refuses a private array as an
   argument. */
typedef struct {
  row_vector lines[LONGEST];
} register_block;

/* A work-item's share of a slice, on its way to local memory. */
typedef struct {
  PACKED(WIDTH) queries[(QUERY_LOADS + GROUP - 1) / GROUP], keys[(KEY_LOADS + GROUP - 1) / GROUP];
  PACKED(WIDTH) values[(VALUE_LOADS + GROUP - 1) / GROUP];
} fetched;

/* Which of a slice's columns is a work-item's nth. */
static INLINED uint column_of(uint member, uint nth) {
  return (nth / QUAD * TEAM + member) * QUAD + nth % QUAD;
}

/* Which of the step's positions a slice of keys has in a column. A work-item's nth score is then
   that of position nth x TEAM + member, so that a team stores its weights side by side. */
static INLINED uint position_in(uint column) {
  return (column / (QUAD * TEAM) * QUAD + column % QUAD) * TEAM + column / QUAD % TEAM;
}

/* Whether the work-item has an nth load, of the group's `loads`. */
static INLINED bool has_load(uint nth, uint loads) {
  return (nth + 1) * GROUP <= loads || nth * GROUP + get_local_id(0) < loads;
}

/* The line and first term of the work-item's nth load from lines of `length` terms. */
static INLINED uint2 load_place(uint nth, uint length) {
  const uint element = (nth * GROUP + (uint)get_local_id(0) % GROUP) * WIDTH;
  return (uint2)(element / length, element % length);
}

static INLINED PACKED(WIDTH) fetch(global const storage *line, uint column) {
  return D % SLICE == 0 || column < D ? *(global const PACKED(WIDTH) *)(line + column) : 0;
}

static INLINED void fetch_keys(fetched *next, global const storage *q, global const storage *k,
                               tile t, index_t first, uint depth) {
  UNROLLED for (uint nth = 0; nth * GROUP < QUERY_LOADS; nth++) {
    const uint2 at = load_place(nth, SLICE);
    next->queries[nth] = fetch(q + row_index(t, at.x) * D, depth + at.y);
  }
  UNROLLED for (uint nth = 0; nth * GROUP < KEY_LOADS; nth++) {
    const uint2 at = load_place(nth, SLICE);
    next->keys[nth] = fetch(k + cache_offset(t, first + position_in(at.x)), depth + at.y);
  }
}

static INLINED void store_transposed(local real *slice, PACKED(WIDTH) bits, uint2 at) {
  const REAL(WIDTH) vector = UNPACK(WIDTH, bits);
  real lanes[WIDTH];
  SPREAD(WIDTH, vector, lanes, 0);
  UNROLLED for (uint lane = 0; lane < WIDTH; lane++) {
    slice[(at.y + lane) * PITCH + at.x] = lanes[lane];
  }
}

static INLINED void stage_keys(local real *slice, const fetched *next) {
  UNROLLED for (uint nth = 0; nth * GROUP < QUERY_LOADS; nth++) {
    if (has_load(nth, QUERY_LOADS))
      store_transposed(slice, next->queries[nth], load_place(nth, SLICE));
  }
  UNROLLED for (uint nth = 0; nth * GROUP < KEY_LOADS; nth++) {
    if (has_load(nth, KEY_LOADS))
      store_transposed(slice + KEYS_START, next->keys[nth], load_place(nth, SLICE));
  }
}

static INLINED void fetch_values(fetched *next, global const storage *v, tile t, index_t first) {
  UNROLLED for (uint nth = 0; nth * GROUP < VALUE_LOADS; nth++) {
    const uint2 at = load_place(nth, D);
    next->values[nth] = fetch(v + cache_offset(t, first + at.x), at.y);
  }
}

static INLINED void stage_values(local real *slice, const fetched *next) {
  UNROLLED for (uint nth = 0; nth * GROUP < VALUE_LOADS; nth++) {
    const uint2 at = load_place(nth, D);
    if (has_load(nth, VALUE_LOADS))
      *(local REAL(WIDTH) *)(slice + at.x * PITCH + at.y) = UNPACK(WIDTH, next->values[nth]);
  }
}

/* Adds the outer product of `rows` and the work-item's `count` columns of a slice's line. */
static INLINED void multiply(register_block *block, row_vector rows, local const real *line,
                             uint member, uint count) {
  UNROLLED for (uint nth = 0; nth < count; nth += QUAD) {
    const float4 quad = *(local const float4 *)(line + column_of(member, nth));
    block->lines[nth] += rows * quad.x;
    block->lines[nth + 1] += rows * quad.y;
    block->lines[nth + 2] += rows * quad.z;
    block->lines[nth + 3] += rows * quad.w;
  }
}

/* A slice's lines are aligned only to a quad. */
static INLINED row_vector read_rows(local const real *rows) {
#if LANES == 8
  return (float8)(*(local const float4 *)rows, *(local const float4 *)(rows + QUAD));
#else
  return *(local const row_vector *)rows;
#endif
}

/* Gives the team's highest value, or its sum. Every work-item must call this, and a barrier must
   come before `shared` is written again. */
static INLINED row_vector across_team(row_vector own, bool is_sum, local row_vector *shared) {
  const uint item = get_local_id(0), first = item / TEAM * TEAM;
  shared[item] = own;
  barrier(CLK_LOCAL_MEM_FENCE);
  row_vector all = shared[first];
  UNROLLED for (uint member = 1; member < TEAM; member++) {
    all = is_sum ? all + shared[first + member] : max(all, shared[first + member]);
  }
  return all;
}

/* Puts the step's weights in local memory, by position and team, and rescales the sums. */
static INLINED void weigh_step(register_block *sums, softmax *state, register_block *scores,
                               local row_vector *weights, tile t, index_t first) {
  const uint team = get_local_id(0) / TEAM, member = get_local_id(0) % TEAM;
  UNROLLED for (uint nth = 0; nth < SCORES; nth++) {
    scores->lines[nth] *= SCORE_FACTOR;
  }
  if (first + STEP > seen_by(t, 0)) {
    UNROLLED for (uint nth = 0; nth < SCORES; nth++) {
      scores->lines[nth] =
          mask_unseen(scores->lines[nth], t, team * LANES, first + nth * TEAM + member);
    }
  }
  row_vector highest = UNSEEN;
  UNROLLED for (uint nth = 0; nth < SCORES; nth++) {
    highest = max(highest, scores->lines[nth]);
  }
  const row_vector factor = raise_peak(state, across_team(highest, false, weights));
  barrier(CLK_LOCAL_MEM_FENCE);
  UNROLLED for (uint nth = 0; nth < COLUMNS; nth++) {
    sums->lines[nth] *= factor;
  }
  UNROLLED for (uint nth = 0; nth < SCORES; nth++) {
    weights[team * WEIGHTS_PITCH + nth * TEAM + member] = weigh(state, scores->lines[nth], 1);
  }
}

static INLINED void store_block(global storage *y, global real *partials, tile t,
                                const register_block *sums, softmax state) {
  const uint team = get_local_id(0) / TEAM, member = get_local_id(0) % TEAM;
  UNROLLED for (uint row = 0; row < LANES; row++) {
    real own[COLUMNS];
    UNROLLED for (uint nth = 0; nth < COLUMNS; nth++) {
      own[nth] = lane_of(sums->lines[nth], row);
    }
    UNROLLED for (uint nth = 0; nth < COLUMNS; nth += WIDTH) {
      store_sums(y, partials, t, team * LANES + row, column_of(member, nth),
                 GATHER(WIDTH, own, nth, 1), lane_of(state.peak, row), lane_of(state.total, row));
    }
  }
}

kernel FIXED_GROUP(GROUP, 1) void attention_prompt_gpu(global const storage *restrict q,
                                                       global const storage *restrict k,
                                                       global const storage *restrict v,
                                                       global storage *y, global real *partials,
                                                       global uint *arrivals, index_t queries,
                                                       index_t positions, index_t kv_heads) {
  local real slices[2][SLICE * PITCH] __attribute__((aligned(16)));
  local row_vector weights[TEAMS * WEIGHTS_PITCH];
  const tile t = group_tile(queries, positions, kv_heads);
  const uint team = get_local_id(0) / TEAM, member = get_local_id(0) % TEAM;
  register_block sums = {{0}};
  softmax state = empty_softmax(); /* its total is that of the work-item's own positions */
  fetched next;
  uint turn = 0; /* the two slices take turns, so one barrier serves for each */

  for (index_t first = t.start; first < t.end; first += STEP) {
    register_block scores = {{0}};
    fetch_keys(&next, q, k, t, first, 0);
    ROLLED for (uint depth = 0; depth < D; depth += SLICE, turn ^= 1) {
      stage_keys(slices[turn], &next);
      barrier(CLK_LOCAL_MEM_FENCE);
      if (depth + SLICE < D)
        fetch_keys(&next, q, k, t, first, depth + SLICE);
      UNROLLED for (uint term = 0; term < SLICE; term++) {
        local const real *line = slices[turn] + term * PITCH;
        multiply(&scores, read_rows(line + team * LANES), line + KEYS_START, member, SCORES);
      }
    }

    fetch_values(&next, v, t, first);
    weigh_step(&sums, &state, &scores, weights, t, first);

    const uint count = min(t.end - first, (index_t)STEP);
    ROLLED for (uint done = 0; done < count; done += SLICE, turn ^= 1) {
      stage_values(slices[turn], &next);
      barrier(CLK_LOCAL_MEM_FENCE);
      fetch_values(&next, v, t, first + done + SLICE);
      UNROLLED for (uint term = 0; term < SLICE; term++) {
        multiply(&sums, weights[team * WEIGHTS_PITCH + done + term], slices[turn] + term * PITCH,
                 member, COLUMNS);
      }
    }
  }

  barrier(CLK_LOCAL_MEM_FENCE);
  state.total = across_team(state.total, true, weights);
  store_block(y, partials, t, &sums, state);
}
