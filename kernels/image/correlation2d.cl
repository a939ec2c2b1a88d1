/* Pearson's coefficient in one pass. Each group sums a partition; the last to finish, or a second
   launch, sums those.

   The sums are taken about a rough mean of each image, since the variance of a bright, flat image
   would otherwise be a small difference of large numbers. */
#include "common/reduce.cl"
#include "common/stream.cl"

#ifdef ONE_LAUNCH
#include "common/last_group.cl"
#endif

DEFINE_REDUCTION(group_sum, real, ADD)
DEFINE_REDUCTION(group_sum4, REAL(4), ADD)

/* The sums of a, b, a a and b b; and the sum of a b. */
#define SUM_GROUP(moments, products)                                                               \
  moments = group_sum4(moments, shared_moments);                                                   \
  products = group_sum(products, shared_products)

real rough_mean(global const storage *image, index_t n) {
  const index_t last = n - 1;
  return (LOAD(1, image, last / 8) + LOAD(1, image, last / 3) + LOAD(1, image, last - last / 3) +
          LOAD(1, image, last - last / 8)) /
         4;
}

real coefficient(REAL(4) moments, real products, real n) {
  const REAL(2) means = moments.lo / n, spreads = sqrt(moments.hi - means * moments.lo);
  return (products - means.x * moments.y) / spreads.x / spreads.y;
}

INLINED void finish(global const real *partials, global storage *r, index_t count, index_t n,
                    local REAL(4) * shared_moments, local real *shared_products) {
  REAL(4) moments = 0;
  real products = 0;
  for (index_t at = get_local_id(0); at < count; at += GROUP) {
    moments += ((global const REAL(4) *)partials)[at];
    products += partials[4 * count + at];
  }
  SUM_GROUP(moments, products);
  if (get_local_id(0) == 0)
    STORE(1, coefficient(moments, products, n), r, 0);
}

/* On a GPU each lane takes a register, so five vectors of sums would leave room for few loads. */
#ifdef CPU_PATH
#define TALLY(n, at, terms) BY_WIDTH(n, rest, lanes)[at] += (terms)
#else
#define TALLY(n, at, terms) rest[at] += FOLD(n, ADD, terms)
#endif

#define ACCUMULATE(n, i)                                                                           \
  do {                                                                                             \
    const REAL(n) u = LOAD_ALIGNED(n, a, i) - centre_a, v = LOAD_ALIGNED(n, b, i) - centre_b;      \
    TALLY(n, 0, u);                                                                                \
    TALLY(n, 1, v);                                                                                \
    TALLY(n, 2, (u * u));                                                                          \
    TALLY(n, 3, (v * v));                                                                          \
    TALLY(n, 4, (u * v));                                                                          \
  } while (0)

kernel FIXED_GROUP(GROUP, 1) void correlate_partitions(global const storage *restrict a,
                                                       global const storage *restrict b,
                                                       global real *partials, global storage *r,
                                                       index_t n, global uint *arrivals) {
  local REAL(4) shared_moments[GROUP];
  local real shared_products[GROUP];
  const real centre_a = rough_mean(a, n), centre_b = rough_mean(b, n);
  REAL(WIDTH) lanes[5] = {0};
  real rest[5] = {0};
  const index_t count = get_num_groups(0), partition = get_group_id(0);
  for (index_t start = partition * TILE; start < n; start += count * TILE)
    READ_TILE(start, n, ACCUMULATE);
  UNROLLED for (int at = 0; at < 5; at++) {
    rest[at] += FOLD(WIDTH, ADD, lanes[at]);
  }
  REAL(4) moments = (REAL(4))(rest[0], rest[1], rest[2], rest[3]);
  real products = rest[4];
  SUM_GROUP(moments, products);
  if (get_local_id(0) == 0) {
    if (count == 1) {
      STORE(1, coefficient(moments, products, n), r, 0);
    } else {
      ((global REAL(4) *)partials)[partition] = moments;
      partials[4 * count + partition] = products;
    }
  }
#ifdef ONE_LAUNCH
  local uint before;
  if (is_last_group(arrivals, &before))
    finish(partials, r, count, n, shared_moments, shared_products);
#endif
}

kernel FIXED_GROUP(GROUP, 1) void correlate_finish(global const real *partials, global storage *r,
                                                   index_t count, index_t n) {
  local REAL(4) shared_moments[GROUP];
  local real shared_products[GROUP];
  finish(partials, r, count, n, shared_moments, shared_products);
}
