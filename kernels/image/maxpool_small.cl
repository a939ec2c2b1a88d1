/* The maxima of small tiles. Each row of y is a stream: WINDOW vectors from each of WINDOW rows
   make one vector of it. ALIGNED says that the rows of x and y are whole vectors. */
#include "common/lanes.cl"
#include "common/stream.cl"

#if ALIGNED
#define GET LOAD_ALIGNED
#else
#define GET LOAD
#endif
#if ALIGNED || defined(BYPASS_CACHE)
#define PUT STORE_OUTPUT
#else
#define PUT STORE
#endif

/* LLVM would narrow a maximum of widened halves, and then compare them one by one. */
#if defined(PRECISION_FP16) && defined(CPU_PATH)
#define FETCH(n, p, i) (READ_AHEAD((p) + (i)), GET(n, p, i) + 0)
#else
#define FETCH(n, p, i) (READ_AHEAD((p) + (i)), GET(n, p, i))
#endif

#define POOL(n, i)                                                                                 \
  do {                                                                                             \
    global const storage *corner = x + (i)*WINDOW;                                                 \
    real highest[WINDOW * n];                                                                      \
    UNROLLED for (int q = 0; q < WINDOW * n; q += n) {                                             \
      REAL(n) best = FETCH(n, corner, q);                                                          \
      UNROLLED for (int p = 1; p < WINDOW; p++) {                                                  \
        best = max(best, FETCH(n, corner + p * columns, q));                                       \
      }                                                                                            \
      SPREAD(n, best, highest, q);                                                                 \
    }                                                                                              \
    REAL(n) best = GATHER(n, highest, 0, WINDOW);                                                  \
    UNROLLED for (int q = 1; q < WINDOW; q++) {                                                    \
      best = max(best, GATHER(n, highest, q, WINDOW));                                             \
    }                                                                                              \
    PUT(n, best, y, i);                                                                            \
  } while (0)

kernel void maxpool(global const storage *restrict x, global storage *restrict y, index_t rows,
                    index_t columns) {
  const index_t row = get_global_id(1);
  index_t across = columns / WINDOW;
  if (row >= rows / WINDOW)
    return;
  x += row * WINDOW * columns;
  y += row * across;
#if !ALIGNED && defined(BYPASS_CACHE)
  /* Such stores must be aligned, so the stream starts where y is. */
  const index_t head = min(across, -(row * across) % WIDTH);
  ROLLED for (index_t at = get_global_id(0); at < head; at += get_global_size(0)) {
    POOL(1, at);
  }
  x += head * WINDOW;
  y += head;
  across -= head;
#endif
  STREAM(across, POOL);
}
