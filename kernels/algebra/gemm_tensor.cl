/* gemm on NVIDIA's matrix units, in fp16 with sums in fp32, or in fp64. gemm_common.cl has the
   arguments, and defines line, depth, slice and span; gemm_mma.cl defines chunk and fragment.

   A group computes a tile of c, and each of its warps BLOCK_M x BLOCK_N sums of that. The warps
   take turns at 16 rows and at 16 columns:

                  TILE_N
            +---+---+---+---+
            | 0 | 1 | 0 | 1 |     The warp that owns each square of 16 x 16,
     TILE_M | 2 | 3 | 2 | 3 |     for a tile of 64 x 64 and blocks of 32 x 32.
            | 0 | 1 | 0 | 1 |
            | 2 | 3 | 2 | 3 |
            +---+---+---+---+

   Slices of both operands, 128 bytes deep, are copied asynchronously into a ring of STAGES buffers
   in local memory. Fragments are read from there one step ahead of their MMAs. The tail of K is
   summed first, so that the main loop need not check the end of K for each element.

   src/benchmarks/algebra/gemm_tensor.c sets these, and SMALL_MMA:

   -D name           Knob            Meaning, and legal values
   TILE_M, TILE_N    tile_m, tile_n  A group's tile: the block's sides times powers of two, and
                                     multiples of TILE_K and of an eighth of the group's size
   TILE_K                            Terms in a slice: always 64 in fp16, and 16 in fp64
   BLOCK_M, BLOCK_N  rows, columns   A warp's block: 8 x rows by 4 x columns, multiples of 16
   STAGES            stages          Buffers in the ring: 2 to 6
   LOCAL_BYTES                       Room for the ring, or for a band of sums if that is larger
   WIDTH_A, WIDTH_B  padded          Elements in a copy: a power of two up to a chunk that divides
                                     the pitch. With `padded`, gemm_align first makes it a chunk
   WIDTH_C                           Elements in a store: 1, 2 or 4, and divides n */
#include "algebra/gemm_align.cl"
#include "algebra/gemm_common.cl"
#include "algebra/gemm_mma.cl"

#define WARPS_M (TILE_M / BLOCK_M)
#define WARPS_N (TILE_N / BLOCK_N)
#define GROUP (32 * WARPS_M * WARPS_N)

enum {
  ELEMENT_BYTES = 16 / CHUNK,
  ROW_BYTES = 128,                              /* of a slice in local memory: TILE_K elements */
  STAGE_BYTES = (TILE_M + TILE_N) * ROW_BYTES,  /* a slice of a, then one of b */
  STEPS = TILE_K / MMA_DEPTH,                   /* in a slice */
  COPIES_A = TILE_M * TILE_K / WIDTH_A / GROUP, /* a work-item's copies for each slice */
  COPIES_B = TILE_N * TILE_K / WIDTH_B / GROUP,
  /* Single halves cannot be copied asynchronously, and are held in registers on their way. */
  HOLDS_A = WIDTH_A * ELEMENT_BYTES == 2,
  HOLDS_B = WIDTH_B * ELEMENT_BYTES == 2
};

/* One operand as a work-item sees it, so that the same functions serve a and b. Once they are
   inlined, the constant fields fold away. */
typedef struct {
  matrix source;
  bool is_a, is_held;
  uint width, copies;
  /* The rest is the work-item's own. Addresses in local memory are those of the first stage. */
  global const storage *copy_source; /* of its first copy, in the slice at depth 0 */
  uint copy_depth;                   /* that copy's depth within a slice */
  int lines_left;    /* from that copy's line to the edge of the tile or of the matrix */
  uint copy_address; /* that copy's target */
  uint read_address; /* where it reads its warp's first fragment */
} operand;

typedef struct {
  uint a[COPIES_A], b[COPIES_B];
} held_halves;

typedef struct {
  fragment a[2][BLOCK_M / 16], b[2][BLOCK_N / 16]; /* [step % 2][16 lines of the block] */
} step_fragments;

/* Where an element lies in a slice in local memory. A slice keeps the operand's orientation: a row
   is one line, or else one depth of TILE_K lines. The chunks of each row are swizzled. */
static INLINED uint byte_of(operand x, uint line, uint depth) {
  const uint row = x.source.along_k ? line : line / TILE_K * TILE_K + depth;
  const uint column = x.source.along_k ? depth : line % TILE_K;
  return row * ROW_BYTES | (column * ELEMENT_BYTES ^ swizzle(row) * 16);
}

/* The address that lies `line` and `depth` further on than the work-item's `own` address, in the
   stage at that offset in the ring. The two constants share no bit with its own line and depth, so
   the swizzle costs one XOR, and no list of addresses takes up registers. */
static INLINED uint moved_by(operand x, uint stage, uint own, uint line, uint depth) {
  const uint byte = byte_of(x, line, depth);
  return stage + (own ^ byte % ROW_BYTES) + byte / ROW_BYTES * ROW_BYTES;
}

/* Where a slice's nth vector starts. Work-item i copies vectors i, i + GROUP, and so on. */
static INLINED position vector_position(operand x, uint nth) {
  const uint element = nth * x.width;
  const position along = {element / TILE_K, element % TILE_K};
  const position across = {element / (TILE_K * TILE_K) * TILE_K + element % TILE_K,
                           element / TILE_K % TILE_K};
  return x.source.along_k ? along : across;
}

/* `first` is the tile's first line, `ring` the ring's address (a multiple of ROW_BYTES), and `warp`
   the warp's index along this side of the tile. */
static INLINED operand make_operand(matrix source, bool is_a, index_t first, uint ring, uint warp,
                                    uint item) {
  operand x = {.source = source,
               .is_a = is_a,
               .is_held = is_a ? HOLDS_A : HOLDS_B,
               .width = is_a ? WIDTH_A : WIDTH_B,
               .copies = is_a ? COPIES_A : COPIES_B};
  const uint slice = ring + (is_a ? 0 : TILE_M * ROW_BYTES);
  const position copy = vector_position(x, item);
  const position read = lane_position(is_a, source.along_k, item % 32);
  x.copy_source = source.data + offset_of(source, first + copy.line, copy.depth);
  x.copy_depth = copy.depth;
  x.lines_left = (int)min(source.lines - first, (index_t)(is_a ? TILE_M : TILE_N)) - (int)copy.line;
  x.copy_address = slice + byte_of(x, copy.line, copy.depth);
  x.read_address = slice + byte_of(x, 16 * warp + read.line, read.depth);
  return x;
}

/* Where the work-item's nth copy goes. */
static INLINED uint copy_target(operand x, uint nth, uint stage) {
  const position at = vector_position(x, nth * GROUP);
  return moved_by(x, stage, x.copy_address, at.line, at.depth);
}

/* A share of the copies of one slice. Sharing them out over the steps hides them among the MMAs. */
typedef struct {
  uint stage;   /* the target's offset in the ring */
  index_t from; /* the slice's depth */
  bool is_tail;
  uint part, parts;
} copy_share;

/* Starts the work-item's nth copy, if that is in the share. Elements outside the matrix, and whole
   slices past the last, become zeros. No branch is left at run time, since one would keep the
   compiler from interleaving the copies with the MMAs. */
static INLINED void copy_vector(operand x, uint nth, copy_share share, k_range terms, uint *held) {
  const position at = vector_position(x, nth * GROUP);
  const bool is_wanted =
      share.is_tail ? share.from + x.copy_depth + at.depth < terms.end : share.from < terms.tail;
  const bool is_inside = ((int)at.line < x.lines_left) & is_wanted;
  global const storage *source = x.copy_source + long_offset_of(x.source, 0, share.from) +
                                 long_offset_of(x.source, at.line, at.depth);
  if (x.is_held && share.part == 0)
    *held = load_short(source, is_inside);
  else if (!x.is_held && nth * share.parts / x.copies == share.part)
    start_copy(x.width * ELEMENT_BYTES, copy_target(x, nth, share.stage), source, is_inside);
}

static INLINED void copy_slices(held_halves *held, operand a, operand b, copy_share share,
                                k_range terms) {
  UNROLLED for (uint nth = 0; nth < COPIES_A; nth++) {
    copy_vector(a, nth, share, terms, &held->a[nth]);
  }
  UNROLLED for (uint nth = 0; nth < COPIES_B; nth++) {
    copy_vector(b, nth, share, terms, &held->b[nth]);
  }
}

/* Copies through registers are slow enough to be worth a branch, once no slice is left. */
static INLINED bool skips_slice(index_t from, k_range terms) {
  return (HOLDS_A || HOLDS_B) && from >= terms.tail;
}

/* Stores any held halves, and ends the slice's batch of copies. */
static INLINED void commit_slices(const held_halves *held, operand a, operand b, uint stage,
                                  bool is_skipped) {
  if ((HOLDS_A || HOLDS_B) && !is_skipped) {
    finish_loading();
    UNROLLED for (uint nth = 0; nth < (HOLDS_A ? COPIES_A : 0); nth++) {
      store_short(copy_target(a, nth, stage), held->a[nth]);
    }
    UNROLLED for (uint nth = 0; nth < (HOLDS_B ? COPIES_B : 0); nth++) {
      store_short(copy_target(b, nth, stage), held->b[nth]);
    }
  }
  commit_copies();
}

/* Reads the fragment that lies `line` and `depth` further on than the warp's first. */
#ifdef PRECISION_FP16
static INLINED fragment read_fragment(operand x, uint stage, uint line, uint depth) {
  return load_matrices(moved_by(x, stage, x.read_address, line, depth), x.source.along_k);
}
#else
static INLINED fragment read_fragment(operand x, uint stage, uint line, uint depth) {
  real quarters[4];
  UNROLLED for (uint quarter = 0; quarter < 4; quarter++) {
    const position at = quarter_corner(x.is_a, quarter);
    quarters[quarter] =
        load_double(moved_by(x, stage, x.read_address, line + at.line, depth + at.depth));
  }
  return GATHER(4, quarters, 0, 1);
}
#endif

static INLINED void read_step(step_fragments *fragments, operand a, operand b, uint stage,
                              uint step) {
  UNROLLED for (uint each = 0; each < BLOCK_M / 16; each++) {
    fragments->a[step % 2][each] = read_fragment(a, stage, each * 16 * WARPS_M, step * MMA_DEPTH);
  }
  UNROLLED for (uint each = 0; each < BLOCK_N / 16; each++) {
    fragments->b[step % 2][each] = read_fragment(b, stage, each * 16 * WARPS_N, step * MMA_DEPTH);
  }
}

/* A lane's four sums of each 16 x 8 part of its warp's block. */
typedef real warp_sums[BLOCK_M / 16][BLOCK_N / 8][4];

/* In serpentine order, each MMA shares an operand with the one before. */
static INLINED void multiply_step(warp_sums sums, const step_fragments *fragments, uint step) {
  UNROLLED for (uint row = 0; row < BLOCK_M / 16; row++) {
    UNROLLED for (uint turn = 0; turn < BLOCK_N / 8; turn++) {
      const uint column = row % 2 ? BLOCK_N / 8 - 1 - turn : turn;
      const fragment both = fragments->b[step % 2][column / 2];
      mma(sums[row][column], fragments->a[step % 2][row], column % 2 ? both.hi : both.lo);
    }
  }
}

/* A lane's sums are scattered over c. So the tile passes through local memory in bands, of 16 rows
   from each warp, and is stored from there in whole rows. Padding spreads the lanes over
   the banks. */
enum { BAND_ROWS = 16 * WARPS_M, BAND_PITCH = TILE_N + 8 };

static INLINED void store_tile(warp_sums sums, local real *band, output out, corner tile,
                               bool is_checked) {
  const uint item = (uint)get_local_id(0) % GROUP;
  const uint warp_m = item / 32 / WARPS_N, warp_n = item / 32 % WARPS_N, lane = item % 32;
  UNROLLED for (uint nth = 0; nth < BLOCK_M / 16; nth++) {
    AWAIT_COPIES(0); /* the band overwrites the ring, or the band before it */
    UNROLLED for (uint pair = 0; pair < 2; pair++) {
      UNROLLED for (uint part = 0; part < BLOCK_N / 8; part++) {
        const uint y = 16 * warp_m + lane / 4 + 8 * pair;
        const uint x = 16 * warp_n + lane % 4 * 2 + part / 2 * 16 * WARPS_N + part % 2 * 8;
        *(local REAL(2) *)(band + y * BAND_PITCH + x) = GATHER(2, sums[nth][part], 2 * pair, 1);
      }
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    UNROLLED for (uint done = 0; done < BAND_ROWS * TILE_N / WIDTH_C; done += GROUP) {
      const uint y = (item + done) * WIDTH_C / TILE_N, x = (item + done) * WIDTH_C % TILE_N;
      const index_t row = tile.row + nth * BAND_ROWS + y, column = tile.column + x;
      if (!is_checked || (row < out.m && column < out.n))
        store_sums(out, *(local REAL(WIDTH_C) *)(band + y * BAND_PITCH + x), row * out.n + column);
    }
  }
}

kernel FIXED_GROUP(GROUP, 1) void gemm_tensor(global const storage *restrict data_a,
                                              global const storage *restrict data_b,
                                              global const storage *restrict c0,
                                              global result *restrict c, index_t m, index_t n,
                                              index_t k, index_t pitch_a, index_t pitch_b,
                                              index_t height, index_t width, index_t span,
                                              real alpha, real beta) {
  local uint4 stages[LOCAL_BYTES / 16] __attribute__((aligned(128)));
  const uint ring = (uint)(size_t)stages, item = (uint)get_local_id(0) % GROUP;
  const corner tile = tile_corner(m, n);
  const k_range terms = group_terms(k, span);
  const matrix source_a = {data_a, m, pitch_a, ALONG_K_A};
  const matrix source_b = {data_b, n, pitch_b, ALONG_K_B};
  const operand a = make_operand(source_a, true, tile.row, ring, item / 32 / WARPS_N, item);
  const operand b = make_operand(source_b, false, tile.column, ring, item / 32 % WARPS_N, item);
  held_halves held = {{0}, {0}};
  step_fragments fragments;
  warp_sums sums = {{{0}}};

  /* Fill all stages but one: with the tail, and then with whole slices. */
  copy_slices(&held, a, b, (copy_share){0, terms.tail, true, 0, 1}, terms);
  commit_slices(&held, a, b, 0, false);
  index_t next = terms.start; /* the depth of the next slice to copy */
  for (uint stage = 1; stage < STAGES - 1; stage++, next += TILE_K) {
    const copy_share whole = {stage * STAGE_BYTES, next, false, 0, 1};
    if (!skips_slice(next, terms))
      copy_slices(&held, a, b, whole, terms);
    commit_slices(&held, a, b, whole.stage, skips_slice(next, terms));
  }
  uint reading = 0, writing = (STAGES - 1) * STAGE_BYTES; /* offsets in the ring */
  AWAIT_COPIES(STAGES - 2);
  read_step(&fragments, a, b, reading, 0);

  /* Each pass multiplies one stage, and refills the one that the pass before it multiplied. */
  for (index_t done = terms.start; done <= terms.tail; done += TILE_K, next += TILE_K) {
    UNROLLED for (uint step = 0; step < STEPS; step++) {
      if (step == STEPS - 1) {
        commit_slices(&held, a, b, writing, skips_slice(next, terms));
        AWAIT_COPIES(STAGES - 2);
        writing = reading;
        reading = reading == (STAGES - 1) * STAGE_BYTES ? 0 : reading + STAGE_BYTES;
      }
      read_step(&fragments, a, b, reading, (step + 1) % STEPS);
      if (step < STEPS - 1 && !skips_slice(next, terms))
        copy_slices(&held, a, b, (copy_share){writing, next, false, step, STEPS - 1}, terms);
      multiply_step(sums, &fragments, step);
    }
  }

  /* Two copies of the stores: in the one without a branch for each, the loads of c0 overlap. */
  const output out = {c0, c, m, n, alpha, beta};
  if (tile.row + TILE_M <= m && tile.column + TILE_N <= n)
    store_tile(sums, (local real *)stages, out, tile, false);
  else
    store_tile(sums, (local real *)stages, out, tile, true);
}
