/* The product on NVIDIA's matrix units, in fp16 with sums in fp32, or in fp64.

   A group sums a tile of c, and each of its warps BLOCK_a x BLOCK_b of that. Slices of both
   operands, 128 bytes deep, are copied straight into a ring of STAGES buffers in local memory. Rows
   must start on 16 bytes and be padded with zeros to that; gemm_align makes them so. */
#include "algebra/gemm_common.cl"
#include "algebra/gemm_mma.cl"

#define WARPS(x) (TILE_##x / BLOCK_##x)
#define GROUP (32 * WARPS(a) * WARPS(b))
#define DEPTH (8 * CHUNK)
#define SLICE_BYTES(x) (TILE_##x * 128)
#define STAGE_BYTES (SLICE_BYTES(a) + SLICE_BYTES(b))
#define START_a 0
#define START_b SLICE_BYTES(a)

/* A slice keeps the operand's orientation, in rows of chunks. The chunks of each row are permuted,
   so that a column of them spreads over all banks. */
#define ROW_CHUNKS(x) (ALONG_K_##x ? 8 : TILE_##x / CHUNK)
#define PLACE(x, row, chunk) (START_##x + ((row)*ROW_CHUNKS(x) + ((chunk) ^ SWIZZLE(row))) * 16)

/* Neighbouring work-items copy neighbouring chunks. A chunk's place in the slice is the sum of the
   work-item's part and a constant one, so no list of addresses takes up registers. */
#define COPIES(x) (SLICE_BYTES(x) / 16 / GROUP)
#define ROW_OF(x, slot) ((slot) / ROW_CHUNKS(x))
#define CHUNK_OF(x, slot) ((slot) % ROW_CHUNKS(x))
#define LINE_OF(x, slot) (ALONG_K_##x ? ROW_OF(x, slot) : CHUNK_OF(x, slot) * CHUNK)
#define DEPTH_OF(x, slot) (ALONG_K_##x ? CHUNK_OF(x, slot) * CHUNK : ROW_OF(x, slot))

#define DECLARE(x)                                                                                 \
  global const storage *x##_own = x + OFFSET(x, first.x + LINE_OF(x, item), DEPTH_OF(x, item));    \
  const int x##_lines = (int)min(LINES_##x - first.x, (index_t)TILE_##x) - (int)LINE_OF(x, item);  \
  fragment x##_fragments[2][BLOCK_##x / 16]

#define SOURCE(x, from, slot)                                                                      \
  (x##_own + OFFSET(x, 0, (size_t)(from)) +                                                        \
   OFFSET(x, (size_t)LINE_OF(x, slot), (size_t)DEPTH_OF(x, slot)))
#define TARGET(x, slot)                                                                            \
  PLACE(x, ROW_OF(x, item) + ROW_OF(x, slot), CHUNK_OF(x, item) + CHUNK_OF(x, slot))

/* Starts share `part` of `parts` of the copy of the slice at `from`. It has no branch, which would
   keep the compiler from weaving it into the products. */
#define COPY(x, stage, from, part, parts, is_wanted)                                               \
  REPEAT (each, COPIES(x), 1) {                                                                    \
    const uint slot = each * GROUP;                                                                \
    const index_t depth = (from) + DEPTH_OF(x, item) + DEPTH_OF(x, slot);                          \
    if (each * (parts) / COPIES(x) == (part))                                                      \
      copy_chunk(ring + (stage) + TARGET(x, slot), SOURCE(x, from, slot),                          \
                 ((int)LINE_OF(x, slot) < x##_lines) & (is_wanted));                               \
  }

/* The byte in a stage of the element at (line, depth). */
#define BYTE_OF(x, line, depth)                                                                    \
  (ALONG_K_##x ? PLACE(x, line, (depth) / CHUNK) + (depth) % CHUNK * (16 / CHUNK)                  \
               : PLACE(x, depth, (line) / CHUNK) + (line) % CHUNK * (16 / CHUNK))

/* The same, for the lane's own byte moved on by a constant. Whole rows add to it, and the low bits
   of the chunk go through the permutation. */
#define MOVED(x, byte, row, chunk)                                                                 \
  (((byte) ^ (chunk) % 8 * 16) + ((row)*ROW_CHUNKS(x) + (chunk) / 8 * 8) * 16)
#define ADDRESS(x, line, depth)                                                                    \
  (ring + reading +                                                                                \
   (ALONG_K_##x ? MOVED(x, own_##x, line, (depth) / CHUNK)                                         \
                : MOVED(x, own_##x, depth, (line) / CHUNK)))

#define READ(x, step)                                                                              \
  REPEAT (line, BLOCK_##x, 16) {                                                                   \
    READ_FRAGMENT(x##_fragments[(step) % 2][line / 16], x, line, (step)*MMA_DEPTH);                \
  }

#define STEPS (DEPTH / MMA_DEPTH)

#define PUT_BLOCK(is_inside)                                                                       \
  REPEAT (row, BLOCK_a, 8)                                                                         \
    REPEAT (column, BLOCK_b, 8) {                                                                  \
      PUT_RUN(sums[row / 16][column / 8], row % 16 / 4, 2, first.a + warp_a + row + lane / 4,      \
              first.b + warp_b + column + lane % 4 * 2, is_inside);                                \
    }

kernel FIXED_GROUP(GROUP, 1) void gemm_tensor(GEMM_PARAMETERS) {
  local uint4 stages[STAGES * STAGE_BYTES / 16] __attribute__((aligned(128)));
  const uint ring = (uint)(size_t)stages, item = get_local_id(0), lane = item % 32;
  const corner first = tile_corner(m, n);
  const uint warp_a = item / 32 / WARPS(b) * BLOCK_a, warp_b = item / 32 % WARPS(b) * BLOCK_b;
  const uint own_a = BYTE_OF(a, warp_a + LANE_LINE(a), LANE_DEPTH(a));
  const uint own_b = BYTE_OF(b, warp_b + LANE_LINE(b), LANE_DEPTH(b));
  const index_t start = SPAN_START, end = SPAN_END, last = (end - 1) / DEPTH * DEPTH;
  DECLARE(a);
  DECLARE(b);
  real sums[BLOCK_a / 16][BLOCK_b / 8][4] = {{{0}}};

  /* The last slice, the only one that can be short, goes first, so that the loop checks no edge. */
  COPY(a, 0, last, 0, 1, depth < end);
  COPY(b, 0, last, 0, 1, depth < end);
  commit_copies();
  index_t next = start;
  for (uint stage = 1; stage < STAGES - 1; stage++, next += DEPTH) {
    COPY(a, stage * STAGE_BYTES, next, 0, 1, next < last);
    COPY(b, stage * STAGE_BYTES, next, 0, 1, next < last);
    commit_copies();
  }
  uint reading = 0, writing = (STAGES - 1) * STAGE_BYTES;
  AWAIT_COPIES(STAGES - 2);
  READ(a, 0);
  READ(b, 0);
  for (index_t done = start; done <= last; done += DEPTH, next += DEPTH) {
    REPEAT (step, STEPS, 1) {
      if (step == STEPS - 1) {
        commit_copies();
        AWAIT_COPIES(STAGES - 2);
        writing = reading;
        reading = reading == (STAGES - 1) * STAGE_BYTES ? 0 : reading + STAGE_BYTES;
      }
      READ(a, (step + 1) % STEPS);
      READ(b, (step + 1) % STEPS);
      if (step < STEPS - 1) {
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
  PUT_TILE(PUT_BLOCK);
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
