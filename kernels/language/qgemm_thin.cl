/* qgemm with few rows, on any device. qgemm_team.cl has the arguments, the tiles and the teams.

   A work-item sums all rows of the tile, for VECTORS vectors of neighbouring columns. It multiplies
   x by a block's bare integers, and then that sum by the block's scale. In the variant `half`, only
   the first of these is in halves: see common/math_type.cl.

                    TILE_N
            +------+------+------+------+
     TILE_M |item 0|item 1|item 2|item 3|   member 0; member 1 is the next four work-items
            +------+------+------+------+
             VECTORS x WIDTH

   -D name   Knob     Meaning, and legal values
   TILE_M    rows     Rows of a tile: 1 to 16
   WIDTH     width    Columns in a vector: 1, 2, 4, 8 or 16
   VECTORS   columns  A work-item's vectors: a power of two. They span at most a strip
   CPU_PATH  path     Defined for a CPU */
#include "common/lanes.cl"
#include "language/qgemm_team.cl"

enum { COLUMNS = VECTORS * WIDTH, ITEMS_N = TILE_N / COLUMNS };

/* x is loaded for this many words at a time. A CPU converts a whole block's terms onto the stack,
   from where it broadcasts them at no cost; a GPU keeps one word's in registers. */
#ifdef CPU_PATH
enum { HELD_WORDS = WORDS };
#else
enum { HELD_WORDS = 1 };
#endif

typedef REAL(WIDTH) real_vector;
typedef WIDE(uint, WIDTH) word_vector;

/* The arrays are wrapped in structs because Vivante's compiler refuses a private array as an
   argument. */
typedef struct {
  real_vector sums[TILE_M][VECTORS];
} register_block;

/* The same for one block of bare integers. */
typedef struct {
  MATH(WIDTH) sums[TILE_M][VECTORS];
} unscaled_block;

typedef struct {
  MATH(PER_WORD) terms[HELD_WORDS][TILE_M];
} held_terms;

/* `x` points at a term of the tile's first row. Past `rows`, the last row repeats. */
static INLINED void load_terms(held_terms *held, global const storage *x, index_t k, uint rows) {
  UNROLLED for (uint row = 0; row < TILE_M; row++) {
    UNROLLED for (uint word = 0; word < HELD_WORDS; word++) {
      held->terms[word][row] = LOAD_MATH(PER_WORD, x + min(row, rows - 1) * k, word * PER_WORD);
    }
  }
}

/* Adds the products of one word from each column with the terms that are held for it. */
static INLINED void multiply_word(unscaled_block *block, global const uint *words,
                                  const held_terms *held, uint word) {
  UNROLLED for (uint field = 0; field < PER_WORD; field++) {
    const uint nth = 2 * field % PER_WORD + 2 * field / PER_WORD; /* in the order of their bits */
    UNROLLED for (uint part = 0; part < VECTORS; part++) {
      const MATH(WIDTH) integers =
          MATH_INTEGERS(WIDTH, ((global const word_vector *)words)[part], nth);
      UNROLLED for (uint row = 0; row < TILE_M; row++) {
        block->sums[row][part] += ((const math *)&held->terms[word][row])[nth] * integers;
      }
    }
  }
}

/* Adds one block of the columns from `lane` on, whose terms start at `x`. */
static INLINED void add_block(register_block *total, global const uint *record, uint lane,
                              global const storage *x, index_t k, uint rows) {
  unscaled_block block = {{{0}}};
  UNROLLED for (uint first = 0; first < WORDS; first += HELD_WORDS) {
    held_terms held;
    load_terms(&held, x + first * PER_WORD, k, rows);
    ROLLED for (uint word = 0; word < HELD_WORDS; word++) {
      global const uint *words = record + (first + word) * STRIP + lane;
      UNROLLED for (uint column = 0; column < COLUMNS; column += 16) {
        READ_AHEAD(words + column);
      }
      multiply_word(&block, words, &held, word);
    }
  }
  READ_AHEAD(scales_of(record));
  UNROLLED for (uint part = 0; part < VECTORS; part++) {
    const real_vector scales = LOAD_SCALES(WIDTH, record, lane + part * WIDTH);
    UNROLLED for (uint row = 0; row < TILE_M; row++) {
      total->sums[row][part] += scales * TO_REAL(WIDTH, block.sums[row][part]);
    }
  }
}

kernel FIXED_GROUP(GROUP, 1) void qgemm_thin(global const storage *restrict x,
                                             global const uint *restrict packed,
                                             global storage *restrict y, index_t m, index_t n,
                                             index_t k) {
  local real sums[TEAM_SUMS] __attribute__((aligned(64)));
  const corner tile = tile_corner(m);
  const uint member = get_local_id(0) / ITEMS_N, left = get_local_id(0) % ITEMS_N * COLUMNS;
  const uint rows = min(m - tile.row, (index_t)TILE_M);
  const index_t column = tile.column + left, blocks = k / BLOCK;

  register_block total = {{{0}}};
  for (index_t block = column < n ? member : blocks; block < blocks; block += TEAM)
    add_block(&total, packed + strip_start(column, blocks) + block * RECORD, column % STRIP,
              x + tile.row * k + block * BLOCK, k, rows);

  UNROLLED for (uint row = 0; row < TILE_M; row++) {
    UNROLLED for (uint part = 0; part < VECTORS; part++) {
      ((local real_vector *)(sums + sum_index(member, row, left)))[part] = total.sums[row][part];
    }
  }
  store_tile(sums, y, tile, m, n);
}
