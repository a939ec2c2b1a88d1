/* The full convolution of a signal with a filter, for CPUs: y[i] = the sum of h[t] x[i - t].

   A group is one work-item, which takes a tile of BLOCKS register blocks. For each CHUNK taps, it
   stages those taps and the tile's samples in local memory, converted to `real` and padded with
   zeros. Between chunks the sums wait in local memory too.

     samples  | halo of CHUNK | block 0 | block 1 | .. |
     outputs                  | block 0 | block 1 | .. |   VECTORS x WIDTH each

   fir.c sets these.

   -D name       Meaning                   Values                             Knob
   WIDTH         Elements in a vector      1, 2, 4, 8, 16                     `width`
   VECTORS       Vectors in a block        1 to 16                            `vectors`
   CHUNK         Taps staged at a time     A multiple of WIDTH, up to         `depth`
                                           `depth` vectors
   PADDING       Zero taps to skip at the  Below WIDTH; 0 if the filter has
                 end of the chunk          several chunks
   BLOCKS        Blocks in a tile          1 up
   BYPASS_CACHE  Non-temporal stores       Defined or not                     `bypass` */
#include "common/row_ends.cl"

#define OUTPUTS (VECTORS * WIDTH)
#define TILE (BLOCKS * OUTPUTS)
#define DEPTH (CHUNK / WIDTH)

typedef REAL(WIDTH) realn;

/* Whether `count` elements from `first`, which may have wrapped below zero, lie within an array. */
INLINED bool is_inside(index_t first, uint count, index_t length) {
  return first < length && first + count <= length;
}

/* Copies `count` vectors from `first`, with zeros for whatever lies outside the array. */
INLINED void stage(global const storage *source, index_t first, index_t length, local realn *target,
                   uint count) {
  if (is_inside(first, count * WIDTH, length)) {
    _Pragma("unroll 4") for (size_t at = 0; at < count; at++) {
      target[at] = LOAD_ALIGNED(WIDTH, source + first, at * WIDTH);
    }
    return;
  }
  ROLLED for (uint at = 0; at < count; at++) {
    const index_t start = first + at * WIDTH;
    const bool is_whole = is_inside(start, WIDTH, length);
    target[at] = is_whole ? LOAD_ALIGNED(WIDTH, source, start) : (realn)0;
    ROLLED for (uint lane = 0; !is_whole && start < length && lane < length - start; lane++) {
      ((local real *)(target + at))[lane] = LOAD(1, source, start + lane);
    }
  }
}

/* Adds the terms of `depth` taps that lie WIDTH apart. They need the same unaligned vectors of
   samples, so a load serves up to that many sums. */
INLINED void accumulate_lag(realn *sums, local const real *line, local const real *factors,
                            const int depth) {
  UNROLLED for (int u = 1 - DEPTH; u < VECTORS; u++) {
    const realn value = BY_WIDTH(WIDTH, line[u], JOIN(vload, WIDTH)(0, line + u * WIDTH));
    UNROLLED for (int v = 0; v < VECTORS; v++) {
      if (v >= u && v - u < depth)
        sums[v] += value * factors[(v - u) * WIDTH];
    }
  }
}

/* Adds a chunk's terms to a block. `samples` starts CHUNK before the block's first output. */
INLINED void accumulate(realn *sums, local const real *samples, local const real *weights) {
  ROLLED for (int lag = 0; lag < WIDTH - PADDING; lag++) {
    accumulate_lag(sums, samples + CHUNK - lag, weights + lag, DEPTH);
  }
  ROLLED for (int lag = WIDTH - PADDING; lag < WIDTH; lag++) {
    accumulate_lag(sums, samples + CHUNK - lag, weights + lag, DEPTH - 1);
  }
}

INLINED void store_block(const realn *sums, global storage *y, index_t start, index_t length) {
  UNROLLED for (int v = 0; v < VECTORS; v++) {
    const index_t at = start + v * WIDTH;
    if (start + OUTPUTS <= length)
      STORE_OUTPUT(WIDTH, sums[v], y + start, v * WIDTH);
    else
      store_part(sums[v], y, at, at, length);
  }
}

kernel FIXED_GROUP(1, 1) void fir(global const storage *restrict x,
                                  global const storage *restrict h, global storage *restrict y,
                                  index_t n, index_t taps) {
  local realn samples[DEPTH + BLOCKS * VECTORS], weights[DEPTH], waiting[BLOCKS][VECTORS];
  const index_t start = (index_t)get_group_id(0) * TILE, length = n + taps - 1;
  const uint blocks = min((length - start + OUTPUTS - 1) / OUTPUTS, (index_t)BLOCKS);
  /* Chunks of taps that meet no sample are skipped. */
  const index_t first_tap = start < n ? 0 : (start - n + 1) / CHUNK * CHUNK;
  const index_t end_tap = min(taps, start + TILE);
  ROLLED for (index_t tap = first_tap; tap < end_tap; tap += CHUNK) {
    stage(h, tap, taps, weights, DEPTH);
    stage(x, start - tap - CHUNK, n, samples, DEPTH + blocks * VECTORS);
    ROLLED for (size_t block = 0; block < blocks; block++) {
      realn sums[VECTORS];
      UNROLLED for (int v = 0; v < VECTORS; v++) {
        sums[v] = tap == first_tap ? (realn)0 : waiting[block][v];
        if (v * WIDTH * sizeof(storage) % 64 == 0)
          READ_NEXT_TILE(x + start + TILE + block * OUTPUTS + v * WIDTH);
      }
      accumulate(sums, (local real *)(samples + block * VECTORS), (local real *)weights);
      if (tap + CHUNK >= end_tap) {
        store_block(sums, y, start + block * OUTPUTS, length);
        continue;
      }
      UNROLLED for (int v = 0; v < VECTORS; v++) {
        waiting[block][v] = sums[v];
      }
    }
  }
}
