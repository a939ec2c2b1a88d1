/* The three products of Bluestein's algorithm, for transforms that no single pass can convolve.
   bluestein.c explains it, and launches one of these for each:

                      FROM_POINTS  TO_POINTS  CONJUGATES
     x chirp, padded  n            m          no
     x filter         m            m          the product
     x chirp, cropped m            n          the source

   A work-item writes WIDTH neighbouring points of one transform, or the few that are left of it.

   -D name      Meaning                                       Values
   FROM_POINTS  Points along the axis in the source           1 up
   TO_POINTS    The same in the target                        1 up
   INNER        The distance between neighbours on the axis   1, or an image's width
   WIDTH        Lanes in a vector                             1 on a GPU */
#include "fourier/memory.cl"

#define PADS (FROM_POINTS < TO_POINTS)
#define CROPS (FROM_POINTS > TO_POINTS)
#define TARGET_SIZE ((index_t)TO_POINTS * INNER)
#define COMMON_SIZE ((index_t)(PADS ? FROM_POINTS : TO_POINTS) * INNER)
#define ITEMS ((TARGET_SIZE + WIDTH - 1) / WIDTH)

FORCE_INLINE point weigh(point value, point factor) {
  const point product = multiply(CROPS ? conjugate(value) : value, factor);
  return PADS || CROPS ? product : conjugate(product);
}

/* Transforms start `hop` points apart in the source, which may be the target. */
kernel void fourier_weigh(global const storage *source, global storage *target,
                          global const real *restrict factors, index_t transforms, index_t hop) {
  const index_t item = get_global_id(0), first = item % ITEMS * WIDTH, transform = item / ITEMS;
  if (transform >= transforms)
    return;
  source += 2 * (transform * hop + first);
  target += 2 * (transform * TARGET_SIZE + first);
  if (first + WIDTH <= COMMON_SIZE && first % INNER + WIDTH <= (INNER > 1 ? INNER : WIDTH)) {
    const point factor =
        INNER > 1 ? table_entry(factors, first / INNER) : table_entries(factors, first);
    store_points(weigh(load_points(source), factor), target);
  } else if (first >= COMMON_SIZE && first + WIDTH <= TARGET_SIZE) {
    store_points(make_point(0, 0), target);
  } else {
    for (uint at = 0; at < WIDTH && first + at < TARGET_SIZE; at++) {
      point product = make_point(0, 0);
      if (first + at < COMMON_SIZE)
        product = weigh(load_point(source + 2 * at), table_entry(factors, (first + at) / INNER));
      store_point(product, target + 2 * at);
    }
  }
}
