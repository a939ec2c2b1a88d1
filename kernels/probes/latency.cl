/* Kernels that do next to nothing, or wait for memory. */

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
  /* llvmpipe leaves any loop after 65,535 turns, so a turn takes many links. */
  for (; loads >= 32; loads -= 32) {
    _Pragma("unroll") for (uint link = 0; link < 32; link++) sum += (at = links[at]) + 1;
  }
  for (; loads; loads--)
    sum += (at = links[at]) + 1;
  *cursor = trail[1] = at;
  trail[2] = sum;
}

/* One group reads the first word of every line. */
kernel void sweep(global const uint *links, global uint *swept, uint words, uint line_words) {
  uint sum = 0;
  for (uint at = get_local_id(0) * line_words; at < words; at += get_local_size(0) * line_words)
    sum += links[at];
  swept[get_local_id(0)] = sum;
}
