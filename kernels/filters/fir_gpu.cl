/* The full convolution of a signal with a filter, for GPUs: y[i] = the sum of h[t] x[i - t].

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
   PADDING       Zero taps to skip at the end of   0 if the filter has several
                 the chunk                         chunks */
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

/* The group copies the samples to local memory, without bounds checks. */
INLINED void stage_vectors(global const storage *source, local realn *target) {
  const uint item = get_local_id(0);
  source += item * WIDTH;
  UNROLLED for (uint at = 0; at < STAGED; at += GROUP) {
    if (at + GROUP <= STAGED || at + item < STAGED)
      target[at + item] = LOAD_ALIGNED(WIDTH, source, at * WIDTH);
  }
}

/* The same from `first`, which may have wrapped below zero, with zeros outside the signal. It takes
   single elements, with no branch between their loads, so that several are in flight together. */
INLINED void stage_edge(global const storage *x, index_t first, index_t n, local real *target) {
  _Pragma("unroll 8") for (uint step = 0; step < STAGED * WIDTH; step += GROUP) {
    const uint at = step + get_local_id(0);
    const real value = first + at < n ? LOAD_ALIGNED(1, x, first + at) : 0;
    if (at < STAGED * WIDTH)
      target[at] = value;
  }
}

/* Stages the samples from `first`, and the chunk of taps from `tap`. The taps are loaded first and
   stored last, so that they are in flight with the samples. */
INLINED void stage(global const storage *x, index_t first, index_t n, local realn *samples,
                   global const storage *h, index_t tap, index_t taps, local real *weights) {
  enum { OWN_TAPS = (CHUNK + GROUP - 1) / GROUP };
  const uint item = get_local_id(0);
  real own[OWN_TAPS];
  UNROLLED for (uint at = 0; at < OWN_TAPS; at++) {
    own[at] = tap + item + at * GROUP < taps ? LOAD_ALIGNED(1, h + tap + item, at * GROUP) : 0;
  }
  if (first < n && first + STAGED * WIDTH <= n)
    stage_vectors(x + first, samples);
  else
    stage_edge(x, first, n, (local real *)samples);
  UNROLLED for (uint at = 0; at < OWN_TAPS; at++) {
    if (item + at * GROUP < CHUNK)
      weights[item + at * GROUP] = own[at];
  }
}

/* Adds a chunk's terms to the sums. `samples` starts CHUNK before the work-item's first output.
   A window of them slides through registers, with one aligned load for each WIDTH taps. */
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

/* Outputs go through local memory so that the stores coalesce. `remaining` counts to y's end. */
INLINED void store_tile(local const realn *tile, global storage *y, index_t remaining) {
  const uint item = get_local_id(0);
  if (remaining >= TILE) {
    UNROLLED for (uint at = 0; at < GROUP * VECTORS; at += GROUP) {
      STORE_ALIGNED(WIDTH, tile[at + item], y + item * WIDTH, at * WIDTH);
    }
  } else {
    _Pragma("unroll 4") for (uint step = 0; step < TILE; step += GROUP) {
      const real value = ((local const real *)tile)[step + item];
      if (step + item < remaining)
        STORE(1, value, y + item, step);
    }
  }
}

kernel FIXED_GROUP(GROUP, 1) void fir(global const storage *restrict x,
                                      global const storage *restrict h, global storage *restrict y,
                                      index_t n, index_t taps) {
  local realn samples[STAGED], weights[DEPTH];
  local realn *own = samples + get_local_id(0) * VECTORS;
  const index_t start = (index_t)get_group_id(0) * TILE;
  register_block sums;
  UNROLLED for (int v = 0; v < VECTORS; v++) {
    sums.at[v] = 0;
  }
  /* Chunks of taps that meet no sample are skipped. */
  const index_t first_tap = start < n ? 0 : (start - n + 1) / CHUNK * CHUNK;
  ROLLED for (index_t tap = first_tap; tap < min(taps, start + TILE); tap += CHUNK) {
    stage(x, start - tap - CHUNK, n, samples, h, tap, taps, (local real *)weights);
    barrier(CLK_LOCAL_MEM_FENCE);
    accumulate(&sums, own, weights);
    barrier(CLK_LOCAL_MEM_FENCE);
  }
  UNROLLED for (int v = 0; v < VECTORS; v++) {
    own[v] = sums.at[v];
  }
  barrier(CLK_LOCAL_MEM_FENCE);
  store_tile(samples, y + start, n + taps - 1 - start);
}
