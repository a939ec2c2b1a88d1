/* Kernels for one work-item, which do next to nothing, or wait. */

/* Each launch builds on the one before, so that none can be left out. */
kernel void mark(global const uint *x, global uint *marks, uint position) {
  marks[position] = (position ? marks[position - 1] : 0) + x[position];
}

/* Follows links, each the position of the next. The cursor carries on from launch to launch, or
   every launch would find its few lines in the cache. `trail` gets the start, the end and the sum.
 */
kernel void chase(global const uint *links, global uint *cursor, global uint *trail, uint loads) {
  uint at = *cursor, sum = 0;
  trail[0] = at;
  for (; loads; loads--) {
    at = links[at];
    sum += at + 1;
  }
  *cursor = trail[1] = at;
  trail[2] = sum;
}
