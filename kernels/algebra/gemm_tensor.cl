/* The product on NVIDIA's matrix units, in fp16 with sums in fp32, or in fp64.

   A group sums a tile of c, and each of its warps BLOCK_a x BLOCK_b of that. Slices of both
   operands, 128 bytes deep, are copied straight into a ring of STAGES buffers in local memory. A
   copy is as wide as the rows' alignment allows; gemm_align can first make that a whole chunk. */
#include "algebra/gemm_common.cl"
#include "algebra/gemm_mma.cl"

#define WARPS(x) (TILE_##x / BLOCK_##x)
#define GROUP (32 * WARPS(a) * WARPS(b))
#define DEPTH (8 * CHUNK)
#define SLICE_BYTES(x) (TILE_##x * 128)
#define STAGE_BYTES (SLICE_BYTES(a) + SLICE_BYTES(b))
#define START_a 0
#define START_b SLICE_BYTES(a)

/* A slice keeps the operand's orientation, in rows of 128 bytes: a line each, or else squares of
   DEPTH lines. The chunks of each row are permuted, so that a column spreads over all banks. */
#define ROW_OF(x, line, depth) (ALONG_K_##x ? (line) : (line) / DEPTH * DEPTH + (depth))
#define COLUMN_OF(x, line, depth) (ALONG_K_##x ? (depth) : (line) % DEPTH)
#define BYTE_OF(x, line, depth)                                                                    \
  (ROW_OF(x, line, depth) * 128 +                                                                  \
   (COLUMN_OF(x, line, depth) * (16 / CHUNK) ^ SWIZZLE(ROW_OF(x, line, depth)) * 16))

/* Every position is a work-item's own, moved on by a constant that shares no bit with it. So no
   list of addresses takes up registers. */
#define MOVED(x, own, line, depth)                                                                 \
  (((own) ^ BYTE_OF(x, line, depth) % 128) + (START_##x + BYTE_OF(x, line, depth) / 128 * 128))
#define ADDRESS(x, line, depth) (ring + reading + MOVED(x, x##_read, line, depth))

/* Neighbouring work-items copy neighbouring vectors, of WIDTH elements. */
#define IS_HELD(x) (WIDTH_##x * 16 / CHUNK == 2)
#define COPIES(x) (TILE_##x * DEPTH / WIDTH_##x / GROUP)
#define LINE_OF(x, slot)                                                                           \
  (ALONG_K_##x ? (slot)*WIDTH_##x / DEPTH                                                          \
               : (slot)*WIDTH_##x / (DEPTH * DEPTH) * DEPTH + (slot)*WIDTH_##x % DEPTH)
#define DEPTH_OF(x, slot) ((slot)*WIDTH_##x / (ALONG_K_##x ? 1 : DEPTH) % DEPTH)

/* The warps take turns at 16 lines. */
#define DECLARE(x)                                                                                 \
  global const storage *x##_own = x + OFFSET(x, first.x + LINE_OF(x, item), DEPTH_OF(x, item));    \
  const int x##_lines = (int)min(LINES_##x - first.x, (index_t)TILE_##x) - (int)LINE_OF(x, item);  \
  const uint x##_written = BYTE_OF(x, LINE_OF(x, item), DEPTH_OF(x, item));                        \
  const uint x##_read = BYTE_OF(x, 16 * warp_##x + LANE_LINE(x), LANE_DEPTH(x));                   \
  uint x##_held[COPIES(x)] = {0};                                                                  \
  fragment x##_fragments[2][BLOCK_##x / 16]

#define SOURCE(x, from, slot)                                                                      \
  (x##_own + OFFSET(x, 0, (size_t)(from)) +                                                        \
   OFFSET(x, (size_t)LINE_OF(x, slot), (size_t)DEPTH_OF(x, slot)))

#define TARGET(x, stage, slot)                                                                     \
  (ring + (stage) + MOVED(x, x##_written, LINE_OF(x, slot), DEPTH_OF(x, slot)))

/* Starts share `part` of `parts` of the copy of the slice at `from`. It has no branch, which would
   keep the compiler from weaving it into the products. */
#define COPY(x, stage, from, part, parts, is_wanted)                                               \
  REPEAT (each, COPIES(x), 1) {                                                                    \
    const uint slot = each * GROUP;                                                                \
    const index_t depth = (from) + DEPTH_OF(x, item) + DEPTH_OF(x, slot);                          \
    const bool is_inside = ((int)LINE_OF(x, slot) < x##_lines) & (is_wanted);                      \
    if (IS_HELD(x) && (part) == 0)                                                                 \
      x##_held[each] = load_short(SOURCE(x, from, slot), is_inside);                               \
    else if (!IS_HELD(x) && each * (parts) / COPIES(x) == (part))                                  \
      start_copy(WIDTH_##x * 16 / CHUNK, TARGET(x, stage, slot), SOURCE(x, from, slot),            \
                 is_inside);                                                                       \
  }

#define RELEASE(x, stage)                                                                          \
  REPEAT (each, IS_HELD(x) ? COPIES(x) : 0, 1) {                                                   \
    store_short(TARGET(x, stage, GROUP *each), x##_held[each]);                                    \
  }

/* Single halves are held in registers on their way. That is slow enough to be worth a branch once
   no slice is left. */
#define HOLDS (IS_HELD(a) || IS_HELD(b))
#define IS_IDLE (HOLDS && next >= last)
#define COMMIT(stage, is_idle)                                                                     \
  if (HOLDS && !(is_idle)) {                                                                       \
    finish_loading();                                                                              \
    RELEASE(a, stage);                                                                             \
    RELEASE(b, stage);                                                                             \
  }                                                                                                \
  commit_copies()

#define READ(x, step)                                                                              \
  REPEAT (each, BLOCK_##x / 16, 1) {                                                               \
    READ_FRAGMENT(x##_fragments[(step) % 2][each], x, each * 16 * WARPS(x), (step)*MMA_DEPTH);     \
  }

#define STEPS (DEPTH / MMA_DEPTH)

/* A lane's sums are scattered over c. So each warp's next 16 rows, together a band, pass through
   local memory, and leave it in whole rows. Padding spreads the lanes over the banks. */
#define BAND (16 * WARPS(a))
#define BAND_AT(row, column) ((local real *)stages + (row) * (TILE_b + 8) + (column))
#define PUT_TILE(is_inside)                                                                        \
  REPEAT (band, BLOCK_a / 16, 1) {                                                                 \
    AWAIT_COPIES(0);                                                                               \
    REPEAT (row, 2, 1)                                                                             \
      REPEAT (column, BLOCK_b / 8, 1) {                                                            \
        *(local REAL(2) *)BAND_AT(16 * warp_a + lane / 4 + 8 * row,                                \
                                  16 * warp_b + lane % 4 * 2 + column / 2 * 16 * WARPS(b) +        \
                                      column % 2 * 8) = GATHER(2, sums[band][column], 2 * row, 1); \
      }                                                                                            \
    barrier(CLK_LOCAL_MEM_FENCE);                                                                  \
    REPEAT (slot, BAND * TILE_b / WIDTH_c, GROUP) {                                                \
      const uint y = (item + slot) * WIDTH_c / TILE_b, x = (item + slot) * WIDTH_c % TILE_b;       \
      const index_t row = first.a + band * BAND + y, column = first.b + x;                         \
      if ((is_inside) || (row < m && column < n))                                                  \
        PUT_ALIGNED(WIDTH_c, *(local REAL(WIDTH_c) *)BAND_AT(y, x), row *n + column);              \
    }                                                                                              \
  }

kernel FIXED_GROUP(GROUP, 1) void gemm_tensor(GEMM_PARAMETERS) {
  local uint4 stages[LOCAL_BYTES / 16] __attribute__((aligned(128)));
  const uint ring = (uint)(size_t)stages, item = (uint)get_local_id(0) % GROUP, lane = item % 32;
  const corner first = tile_corner(m, n);
  const uint warp_a = item / 32 / WARPS(b), warp_b = item / 32 % WARPS(b);
  const index_t start = SPAN_START, end = SPAN_END, last = (end - 1) / DEPTH * DEPTH;
  DECLARE(a);
  DECLARE(b);
  real sums[BLOCK_a / 16][BLOCK_b / 8][4] = {{{0}}};

  /* The last slice, the only one that can be short, goes first, so that the loop checks no edge. */
  COPY(a, 0, last, 0, 1, depth < end);
  COPY(b, 0, last, 0, 1, depth < end);
  COMMIT(0, false);
  index_t next = start;
  for (uint stage = 1; stage < STAGES - 1; stage++, next += DEPTH) {
    if (!IS_IDLE) {
      COPY(a, stage * STAGE_BYTES, next, 0, 1, next < last);
      COPY(b, stage * STAGE_BYTES, next, 0, 1, next < last);
    }
    COMMIT(stage * STAGE_BYTES, IS_IDLE);
  }
  uint reading = 0, writing = (STAGES - 1) * STAGE_BYTES;
  AWAIT_COPIES(STAGES - 2);
  READ(a, 0);
  READ(b, 0);
  for (index_t done = start; done <= last; done += DEPTH, next += DEPTH) {
    REPEAT (step, STEPS, 1) {
      if (step == STEPS - 1) {
        COMMIT(writing, IS_IDLE);
        AWAIT_COPIES(STAGES - 2);
        writing = reading;
        reading = reading == (STAGES - 1) * STAGE_BYTES ? 0 : reading + STAGE_BYTES;
      }
      READ(a, (step + 1) % STEPS);
      READ(b, (step + 1) % STEPS);
      if (step < STEPS - 1 && !IS_IDLE) {
        COPY(a, writing, next, step, STEPS - 1, next < last);
        COPY(b, writing, next, step, STEPS - 1, next < last);
      }
      REPEAT (row, BLOCK_a / 16, 1)
        REPEAT (turn, BLOCK_b / 8, 1) {
          const uint column = row % 2 ? BLOCK_b / 8 - 1 - turn : turn;
          const fragment both = b_fragments[step % 2][column / 2];
          MMA(sums[row][column], a_fragments[step % 2][row], column % 2 ? both.hi : both.lo);
        }
    }
  }
  /* Without a branch for each store, the loads of c0 overlap. */
  if (first.a + TILE_a <= m && first.b + TILE_b <= n) {
    PUT_TILE(true);
  } else {
    PUT_TILE(false);
  }
}

#define HALF_CHUNK (CHUNK / 2)

/* Copies half a chunk, from rows of `length` elements into rows of `pitch`. */
INLINED void align(global const element_bits *from, global ulong *to, index_t at, index_t length,
                   index_t pitch) {
  const index_t row = at * HALF_CHUNK / pitch, column = at * HALF_CHUNK % pitch;
  ulong bits = 0;
  REPEAT (lane, HALF_CHUNK, 1)
    if (column + lane < length)
      bits |= (ulong)from[row * length + column + lane] << 16 * lane;
  to[at] = bits;
}

/* Both operands share a launch, which costs more than a small copy. Counts are of half chunks. */
kernel void gemm_align(global const element_bits *a, global ulong *new_a, index_t count_a,
                       index_t length_a, index_t pitch_a, global const element_bits *b,
                       global ulong *new_b, index_t count_b, index_t length_b, index_t pitch_b) {
  const index_t at = get_global_id(0);
  if (at < count_a)
    align(a, new_a, at, length_a, pitch_a);
  else if (at - count_a < count_b)
    align(b, new_b, at - count_a, length_b, pitch_b);
}
