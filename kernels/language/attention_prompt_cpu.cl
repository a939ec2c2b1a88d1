/* Attention with many rows, on a CPU: bound by arithmetic. attention_common.cl has the arguments,
   and defines row, tile, step and span.

   A group is one work-item. A vector's lanes are rows, so the softmax never has to cross lanes, and
   both products are the same loop: single keys or values, broadcast, times a *panel* of rows.

                  panel                                panel
                 +-------+                            +-------+
               D |queries|                       STEP |weights|
          D      +-------+                    STEP    +-------+
       +------+  +-------+                 +--------+ +-------+
  STEP | keys |  |scores |               D | values | | sums  |
       +------+  +-------+                 +--------+ +-------+

   A step's keys and values are converted to floats once, and serve all of the tile's panels.

   -D name  Knob    Meaning, and legal values
   LANES    width   Rows in a vector
   VECTORS  rows    Vectors across a panel: 1 to 8
   TILE_M   tile_m  Rows of a tile: whole panels
   STEP     step    A power of two, at least LINES
   WIDTH            Elements in a load: a power of two that divides D */
#include "language/attention_common.cl"

enum {
  LINES = 4, /* of the register block: positions, or columns */
  PANEL = VECTORS * LANES,
  PANELS = TILE_M / PANEL,
  COLUMNS = (D + LINES - 1) / LINES * LINES,
  PITCH = (D + 15) / 16 * 16 + 16 /* the padding puts the positions in different cache sets */
};

typedef row_vector panel_line[VECTORS];

/* block[line] = the sum over the terms of scalars[line, term] x panel[term]. */
static INLINED void multiply(row_vector block[LINES][VECTORS], local const real *scalars,
                             size_t line_pitch, size_t term_pitch, local const panel_line *panel,
                             uint terms) {
  UNROLLED for (uint line = 0; line < LINES; line++) {
    UNROLLED for (uint part = 0; part < VECTORS; part++) {
      block[line][part] = 0;
    }
  }
  _Pragma("unroll 4") for (size_t term = 0; term < terms; term++) {
    UNROLLED for (uint line = 0; line < LINES; line++) {
      UNROLLED for (uint part = 0; part < VECTORS; part++) {
        block[line][part] += scalars[line * line_pitch + term * term_pitch] * panel[term][part];
      }
    }
  }
}

static INLINED void convert_step(local real *to, global const storage *cache, tile t,
                                 index_t first) {
  ROLLED for (uint at = 0; at < STEP; at++) {
    global const storage *line = cache + cache_offset(t, first + at);
    for (size_t column = 0; column < D; column += WIDTH)
      *(local REAL(WIDTH) *)(to + at * PITCH + column) = LOAD_INPUT(WIDTH, line, column);
  }
}

static INLINED void pack_queries(local real *panel, global const storage *q, tile t, uint top) {
  ROLLED for (uint row = 0; row < PANEL; row++) {
    global const storage *line = q + row_index(t, top + row) * D;
    ROLLED for (size_t column = 0; column < D; column += WIDTH) {
      const REAL(WIDTH) vector = LOAD_ALIGNED(WIDTH, line, column) * SCORE_FACTOR;
      real lanes[WIDTH];
      SPREAD(WIDTH, vector, lanes, 0);
      UNROLLED for (uint lane = 0; lane < WIDTH; lane++) {
        panel[(column + lane) * PANEL + row] = lanes[lane];
      }
    }
  }
}

static INLINED void score_panel(local panel_line *scores, local const real *keys,
                                local const panel_line *rows, uint count) {
  ROLLED for (uint first = 0; first < count; first += LINES) {
    row_vector block[LINES][VECTORS];
    multiply(block, keys + first * PITCH, PITCH, 1, rows, D);
    UNROLLED for (uint line = 0; line < LINES; line++) {
      UNROLLED for (uint part = 0; part < VECTORS; part++) {
        scores[first + line][part] = block[line][part];
      }
    }
  }
}

/* Turns one vector's scores of the positions from `first` into weights, for the rows from `top`.
   Returns raise_peak's factor. */
static INLINED row_vector weigh_step(softmax *state, local panel_line *scores, uint part,
                                     uint count, tile t, uint top, index_t first) {
  row_vector highest = UNSEEN;
  ROLLED for (index_t position = max(first, seen_by(t, top)); position < first + count;
              position++) {
    scores[position - first][part] = mask_unseen(scores[position - first][part], t, top, position);
  }
  for (uint at = 0; at < count; at++)
    highest = max(highest, scores[at][part]);
  const row_vector factor = raise_peak(state, highest);
  for (uint at = 0; at < count; at++)
    scores[at][part] = weigh(state, scores[at][part], 1);
  return factor;
}

static INLINED void add_values(local panel_line *sums, const panel_line factors,
                               local const real *values, local const panel_line *weights,
                               uint count) {
  ROLLED for (uint first = 0; first < D; first += LINES) {
    row_vector block[LINES][VECTORS];
    multiply(block, values + first, 1, PITCH, weights, count);
    UNROLLED for (uint line = 0; line < LINES; line++) {
      UNROLLED for (uint part = 0; part < VECTORS; part++) {
        sums[first + line][part] = sums[first + line][part] * factors[part] + block[line][part];
      }
    }
  }
}

static INLINED void store_panel(global storage *y, global real *partials, tile t, uint top,
                                local const real *sums, const softmax states[VECTORS]) {
  ROLLED for (uint row = 0; row < PANEL; row++) {
    const real peak = lane_of(states[row / LANES].peak, row % LANES);
    const real total = lane_of(states[row / LANES].total, row % LANES);
    ROLLED for (size_t column = 0; column < D; column += WIDTH) {
      store_sums(y, partials, t, top + row, column,
                 GATHER(WIDTH, sums, column * PANEL + row, PANEL), peak, total);
    }
  }
}

kernel FIXED_GROUP(1, 1) void attention_prompt_cpu(global const storage *restrict q,
                                                   global const storage *restrict k,
                                                   global const storage *restrict v,
                                                   global storage *y, global real *partials,
                                                   global uint *arrivals, index_t queries,
                                                   index_t positions, index_t kv_heads) {
  local panel_line rows[PANELS][D], sums[PANELS][COLUMNS], scores[STEP];
  local real keys[STEP * PITCH] __attribute__((aligned(64)));
  local real values[STEP * PITCH] __attribute__((aligned(64)));
  const tile t = group_tile(queries, positions, kv_heads);
  softmax states[PANELS][VECTORS];
  uint panels = 0;
  ROLLED for (; panels < PANELS && has_row(t, panels * PANEL); panels++) {
    pack_queries((local real *)rows[panels], q, t, panels * PANEL);
    UNROLLED for (uint part = 0; part < VECTORS; part++) {
      states[panels][part] = empty_softmax();
      for (uint column = 0; column < COLUMNS; column++)
        sums[panels][column][part] = 0;
    }
  }

  for (index_t first = t.start; first < t.end; first += STEP) {
    convert_step(keys, k, t, first);
    convert_step(values, v, t, first);
    ROLLED for (uint panel = 0; panel < panels; panel++) {
      const index_t seen = seen_by(t, panel * PANEL + PANEL - 1);
      if (seen <= first)
        continue;
      const uint count = min(seen - first, (index_t)STEP);
      panel_line factors;
      score_panel(scores, keys, rows[panel], count);
      ROLLED for (uint part = 0; part < VECTORS; part++) {
        factors[part] = weigh_step(&states[panel][part], scores, part, count, t,
                                   panel * PANEL + part * LANES, first);
      }
      add_values(sums[panel], factors, values, scores, count);
    }
  }

  ROLLED for (uint panel = 0; panel < panels; panel++) {
    store_panel(y, partials, t, panel * PANEL, (local const real *)sums[panel], states[panel]);
  }
}
