/* One level of the CCSDS 122.0 9/7 transform. For the pair j, S(m) is the sample x[2j + m]. */
#include "common/types.cl"

#ifdef PRECISION_INT32
/* Shifts floor, as the standard asks. Mirroring the samples makes D[-1] equal D[0]. */
#define DETAIL(S, m) (S(m + 1) - ((9 * (S(m) + S(m + 2)) - (S(m - 2) + S(m + 4)) + 8) >> 4))
#define COARSE(S) (S(0) - ((2 - DETAIL(S, -2) - DETAIL(S, 0)) >> 2))
#else
#ifdef PRECISION_FP64
#define TAP(number) number
#else
#define TAP(number) number##f
#endif
#define DETAIL(S, m)                                                                               \
  (TAP(0.418092273222) * (S(m) + S(m + 2)) - TAP(0.788485616406) * S(m + 1) +                      \
   TAP(0.040689417609) * (S(m - 1) + S(m + 3)) - TAP(0.064538882629) * (S(m - 2) + S(m + 4)))
#define COARSE(S)                                                                                  \
  (TAP(0.852698679009) * S(0) + TAP(0.377402855613) * (S(-1) + S(1)) -                             \
   TAP(0.110624404418) * (S(-2) + S(2)) - TAP(0.023849465020) * (S(-3) + S(3)) +                   \
   TAP(0.037828455507) * (S(-4) + S(4)))
#endif

INLINED real mirrored(global const storage *x, offset_t at, index_t n) {
  const index_t inside = abs(at);
  return LOAD(1, x, min(inside, 2 * (n - 1) - inside));
}

#define MIRRORED(m) mirrored(x, (offset_t)(2 * j) + (m), n)

INLINED real coarse_at(global const storage *x, index_t j, index_t n) {
  return COARSE(MIRRORED);
}

INLINED real detail_at(global const storage *x, index_t j, index_t n) {
  return DETAIL(MIRRORED, 0);
}
