/* Pearson's correlation coefficient of the images a and b, in one pass over them.

   The images are flat arrays in the tiles of tile_walk.cl. With P groups, group g sums its
   partition: tiles g, g + P, g + 2 P and so on. The last group to finish, or a second launch, adds
   up the partitions.

   The sums are of u and v, which are a and b less a rough mean of each. Otherwise the variance of a
   bright, flat image would be a small difference of large numbers. `moments` are the sums of u, v,
   u u and v v, and `products` is the sum of u v.

   src/benchmarks/image/correlation2d.c sets the -D names of tile_walk.cl, and:

   -D name     Meaning                                 Values                      Knob
   SUB_GROUP   See common/reduce.cl                    A power of two up to GROUP  sub_group
   CPU_PATH    Each sum is a vector                    Defined or not              path
   ONE_LAUNCH  The last group adds up the partitions   Defined for NVIDIA only */
#include "common/reduce.cl"

#ifdef ONE_LAUNCH
#include "common/last_group.cl"
#endif

DEFINE_REDUCTION(group_sum, real, ADD)
DEFINE_REDUCTION(group_sum4, REAL(4), ADD)

/* The mean of four pixels. */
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

/* `partials` has the moments of all `count` partitions, and then their products. */
INLINED void finish(global const real *partials, global storage *r, index_t count, index_t n,
                    local REAL(4) * shared_moments, local real *shared_products) {
  REAL(4) moments = 0;
  real products = 0;
  for (index_t at = get_local_id(0); at < count; at += GROUP) {
    moments += ((global const REAL(4) *)partials)[at];
    products += partials[4 * count + at];
  }
  moments = group_sum4(moments, shared_moments);
  products = group_sum(products, shared_products);
  if (get_local_id(0) == 0)
    STORE(1, coefficient(moments, products, n), r, 0);
}

enum { SUM_U, SUM_V, SUM_UU, SUM_VV, SUM_UV, SUMS };

typedef struct {
  global const storage *a, *b;
  real centre_a, centre_b;
  REAL(WIDTH) vector_sums[SUMS];
  real sums[SUMS];
} walk;

#include "common/tile_walk.cl"

/* On a GPU each lane takes a register, and five vectors of sums would leave few for loads in
   flight, so there the lanes are added up at once. This is a macro because a multiplication and an
   addition are fused only within one expression. */
#if defined(CPU_PATH) && WIDTH > 1
#define ACCUMULATE(state, sum, terms) (state)->vector_sums[sum] += (terms)
#else
#define ACCUMULATE(state, sum, terms) (state)->sums[sum] += FOLD(WIDTH, ADD, terms)
#endif

INLINED void visit_vector(walk *state, size_t at) {
  const REAL(WIDTH) u = LOAD_ALIGNED(WIDTH, state->a, at) - state->centre_a;
  const REAL(WIDTH) v = LOAD_ALIGNED(WIDTH, state->b, at) - state->centre_b;
  ACCUMULATE(state, SUM_U, u);
  ACCUMULATE(state, SUM_V, v);
  ACCUMULATE(state, SUM_UU, (u * u));
  ACCUMULATE(state, SUM_VV, (v * v));
  ACCUMULATE(state, SUM_UV, (u * v));
}

INLINED void visit_element(walk *state, index_t at) {
  const real u = LOAD_ALIGNED(1, state->a, at) - state->centre_a;
  const real v = LOAD_ALIGNED(1, state->b, at) - state->centre_b;
  state->sums[SUM_U] += u;
  state->sums[SUM_V] += v;
  state->sums[SUM_UU] += u * u;
  state->sums[SUM_VV] += v * v;
  state->sums[SUM_UV] += u * v;
}

kernel FIXED_GROUP(GROUP, 1) void correlate_partitions(global const storage *restrict a,
                                                       global const storage *restrict b,
                                                       global real *partials, global storage *r,
                                                       index_t n, global uint *arrivals) {
  local REAL(4) shared_moments[GROUP];
  local real shared_products[GROUP];
  walk state = {a, b, rough_mean(a, n), rough_mean(b, n)};
  const index_t count = get_num_groups(0), partition = get_group_id(0);
  for (index_t start = partition * TILE; start < n; start += count * TILE)
    walk_tile_to_read(&state, start, n);
  UNROLLED for (int sum = 0; sum < SUMS; sum++) {
    state.sums[sum] += FOLD(WIDTH, ADD, state.vector_sums[sum]);
  }
  REAL(4)
  moments = (REAL(4))(state.sums[SUM_U], state.sums[SUM_V], state.sums[SUM_UU], state.sums[SUM_VV]);
  real products = state.sums[SUM_UV];
  moments = group_sum4(moments, shared_moments);
  products = group_sum(products, shared_products);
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
