/* The full convolution of a signal with a filter: y[i] = the sum of h[t] x[i - t].

   A work-item sums VECTORS consecutive vectors of outputs in registers, and a group's work-items
   make a tile. For each CHUNK taps, the group stages those taps and the samples that they need in
   local memory, converted to `real` and padded with zeros:

     samples  | halo of CHUNK | item 0 | item 1 | .. | item GROUP - 1 |
     outputs                  | item 0 | item 1 | .. | item GROUP - 1 |   VECTORS x WIDTH each

   fir.c sets these.

   -D name       Meaning                           Values                        Knob
   GROUP         Work-items in a group             1 up                          `group`
   WIDTH         Elements in a vector              1, 2, 4, 8, 16                `width`
   VECTORS       Vectors for each work-item        1 to 16; odd avoids a GPU's   `vectors`
                                                   bank conflicts
   CHUNK         Taps staged at a time             A multiple of WIDTH, up to    `depth`
                                                   `depth` vectors
   TILES         Consecutive tiles for each group  1 up
   CPU_PATH      Picks the CPU's `accumulate`      Defined or not                `path`
   PADDING       Zero taps to skip at the end of   0 if the filter has several
                 the chunk; not for CPU_PATH       chunks
   BYPASS_CACHE  Non-temporal stores               Defined or not                `bypass` */
#include "common/lanes.cl"

#define OUTPUTS (VECTORS * WIDTH)
#define TILE (GROUP * OUTPUTS)
#define DEPTH (CHUNK / WIDTH)
#define STAGED (GROUP * VECTORS + DEPTH)

typedef REAL(WIDTH) realn;

/* A struct, because Vivante's compiler refuses a private array as an argument. */
typedef struct {
  realn at[VECTORS];
} register_block;

INLINED void wait_for_group(void) {
#if GROUP > 1
  barrier(CLK_LOCAL_MEM_FENCE);
#endif
}

/* Whether `count` vectors from `first`, which may have wrapped below zero, lie within an array. */
INLINED bool is_inside(index_t first, index_t length, uint count) {
  return first < length && first + count * WIDTH <= length;
}

/* The group copies `count` vectors to local memory, without bounds checks. */
INLINED void stage_inside(global const storage *source, index_t first, local realn *target,
                          const uint count) {
  const uint item = get_local_id(0);
  source += first + item * WIDTH;
  UNROLLED for (uint at = 0; at < count; at += GROUP) {
    if (at + GROUP <= count || at + item < count)
      target[at + item] = LOAD_INPUT(WIDTH, source, at * WIDTH);
  }
}

/* The same, with zeros for whatever lies outside the array. */
INLINED void stage(global const storage *source, index_t first, index_t length, local realn *target,
                   const uint count) {
  if (is_inside(first, length, count)) {
    stage_inside(source, first, target, count);
    return;
  }
  ROLLED for (uint at = get_local_id(0); at < count; at += GROUP) {
    const index_t start = first + at * WIDTH;
    target[at] = is_inside(start, length, 1) ? LOAD_ALIGNED(WIDTH, source, start) : (realn)0;
    if (start < length && start + WIDTH > length) {
      ROLLED for (uint lane = 0; lane < length - start; lane++) {
        ((local real *)(target + at))[lane] = LOAD(1, source, start + lane);
      }
    }
  }
}

/* Adds a chunk's terms to the sums. `samples` starts CHUNK before the work-item's first output. */
#ifdef CPU_PATH
/* Taps WIDTH apart need the same unaligned vectors of samples, so a load serves up to DEPTH sums.
 */
INLINED void accumulate(register_block *sums, local const realn *samples,
                        local const realn *weights) {
  ROLLED for (int lag = 0; lag < WIDTH; lag++) {
    local const real *line = (local const real *)samples + CHUNK - lag;
    local const real *factors = (local const real *)weights + lag;
    UNROLLED for (int u = 1 - DEPTH; u < VECTORS; u++) {
      const realn value = BY_WIDTH(WIDTH, line[u], JOIN(vload, WIDTH)(0, line + u * WIDTH));
      UNROLLED for (int v = 0; v < VECTORS; v++) {
        if (v >= u && v - u < DEPTH)
          sums->at[v] += value * factors[(v - u) * WIDTH];
      }
    }
  }
}
#else
/* A window of samples slides through registers, with one aligned load for each WIDTH taps. */
INLINED void accumulate(register_block *sums, local const realn *samples,
                        local const realn *weights) {
  real window[CHUNK + OUTPUTS];
  UNROLLED for (int u = DEPTH + VECTORS - 1; u >= 0; u--) {
    const realn value = samples[u];
    SPREAD(WIDTH, value, window, u * WIDTH);
    if (u >= DEPTH)
      continue;
    const realn taps = weights[DEPTH - 1 - u];
    real factors[WIDTH];
    SPREAD(WIDTH, taps, factors, 0);
    UNROLLED for (int lag = 0; lag < WIDTH; lag++) {
      UNROLLED for (int v = 0; v < VECTORS; v++) {
        if ((DEPTH - 1 - u) * WIDTH + lag < CHUNK - PADDING)
          sums->at[v] += GATHER(WIDTH, window, (u + v + 1) * WIDTH - lag, 1) * factors[lag];
      }
    }
  }
}
#endif

/* Outputs go through local memory so that the stores coalesce. `remaining` counts to y's end. */
INLINED void store_tile(local const realn *tile, global storage *y, index_t remaining) {
  const uint item = get_local_id(0);
  if (remaining >= TILE) {
    UNROLLED for (uint at = 0; at < GROUP * VECTORS; at += GROUP) {
      STORE_OUTPUT(WIDTH, tile[at + item], y + item * WIDTH, at * WIDTH);
    }
  } else {
    for (uint at = item; at < remaining; at += GROUP)
      STORE(1, ((local const real *)tile)[at], y, at);
  }
}

kernel FIXED_GROUP(GROUP, 1) void fir(global const storage *restrict x,
                                      global const storage *restrict h, global storage *restrict y,
                                      index_t n, index_t taps) {
  local realn samples[STAGED], weights[DEPTH];
  local realn *own = samples + get_local_id(0) * VECTORS;
  const index_t length = n + taps - 1;
  ROLLED for (uint tile = 0; tile < TILES; tile++) {
    const index_t start = ((index_t)get_group_id(0) * TILES + tile) * TILE;
    if (TILES > 1 && start >= length)
      break;
    register_block sums;
    UNROLLED for (int v = 0; v < VECTORS; v++) {
      sums.at[v] = 0;
    }
    /* Chunks of taps that meet no sample are skipped. */
    const index_t first_tap = start < n ? 0 : (start - n + 1) / CHUNK * CHUNK;
    ROLLED for (index_t tap = first_tap; tap < min(taps, start + TILE); tap += CHUNK) {
      const index_t first = start - tap - CHUNK;
      if (GROUP > 1 && is_inside(tap, taps, DEPTH) && is_inside(first, n, STAGED)) {
        /* With no branch between them, the two copies' loads are in flight together. */
        stage_inside(x, first, samples, STAGED);
        stage_inside(h, tap, weights, DEPTH);
      } else {
        stage(x, first, n, samples, STAGED);
        stage(h, tap, taps, weights, DEPTH);
      }
      wait_for_group();
      accumulate(&sums, own, weights);
      wait_for_group();
    }
    UNROLLED for (int v = 0; v < VECTORS; v++) {
      own[v] = sums.at[v];
    }
    wait_for_group();
    store_tile(samples, y + start, length - start);
    if (TILES > 1)
      wait_for_group();
  }
}
