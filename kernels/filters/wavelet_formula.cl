/* The filters of one level of the CCSDS 122.0 9/7 wavelet transform, for all its kernels.

   Pair j is x[2j] and x[2j + 1]. It gives the coarse value y[j] and the detail y[n/2 + j], from the
   samples up to RADIUS on either side of x[2j]. Past its ends the signal is mirrored. */
#include "common/types.cl"

#define RADIUS 4

/* S(p, m) must give sample x[2j + m] for the pair p. DETAIL is that of the pair m samples further
   on. They are macros so that they serve scalars and vectors alike, wherever the samples are. */
#ifdef PRECISION_INT32
/* Lifting. Shifts floor, as the standard asks. Mirroring the samples makes D[-1] equal D[0]. */
#define DETAIL(S, p, m)                                                                            \
  (S(p, m + 1) - ((9 * (S(p, m) + S(p, m + 2)) - (S(p, m - 2) + S(p, m + 4)) + 8) >> 4))
#define COARSE(S, p) (S(p, 0) - ((2 - DETAIL(S, p, -2) - DETAIL(S, p, 0)) >> 2))
#else
#ifdef PRECISION_FP64
#define TAP(number) number
#else
#define TAP(number) number##f
#endif
#define DETAIL(S, p, m)                                                                            \
  (TAP(0.418092273222) * (S(p, m) + S(p, m + 2)) - TAP(0.788485616406) * S(p, m + 1) +             \
   TAP(0.040689417609) * (S(p, m - 1) + S(p, m + 3)) -                                             \
   TAP(0.064538882629) * (S(p, m - 2) + S(p, m + 4)))
#define COARSE(S, p)                                                                               \
  (TAP(0.852698679009) * S(p, 0) + TAP(0.377402855613) * (S(p, -1) + S(p, 1)) -                    \
   TAP(0.110624404418) * (S(p, -2) + S(p, 2)) - TAP(0.023849465020) * (S(p, -3) + S(p, 3)) +       \
   TAP(0.037828455507) * (S(p, -4) + S(p, 4)))
#endif

INLINED real mirrored(global const storage *x, offset_t at, index_t n) {
  const index_t inside = abs(at);
  return LOAD(1, x, min(inside, 2 * (n - 1) - inside));
}

/* Pair j of the signal x, whose length is n. */
typedef struct {
  global const storage *x;
  index_t j, n;
} signal_pair;

INLINED real mirrored_sample(const signal_pair *pair, int m) {
  return mirrored(pair->x, (offset_t)(2 * pair->j) + m, pair->n);
}

INLINED real coarse_at(global const storage *x, index_t j, index_t n) {
  const signal_pair pair = {x, j, n};
  return COARSE(mirrored_sample, &pair);
}

INLINED real detail_at(global const storage *x, index_t j, index_t n) {
  const signal_pair pair = {x, j, n};
  return DETAIL(mirrored_sample, &pair, 0);
}
