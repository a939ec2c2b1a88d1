/* The full convolution of a signal with a filter.

   A work-item sums VECTORS neighbouring vectors of outputs, and a group takes RUN tiles of those.
   For each CHUNK taps, the samples that they meet are staged in local memory, widened and padded
   with zeros. With VECTORS odd, a GPU's work-items read that from different banks. */
#include "common/lanes.cl"

#define OUTPUTS (VECTORS * WIDTH)
#define TILE (GROUP * OUTPUTS)
#define DEPTH (CHUNK / WIDTH)
#define STAGED (GROUP * VECTORS + DEPTH)

typedef REAL(WIDTH) realn;

#if GROUP > 1
#define WAIT_FOR_GROUP() barrier(CLK_LOCAL_MEM_FENCE)
#else
#define WAIT_FOR_GROUP()
#endif

/* Staging copies `count` vectors from `first`, which may have wrapped below zero. */
INLINED bool is_inside(index_t first, index_t length, uint count) {
  return first < length && first + count * WIDTH <= length;
}

INLINED void stage_inside(global const storage *source, index_t first, local realn *target,
                          const uint count) {
  const uint item = get_local_id(0);
  source += first + item * WIDTH;
  UNROLLED for (uint at = 0; at < count; at += GROUP) {
    if (at + GROUP <= count || at + item < count)
      target[at + item] = LOAD_INPUT(WIDTH, source, at * WIDTH);
  }
}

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

#ifdef CPU_PATH
/* Taps WIDTH apart meet the same unaligned vectors of samples, so each load serves DEPTH sums. */
#define ACCUMULATE(sums, samples, weights)                                                         \
  ROLLED for (int lag = 0; lag < WIDTH; lag++) {                                                   \
    local const real *line = (local const real *)(samples) + CHUNK - lag;                          \
    local const real *factors = (local const real *)(weights) + lag;                               \
    UNROLLED for (int u = 1 - DEPTH; u < VECTORS; u++) {                                           \
      const realn value = BY_WIDTH(WIDTH, line[u], JOIN(vload, WIDTH)(0, line + u * WIDTH));       \
      UNROLLED for (int v = 0; v < VECTORS; v++) {                                                 \
        if (v >= u && v - u < DEPTH)                                                               \
          sums[v] += value * factors[(v - u) * WIDTH];                                             \
      }                                                                                            \
    }                                                                                              \
  }
#else
/* A window of samples slides through registers, one vector for each WIDTH taps. Where one chunk
   holds the filter, its last PADDING taps are zeros. */
#define ACCUMULATE(sums, samples, weights)                                                         \
  real line[CHUNK + OUTPUTS];                                                                      \
  UNROLLED for (int u = DEPTH + VECTORS - 1; u >= 0; u--) {                                        \
    const realn value = (samples)[u];                                                              \
    SPREAD(WIDTH, value, line, u *WIDTH);                                                          \
    if (u >= DEPTH)                                                                                \
      continue;                                                                                    \
    const realn some = (weights)[DEPTH - 1 - u];                                                   \
    real factors[WIDTH];                                                                           \
    SPREAD(WIDTH, some, factors, 0);                                                               \
    UNROLLED for (int lag = 0; lag < WIDTH; lag++) {                                               \
      UNROLLED for (int v = 0; v < VECTORS; v++) {                                                 \
        if ((DEPTH - 1 - u) * WIDTH + lag < CHUNK - PADDING)                                       \
          sums[v] += GATHER(WIDTH, line, (u + v + 1) * WIDTH - lag, 1) * factors[lag];             \
      }                                                                                            \
    }                                                                                              \
  }
#endif

/* From local memory, so that neighbouring work-items write neighbouring vectors. */
INLINED void store_tile(local const realn *tile, global storage *y, index_t room) {
  const uint item = get_local_id(0);
  if (room >= TILE) {
    UNROLLED for (uint at = 0; at < GROUP * VECTORS; at += GROUP) {
      STORE_OUTPUT(WIDTH, tile[at + item], y + item * WIDTH, at * WIDTH);
    }
  } else {
    for (uint at = item; at < room; at += GROUP)
      STORE(1, ((local const real *)tile)[at], y, at);
  }
}

kernel FIXED_GROUP(GROUP, 1) void fir(global const storage *restrict x,
                                      global const storage *restrict h, global storage *restrict y,
                                      index_t n, index_t taps) {
  local realn samples[STAGED], weights[DEPTH];
  local realn *own = samples + get_local_id(0) * VECTORS;
  const index_t length = n + taps - 1;
  ROLLED for (uint tile = 0; tile < RUN; tile++) {
    const index_t start = ((index_t)get_group_id(0) * RUN + tile) * TILE;
    if (RUN > 1 && start >= length)
      break;
    realn sums[VECTORS];
    UNROLLED for (int v = 0; v < VECTORS; v++) {
      sums[v] = 0;
    }
    const index_t first_tap = start < n ? 0 : (start - n + 1) / CHUNK * CHUNK;
    ROLLED for (index_t tap = first_tap; tap < min(taps, start + TILE); tap += CHUNK) {
      const index_t first = start - tap - CHUNK;
      if (GROUP > 1 && is_inside(tap, taps, DEPTH) && is_inside(first, n, STAGED)) {
        /* With no branch between them, the two wait for memory together. */
        stage_inside(x, first, samples, STAGED);
        stage_inside(h, tap, weights, DEPTH);
      } else {
        stage(x, first, n, samples, STAGED);
        stage(h, tap, taps, weights, DEPTH);
      }
      WAIT_FOR_GROUP();
      ACCUMULATE(sums, own, weights);
      WAIT_FOR_GROUP();
    }
    UNROLLED for (int v = 0; v < VECTORS; v++) {
      own[v] = sums[v];
    }
    WAIT_FOR_GROUP();
    store_tile(samples, y + start, length - start);
    if (RUN > 1)
      WAIT_FOR_GROUP();
  }
}
