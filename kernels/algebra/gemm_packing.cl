/* The part of gemm_panels.cl that packs a slice of each operand in local memory, as reals and in
   the order in which the micro-kernel reads them. That file has the drawing and the -D names. */
#include "algebra/gemm_common.cl"

#define PANEL_LENGTH ((TILE_K + 1) * BLOCK_N)
#define STRIP_PITCH (TILE_K + 16) /* the padding puts a strip's rows in different cache sets */
#define STRIP_LENGTH (BLOCK_M * STRIP_PITCH)

enum { LINE_ELEMENTS = 64 / sizeof(storage) }; /* in a cache line */

typedef REAL(WIDTH) real_vector;

/* Loads and stores of reals at any alignment. */
#define LOAD_REALS(width, p) BY_WIDTH(width, *(p), JOIN(vload, width)(0, p))
#define STORE_REALS(width, value, p)                                                               \
  BY_WIDTH(width, *(p) = (value), JOIN(vstore, width)(value, 0, p))

/* The part of an operand that is packed at once. */
typedef struct {
  matrix source;
  index_t first, from; /* its first line, and its first term's depth */
  uint lines, depth;   /* how many of each */
} slice;

static INLINED global const storage *slice_element(slice x, uint line, uint step) {
  return x.source.data + long_offset_of(x.source, x.first + line, x.from + step);
}

/* A strip keeps a's orientation, since it is read one element at a time. */
static INLINED size_t strip_index(size_t row, size_t step) {
  return TRANS_A ? step * BLOCK_M + row : row * STRIP_PITCH + step;
}

static INLINED local real *panel_element(local real *panels, uint column, uint step) {
  return panels + column / BLOCK_N * PANEL_LENGTH + step * BLOCK_N + column % BLOCK_N;
}

/* pack_strips packs up to STRIPS strips. Past the slice's lines it repeats the last one, whose sums
   are not stored. */
#if HOOKED_A
void pack_strips(local real *strip, slice a, extras more) {
  ROLLED for (uint step = 0; step < a.depth; step += WIDTH_A) {
    UNROLLED for (uint row = 0; row < BLOCK_M; row++) {
      const index_t line = a.first + min(row, a.lines - 1);
      *(local REAL(WIDTH_A) *)(strip + strip_index(row, step)) =
          unpack_a(fetch_a(a.source.data, more, line, a.from + step, true));
    }
  }
}
#elif TRANS_A
#if BLOCK_M <= 4
#define COVER 4 /* the shortest vector that covers a strip's rows */
#elif BLOCK_M <= 8
#define COVER 8
#else
#define COVER 16
#endif

enum { STEPS_AHEAD = 8 }; /* how far the packing prefetches */

/* One strip takes only part of each cache line, so several are packed together. A vector's last
   lanes spill into the strip's next step, which overwrites them. */
void pack_strips(local real *strips, slice a, extras more) {
  const index_t readable = a.source.lines - a.first;
  ROLLED for (uint step = 0; step < a.depth; step++) {
    global const storage *from = slice_element(a, 0, step);
    local real *to = strips + strip_index(0, step);
    UNROLLED for (uint at = 0; at < STRIPS * BLOCK_M + LINE_ELEMENTS; at += LINE_ELEMENTS) {
      ASK_FOR_LINE(
          (size_t)(from + STEPS_AHEAD * (size_t)a.source.pitch + min(at, STRIPS * BLOCK_M - 1u)),
          3);
    }
    if (readable >= STRIPS * BLOCK_M + COVER) {
      UNROLLED for (uint strip = 0; strip < STRIPS; strip++) {
        JOIN(vstore, COVER)(LOAD(COVER, from, strip * BLOCK_M), 0, to + strip * STRIP_LENGTH);
      }
      continue;
    }
    ROLLED for (uint top = 0; top < a.lines; top += BLOCK_M, to += STRIP_LENGTH) {
      UNROLLED for (uint row = 0; row < BLOCK_M; row++) {
        to[row] = LOAD(1, from, min(top + row, a.lines - 1));
      }
    }
  }
}
#else
void pack_strips(local real *strip, slice a, extras more) {
  ROLLED for (uint row = 0; row < BLOCK_M; row++) {
    global const storage *line = slice_element(a, min(row, a.lines - 1), 0);
    uint step = 0;
    for (; step + WIDTH <= a.depth; step += WIDTH)
      *(local real_vector *)(strip + strip_index(row, step)) = LOAD(WIDTH, line, step);
    if (step < a.depth && step > 0) { /* the last vector overlaps the one before */
      const uint last = a.depth - WIDTH;
      STORE_REALS(WIDTH, LOAD(WIDTH, line, last), strip + strip_index(row, last));
      continue;
    }
    ROLLED for (; step < a.depth; step++) {
      strip[strip_index(row, step)] = LOAD(1, line, step);
    }
  }
}
#endif

/* Prefetches a share of the strip that is packed after the one at line `current`: the whole of it,
 * once called for every panel. A transposed one also reaches into the cache line after its own. */
static INLINED void prefetch_strip(matrix a, index_t current, index_t from, uint panel) {
  const index_t top = current + STRIPS * BLOCK_M + (TRANS_A ? LINE_ELEMENTS : 0);
  const uint share = (TILE_K + PANELS - 1) / PANELS;
  global const storage *first = a.data + offset_of(a, top, from + panel * share);
#if TRANS_A
  if (top % LINE_ELEMENTS < BLOCK_M) { /* the strip is the first to start in its cache line */
    ROLLED for (uint step = 0; step < share; step++) {
      READ_NEXT_TILE(first + step * a.pitch);
    }
  }
#elif !HOOKED_A
  UNROLLED for (uint row = 0; row < BLOCK_M; row++) {
    UNROLLED for (uint step = 0; step < share; step += LINE_ELEMENTS) {
      READ_NEXT_TILE(first + row * a.pitch + step);
    }
  }
#endif
}

/* pack_panels packs b's slice, and fills the last panel up with zeros. */
#if TRANS_B
#if BLOCK_N % 4
#define SIDE 1 /* the lines that are transposed together */
#else
#define SIDE 4
#endif

#if !HOOKED_B
#define WIDTH_B 4
#endif

static INLINED REAL(WIDTH_B) load_b(slice b, extras more, uint line, uint step) {
#if HOOKED_B
  return unpack_b(fetch_b(b.source.data, more, b.first + line, b.from + step, line < b.lines));
#else
  if (step % LINE_ELEMENTS == 0)
    READ_NEXT_TILE(slice_element(b, line + SIDE, step));
  return LOAD(WIDTH_B, slice_element(b, line, 0), step);
#endif
}

/* Whole vectors come first, and then the remaining elements. A hook gives zeros for the lines past
   the last, so it leaves none. */
void pack_panels(local real *panels, slice b, extras more) {
  const uint padded = (b.lines + BLOCK_N - 1) / BLOCK_N * BLOCK_N;
  const uint2 whole =
      (uint2)(HOOKED_B ? padded : b.lines / SIDE * SIDE, b.depth / WIDTH_B * WIDTH_B);
  for (uint column = 0; column < whole.x; column += SIDE) {
    local real *to = panel_element(panels, column, 0);
    ROLLED for (uint step = 0; step < whole.y; step += WIDTH_B, to += WIDTH_B * BLOCK_N) {
      real terms[SIDE * WIDTH_B];
      UNROLLED for (uint line = 0; line < SIDE; line++) {
        const REAL(WIDTH_B) vector = load_b(b, more, column + line, step);
        SPREAD(WIDTH_B, vector, terms, line * WIDTH_B);
      }
      UNROLLED for (uint lane = 0; lane < WIDTH_B; lane++) {
        *(local REAL(SIDE) *)(to + lane * BLOCK_N) = GATHER(SIDE, terms, lane, WIDTH_B);
      }
    }
  }
  for (uint step = 0; !HOOKED_B && step < b.depth; step++) {
    ROLLED for (uint column = step < whole.y ? whole.x : 0; column < padded; column++) {
      *panel_element(panels, column, step) =
          column < b.lines ? LOAD(1, slice_element(b, column, step), 0) : 0;
    }
  }
}
#else
/* A row's last vector runs on into the next row, if the slice has that much left. The sums of those
   lanes are not stored. */
void pack_panels(local real *panels, slice b, extras more) {
  const uint padded = (b.lines + BLOCK_N - 1) / BLOCK_N * BLOCK_N;
  for (uint step = 0; step < b.depth; step++) {
    global const storage *from = slice_element(b, 0, step);
    const bool may_run_on = (b.depth - 1 - step) * (size_t)b.source.pitch >= WIDTH;
    const uint whole = may_run_on ? b.lines : b.lines / WIDTH * WIDTH;
    uint column = 0;
    ROLLED for (; column < whole; column += WIDTH) {
      READ_NEXT_TILE(from + 4 * b.source.pitch + column);
      *(local real_vector *)panel_element(panels, column, step) = LOAD(WIDTH, from, column);
    }
    ROLLED for (uint rest = column; rest < padded; rest += WIDTH) {
      *(local real_vector *)panel_element(panels, rest, step) = 0;
    }
    ROLLED for (; column < b.lines; column++) {
      *panel_element(panels, column, step) = LOAD(1, from, column);
    }
  }
}
#endif
