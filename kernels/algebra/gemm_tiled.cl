/* gemm on a GPU, through local memory. gemm_common.cl has the arguments, and defines line, depth,
   slice and span.

   A group computes a tile of c, and each of its work-items a register block of that tile:

                             TILE_N
                       +-----------------+        The group has ITEMS_M x ITEMS_N work-items, where
                TILE_K |   slice of b    |        ITEMS_M = TILE_M / BLOCK_M, and likewise for N.
                       +-----------------+
            TILE_K                                A work-item's BLOCK_M x BLOCK_N sums (#) are not
           +-------+   +-----------------+        one rectangle. Work-items take turns at ADJACENT_M
           |       |   |##.......##......|        rows and WIDTH_C columns, so that neighbours store
           | slice |   |##.......##......|        to neighbouring addresses.
    TILE_M | of a  |   |.................|
           |       |   |##.......##......|        Drawn: a block of 4 x 4, with ADJACENT_M and
           |       |   |##.......##......|        WIDTH_C both 2.
           |       |   |.................|
           +-------+   +-----------------+

   Each slice takes this route, and every hop overlaps the arithmetic:

     global memory  -- fetch_slices -->  registers      a whole slice ahead
     registers      -- store_slices -->  local memory   double buffered: one barrier for each slice
     local memory   -- read_step ----->  registers      one step ahead; a step is one term of K
     registers      -- multiply_step ->  sums           BLOCK_M x BLOCK_N multiply-adds

   Where c has too few tiles to fill the device, a group has several *teams* of such work-items.
   Each sums the whole tile over its own part of every slice, and they add up their blocks at the
   end.

   The main loop checks no bounds. The tail of K is summed first, before the whole slices. A tile
   that would stick out of c is shifted back inside, and recomputes some of its neighbour's sums.

   src/benchmarks/algebra/gemm_tiled.c sets the options below, and gemm_cost_model.c beside it picks
   the default tile and applies the knobs to it. To change the tile, set the knobs: the host derives
   the rest, and skips a combination that does not fit the device.

   -D name      Knob     Meaning, and legal values
   TILE_M       tile_m   Rows and columns of c for a group: BLOCK_M or BLOCK_N times a power of two.
   TILE_N       tile_n   Larger tiles read global memory less often, but make fewer groups.
   TEAMS        teams    Teams in a group: a power of two.
   TILE_K       tile_k   Terms in a slice: TEAMS times the knob, a power of two from 4 to 64. Deeper
                         slices need fewer barriers, but more local memory, registers and unrolled
                         code. The knob x BLOCK_M x BLOCK_N is at most 2048.
   BLOCK_M      rows     Rows and columns of sums for a work-item: 1 to 16, and at most 144 sums.
   BLOCK_N      columns  Larger blocks read local memory less often, but take more registers.
   LOCAL_WIDTH  width    Elements in one read of local memory: 1, 2 or 4, and at most 16 bytes.
   ADJACENT_M   width    Adjacent rows that a work-item owns. Divides BLOCK_M and LOCAL_WIDTH.
   WIDTH_C      width    Adjacent columns that it owns, and stores as one vector. Divides BLOCK_N,
                         LOCAL_WIDTH and n.
   WIDTH_A      width    Elements in one load from global memory: 1, 2 or 4. Divides the operand's
   WIDTH_B      width    pitch, and also ADJACENT_M (a) or WIDTH_C (b) unless it is stored along K.
                         A hook's loads may be as wide as tile_k.
   SHORT_M               1 if m < TILE_M, or n < TILE_N. Such a tile cannot be shifted inside c, so
   SHORT_N               its loads are clamped and its stores are checked.
   PLAIN_HALVES          Always defined: see common/halves.cl.
   SHORT_K               1 if k < TILE_K: there is no whole slice to prefetch.
   FIXED_M, FIXED_N,     Optional, all or none: m, n and k as constants, which saves address
   FIXED_K               arithmetic. Set from 2^26 multiply-adds up. */
#include "algebra/gemm_common.cl"

#define ITEMS_M (TILE_M / BLOCK_M)
#define ITEMS_N (TILE_N / BLOCK_N)
#define TEAM (ITEMS_M * ITEMS_N) /* work-items */
#define STEPS (TILE_K / TEAMS)   /* a team's terms of each slice */

/* For array sizes, where functions are not allowed. */
#define LESSER(a, b) ((a) < (b) ? (a) : (b))
#define GREATER(a, b) ((a) > (b) ? (a) : (b))
#define DIVIDE_UP(a, b) (((a) + (b)-1) / (b))

/* A slice in local memory has a row for each depth, and in that row a *slot* for each line. The
   slots are ordered so that neighbouring work-items read neighbouring vectors:

     | item 0, vector 0 | item 1, vector 0 | ... | item 0, vector 1 | item 1, vector 1 | ... | pad |

   Where LOCAL_WIDTH does not divide the block, each work-item's last vector has unused slots. An
   operand stored along K is transposed on its way in, and the padding spreads those stores over the
   banks. */
enum {
  VECTORS_A = DIVIDE_UP(BLOCK_M, LOCAL_WIDTH), /* a work-item's reads for each step */
  VECTORS_B = DIVIDE_UP(BLOCK_N, LOCAL_WIDTH),
  SLOTS_A = VECTORS_A * LOCAL_WIDTH * ITEMS_M,
  SLOTS_B = VECTORS_B * LOCAL_WIDTH * ITEMS_N,
  LOCAL_PITCH_A = SLOTS_A + (ALONG_K_A ? LOCAL_WIDTH : 0),
  LOCAL_PITCH_B = SLOTS_B + (ALONG_K_B ? LOCAL_WIDTH : 0)
};

typedef REAL(LOCAL_WIDTH) local_vector;
typedef local_vector slice_of_a[TILE_K][LOCAL_PITCH_A / LOCAL_WIDTH];
typedef local_vector slice_of_b[TILE_K][LOCAL_PITCH_B / LOCAL_WIDTH];

/* Local memory holds two slices of each operand, and later the teams' sums of half a tile. */
enum {
  HALF_ROWS = DIVIDE_UP(BLOCK_M, 2),
  SLICE_VECTORS = 2 * TILE_K * (LOCAL_PITCH_A + LOCAL_PITCH_B) / LOCAL_WIDTH,
  SHARE_VECTORS = TEAMS > 1 ? DIVIDE_UP(TEAMS *TEAM *HALF_ROWS *BLOCK_N, LOCAL_WIDTH) : 0
};

/* To fetch its part of a slice, a team forms a grid, with ACROSS work-items side by side along the
   operand's stored rows so that their loads coalesce. One fetch, of a vector for each work-item,
   covers GRID_SLOTS x GRID_DEPTH elements; the grid then steps over the slice. Its sides are powers
   of two, so every address is a work-item's own base plus a constant, and no list of addresses
   takes up registers. */
#define GRID_ACROSS(along_k, width, items)                                                         \
  LESSER(TEAM, (along_k) ? LESSER(STEPS, 32) / (width)                                             \
                         : GREATER(TEAM / STEPS, LESSER(32, LOCAL_WIDTH * (items) / (width))))
enum {
  ACROSS_A = GRID_ACROSS(ALONG_K_A, WIDTH_A, ITEMS_M),
  ACROSS_B = GRID_ACROSS(ALONG_K_B, WIDTH_B, ITEMS_N),
  GRID_SLOTS_A = ALONG_K_A ? TEAM / ACROSS_A : ACROSS_A * WIDTH_A,
  GRID_SLOTS_B = ALONG_K_B ? TEAM / ACROSS_B : ACROSS_B * WIDTH_B,
  GRID_DEPTH_A = TEAM * WIDTH_A / GRID_SLOTS_A,
  GRID_DEPTH_B = TEAM * WIDTH_B / GRID_SLOTS_B,
  FETCHES_A = DIVIDE_UP(SLOTS_A, GRID_SLOTS_A) * (STEPS / GRID_DEPTH_A), /* loads for a slice */
  FETCHES_B = DIVIDE_UP(SLOTS_B, GRID_SLOTS_B) * (STEPS / GRID_DEPTH_B)
};

/* A place in a slice. */
typedef struct {
  uint slot, depth;
} position;

/* One operand as a work-item sees it, so that the same functions serve a and b. Once they are
   inlined, the fields that hold the constants above fold away. */
typedef struct {
  matrix source;
  uint tile, block, items, adjacent;  /* for a: TILE_M, BLOCK_M, ITEMS_M, ADJACENT_M */
  uint slots, local_pitch;            /* SLOTS_A, LOCAL_PITCH_A */
  uint grid_slots, grid_depth, width; /* GRID_SLOTS_A, GRID_DEPTH_A, WIDTH_A */
  bool is_short;                      /* SHORT_M */
  index_t first;                      /* the tile's first line */
  uint owner;   /* the work-item's index among `items`, which decides the lines of its block */
  position own; /* its place in the grid that fetches */
} operand;

/* A plain matrix is fetched as memory holds it. */
#if !HOOKED_A
typedef PACKED(WIDTH_A) fetched_a;
#define unpack_a(bits) UNPACK(WIDTH_A, bits)
#endif
#if !HOOKED_B
typedef PACKED(WIDTH_B) fetched_b;
#define unpack_b(bits) UNPACK(WIDTH_B, bits)
#endif

/* A work-item's registers. The arrays are wrapped in structs because Vivante's compiler refuses a
   private array as an argument. */
typedef struct {
  fetched_a a[FETCHES_A];
  fetched_b b[FETCHES_B];
} prefetched;

typedef struct {
  real a[2][VECTORS_A * LOCAL_WIDTH]; /* [step % 2][row of the block] */
  real b[2][VECTORS_B * LOCAL_WIDTH];
} step_values;

typedef struct {
  real sums[BLOCK_M][BLOCK_N];
} register_block;

/* The line of the tile that is the nth of an owner's block. */
static INLINED uint line_of(operand x, uint owner, uint nth) {
  return (nth / x.adjacent * x.items + owner) * x.adjacent + nth % x.adjacent;
}

/* Which line of its owner's block a slot holds. From x.block up, the slot is unused. */
static INLINED uint nth_in_slot(operand x, uint slot) {
  return slot / (LOCAL_WIDTH * x.items) * LOCAL_WIDTH + slot % LOCAL_WIDTH;
}

static INLINED uint line_in_slot(operand x, uint slot) {
  return line_of(x, slot / LOCAL_WIDTH % x.items, nth_in_slot(x, slot));
}

static INLINED position place_in_grid(bool along_k, uint across, uint width, uint team, uint item) {
  const uint row = item / across, column = item % across * width;
  const position own = {along_k ? row : column, team * STEPS + (along_k ? column : row)};
  return own;
}

/* Where the grid stands for one of a slice's fetches. */
static INLINED position grid_corner(operand x, uint fetch) {
  const uint deep = STEPS / x.grid_depth;
  const position grid = {fetch / deep * x.grid_slots, fetch % deep * x.grid_depth};
  return grid;
}

/* Whether the work-item has anything to load in this fetch. The first test of `is_used` is a
   constant, which removes the second wherever the whole grid stands on used slots. */
static INLINED bool is_loaded(operand x, uint fetch, k_range terms, bool is_tail) {
  const position grid = grid_corner(x, fetch);
  const uint nth = nth_in_slot(x, grid.slot);
  const bool is_used = nth + nth_in_slot(x, x.grid_slots - 1) < x.block ||
                       nth + nth_in_slot(x, x.own.slot) < x.block;
  return is_used && (is_tail ? terms.tail + x.own.depth + grid.depth < terms.end : !SHORT_K);
}

/* The address of the work-item's vector, in this fetch of the slice that starts at depth `from`. */
static INLINED global const storage *global_address(operand x, uint fetch, index_t from) {
  const position grid = grid_corner(x, fetch);
  const matrix source = x.source;
  if (x.is_short) {
    const index_t line = clamp_line(source, line_in_slot(x, x.own.slot + grid.slot), x.width);
    return source.data + long_offset_of(source, 0, from) + offset_of(source, line, x.own.depth) +
           long_offset_of(source, 0, grid.depth);
  }
  return source.data + offset_of(source, x.first + line_in_slot(x, x.own.slot), x.own.depth) +
         long_offset_of(source, 0, from) +
         long_offset_of(source, line_in_slot(x, grid.slot), grid.depth);
}

/* The same vector's line and depth, for a hook. */
static INLINED index_t fetched_line(operand x, uint fetch) {
  const index_t line =
      x.first + line_in_slot(x, x.own.slot) + line_in_slot(x, grid_corner(x, fetch).slot);
  return x.is_short ? clamp_line(x.source, line, x.width) : line;
}

static INLINED index_t fetched_depth(operand x, uint fetch, index_t from) {
  return from + x.own.depth + grid_corner(x, fetch).depth;
}

/* Global memory to registers. What lies past the end of K becomes zeros. */
static INLINED void fetch_slices(prefetched *next, operand a, operand b, extras more, index_t from,
                                 k_range terms, bool is_tail) {
  UNROLLED for (uint fetch = 0; fetch < FETCHES_A; fetch++) {
    const bool is_wanted = is_loaded(a, fetch, terms, is_tail);
#if HOOKED_A
    next->a[fetch] = fetch_a(a.source.data, more, fetched_line(a, fetch),
                             fetched_depth(a, fetch, from), is_wanted);
#else
    next->a[fetch] = 0;
    if (is_wanted)
      next->a[fetch] = *(global const fetched_a *)global_address(a, fetch, from);
#endif
  }
  UNROLLED for (uint fetch = 0; fetch < FETCHES_B; fetch++) {
    const bool is_wanted = is_loaded(b, fetch, terms, is_tail);
#if HOOKED_B
    next->b[fetch] = fetch_b(b.source.data, more, fetched_line(b, fetch),
                             fetched_depth(b, fetch, from), is_wanted);
#else
    next->b[fetch] = 0;
    if (is_wanted)
      next->b[fetch] = *(global const fetched_b *)global_address(b, fetch, from);
#endif
  }
}

/* The grid's last position may overhang the slots. As in is_loaded, the first test is
   a constant. */
static INLINED bool has_slot(operand x, uint fetch) {
  const uint slot = grid_corner(x, fetch).slot;
  return slot + x.grid_slots <= x.slots || slot + x.own.slot < x.slots;
}

static INLINED local real *local_address(operand x, uint fetch, local real *slice) {
  const position grid = grid_corner(x, fetch);
  return slice + (size_t)x.own.depth * x.local_pitch + x.own.slot +
         (grid.depth * x.local_pitch + grid.slot);
}

/* Stores a vector along a row of a slice, or if it was loaded along K, down a column. It is a macro
   because the two operands' vectors differ in type. */
#define STORE_LOCAL(width, along_k, local_pitch, vector, to)                                       \
  do {                                                                                             \
    if (along_k) {                                                                                 \
      real lanes[width];                                                                           \
      SPREAD(width, vector, lanes, 0);                                                             \
      UNROLLED for (uint lane = 0; lane < (width); lane++) {                                       \
        (to)[lane * (local_pitch)] = lanes[lane];                                                  \
      }                                                                                            \
    } else {                                                                                       \
      *(local REAL(width) *)(to) = (vector);                                                       \
    }                                                                                              \
  } while (0)

/* Registers to local memory. Halves become floats here, once the loads have had time to arrive. */
static INLINED void store_slices(const prefetched *next, operand a, operand b, local real *slice_a,
                                 local real *slice_b) {
  UNROLLED for (uint fetch = 0; fetch < FETCHES_A; fetch++) {
    if (has_slot(a, fetch)) {
      const REAL(WIDTH_A) vector = unpack_a(next->a[fetch]);
      STORE_LOCAL(WIDTH_A, ALONG_K_A, LOCAL_PITCH_A, vector, local_address(a, fetch, slice_a));
    }
  }
  UNROLLED for (uint fetch = 0; fetch < FETCHES_B; fetch++) {
    if (has_slot(b, fetch)) {
      const REAL(WIDTH_B) vector = unpack_b(next->b[fetch]);
      STORE_LOCAL(WIDTH_B, ALONG_K_B, LOCAL_PITCH_B, vector, local_address(b, fetch, slice_b));
    }
  }
}

/* Local memory to registers: the block's lines, from one row of each slice. */
static INLINED void read_step(step_values *values, uint step, operand a, operand b,
                              local const local_vector *row_a, local const local_vector *row_b) {
  UNROLLED for (uint each = 0; each < VECTORS_A; each++) {
    const local_vector vector = row_a[a.owner + each * ITEMS_M];
    SPREAD(LOCAL_WIDTH, vector, values->a[step % 2], each * LOCAL_WIDTH);
  }
  UNROLLED for (uint each = 0; each < VECTORS_B; each++) {
    const local_vector vector = row_b[b.owner + each * ITEMS_N];
    SPREAD(LOCAL_WIDTH, vector, values->b[step % 2], each * LOCAL_WIDTH);
  }
}

/* Adds an outer product to the block. In serpentine order, each multiply-add shares an operand with
   the one before. */
static INLINED void multiply_step(register_block *block, const step_values *values, uint step) {
  UNROLLED for (uint column = 0; column < BLOCK_N; column++) {
    UNROLLED for (uint turn = 0; turn < BLOCK_M; turn++) {
      const uint row = column % 2 ? BLOCK_M - 1 - turn : turn;
      block->sums[row][column] += values->a[step % 2][row] * values->b[step % 2][column];
    }
  }
}

/* Whether the group may store every line of its tile. A shifted tile must leave its neighbour's
   sums alone, since in OpenCL two groups that store to one place race, even with equal values. PTX
   promises that one of the stores lands, and not checking is up to 10% faster. */
static INLINED bool stores_every_line(operand x) {
#ifdef __NV_CL_C_VERSION
  return !x.is_short;
#else
  return !x.is_short && x.first % x.tile == 0;
#endif
}

/* Whether a line of c exists, and is not the neighbouring tile's. */
static INLINED bool stores_line(operand x, size_t line) {
  return x.is_short ? line < x.source.lines : line >= (x.first + x.tile - 1) / x.tile * x.tile;
}

static INLINED void store_block(const register_block *block, operand a, operand b, output out,
                                extras more, bool is_checked) {
  const size_t left = b.first + line_of(b, b.owner, 0);
  UNROLLED for (uint nth = 0; nth < BLOCK_M; nth++) {
    const index_t row = a.first + line_of(a, a.owner, nth);
    UNROLLED for (uint column = 0; column < BLOCK_N; column += WIDTH_C) {
      const REAL(WIDTH_C) sums = GATHER(WIDTH_C, block->sums[nth], column, 1);
      if (!is_checked || (stores_line(a, row) && stores_line(b, left + line_of(b, 0, column))))
        store_sums(out, finished(sums, more, left + line_of(b, 0, column)),
                   row * out.n + left + line_of(b, 0, column));
    }
  }
}

/* Adds up the teams' blocks in local memory, half of the rows at a time. The teams take turns at
   adding and storing the vectors. */
static INLINED void store_shared_block(const register_block *block, operand a, operand b,
                                       output out, extras more, local REAL(WIDTH_C) * shares,
                                       uint team, uint item) {
  const uint across = BLOCK_N / WIDTH_C, vectors = HALF_ROWS * across;
  UNROLLED for (uint top = 0; top < BLOCK_M; top += HALF_ROWS) {
    barrier(CLK_LOCAL_MEM_FENCE);
    UNROLLED for (uint each = 0; each < vectors; each++) {
      if (top + each / across < BLOCK_M)
        shares[(each * TEAMS + team) * TEAM + item] =
            GATHER(WIDTH_C, block->sums[top + each / across], each % across * WIDTH_C, 1);
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    UNROLLED for (uint turn = 0; turn < vectors; turn += TEAMS) {
      const uint each = min(turn + team, vectors - 1), nth = top + each / across;
      const index_t row = a.first + line_of(a, a.owner, nth);
      const index_t column = b.first + line_of(b, b.owner, each % across * WIDTH_C);
      REAL(WIDTH_C) sums = shares[each * TEAMS * TEAM + item];
      UNROLLED for (uint other = 1; other < TEAMS; other++) {
        sums += shares[(each * TEAMS + other) * TEAM + item];
      }
      if (turn + team < vectors && nth < BLOCK_M && (stores_every_line(a) || stores_line(a, row)) &&
          (stores_every_line(b) || stores_line(b, column)))
        store_sums(out, finished(sums, more, column), row * out.n + column);
    }
  }
}

kernel FIXED_GROUP(TEAM *TEAMS, 1) void gemm_tiled(global const storage *restrict data_a,
                                                   global const storage *restrict data_b,
                                                   global const storage *restrict c0,
                                                   global result *restrict c, index_t m, index_t n,
                                                   index_t k, index_t pitch_a, index_t pitch_b,
                                                   index_t height, index_t width, index_t span,
                                                   real alpha, real beta AND_EXTRA_PARAMETERS) {
  local local_vector held[GREATER(SLICE_VECTORS, SHARE_VECTORS)] __attribute__((aligned(16)));
  local slice_of_a *slices_a = (local slice_of_a *)held;
  local slice_of_b *slices_b = (local slice_of_b *)(slices_a + 2);
#ifdef FIXED_M
  m = FIXED_M;
  n = FIXED_N;
  k = FIXED_K;
#endif
  /* Rows are never padded for this kernel, so the pitches follow from the size, constant or not. */
  pitch_a = ALONG_K_A ? k : m;
  pitch_b = ALONG_K_B ? k : n;
  const corner tile = tile_corner(m, n);
  const index_t top = SHORT_M ? 0 : min(tile.row, m - TILE_M);
  const index_t left = SHORT_N ? 0 : min(tile.column, n - TILE_N);
  /* Pairs of neighbouring work-items own the same columns, because local memory serves a pair at
     once when both read the same vector. */
  const uint item = (uint)get_local_id(0) % TEAM, pair = ITEMS_M > 1 ? 2 : 1;
  const uint team = (uint)get_local_id(0) / TEAM % TEAMS;
  const operand a = {.source = {data_a, m, pitch_a, ALONG_K_A},
                     .tile = TILE_M,
                     .block = BLOCK_M,
                     .items = ITEMS_M,
                     .adjacent = ADJACENT_M,
                     .slots = SLOTS_A,
                     .local_pitch = LOCAL_PITCH_A,
                     .grid_slots = GRID_SLOTS_A,
                     .grid_depth = GRID_DEPTH_A,
                     .width = WIDTH_A,
                     .is_short = SHORT_M,
                     .first = top,
                     .owner = item / (pair * ITEMS_N) * pair + item % pair,
                     .own = place_in_grid(ALONG_K_A, ACROSS_A, WIDTH_A, team, item)};
  const operand b = {.source = {data_b, n, pitch_b, ALONG_K_B},
                     .tile = TILE_N,
                     .block = BLOCK_N,
                     .items = ITEMS_N,
                     .adjacent = WIDTH_C,
                     .slots = SLOTS_B,
                     .local_pitch = LOCAL_PITCH_B,
                     .grid_slots = GRID_SLOTS_B,
                     .grid_depth = GRID_DEPTH_B,
                     .width = WIDTH_B,
                     .is_short = SHORT_N,
                     .first = left,
                     .owner = item / pair % ITEMS_N,
                     .own = place_in_grid(ALONG_K_B, ACROSS_B, WIDTH_B, team, item)};
  const k_range terms = group_terms(k, span);
  const extras more = {EXTRA_VALUES};
  prefetched next;
  step_values values;
  register_block block = {{{0}}};

  /* Fill the pipeline: the tail in local memory, and the first whole slice in registers. */
  uint buffer = 1;
  fetch_slices(&next, a, b, more, terms.tail, terms, true);
  store_slices(&next, a, b, (local real *)slices_a[buffer], (local real *)slices_b[buffer]);
  fetch_slices(&next, a, b, more, terms.start < terms.tail ? terms.start : 0, terms, false);
  barrier(CLK_LOCAL_MEM_FENCE);
  read_step(&values, 0, a, b, slices_a[buffer][team * STEPS], slices_b[buffer][team * STEPS]);

  /* Each pass multiplies the slice in local memory, while `next` holds the one at depth `from`. */
  for (index_t from = terms.start; from <= terms.tail; from += TILE_K) {
    UNROLLED for (uint step = 0; step < STEPS; step++) {
      if (step == STEPS - 1) {
        buffer ^= 1;
        store_slices(&next, a, b, (local real *)slices_a[buffer], (local real *)slices_b[buffer]);
        /* Fetching before the barrier keeps compilers from sinking the loads to their use. A branch
           would keep them from interleaving the loads with the arithmetic, so the last passes fetch
           the slice at depth 0, and never use it. */
        fetch_slices(&next, a, b, more, from + TILE_K < terms.tail ? from + TILE_K : 0, terms,
                     false);
        barrier(CLK_LOCAL_MEM_FENCE);
      }
      const uint ahead = (step + 1) % STEPS;
      read_step(&values, ahead, a, b, slices_a[buffer][team * STEPS + ahead],
                slices_b[buffer][team * STEPS + ahead]);
      multiply_step(&block, &values, step);
    }
  }

  /* Two copies of store_block: in the one without a branch for each, the loads of c0 overlap. */
  const output out = {c0, c, m, n, alpha, beta};
  if (TEAMS > 1)
    store_shared_block(&block, a, b, out, more, (local REAL(WIDTH_C) *)held, team, item);
  else if (stores_every_line(a) && stores_every_line(b))
    store_block(&block, a, b, out, more, false);
  else
    store_block(&block, a, b, out, more, true);
}
