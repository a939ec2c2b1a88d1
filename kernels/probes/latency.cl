/* The kernels of launch-latency (mark) and memory-latency (chase, sweep). mark and chase run as one
   work-item, and sweep as one group. They take no -D names. */

/* One step of a prefix sum. Each launch needs the one before, so the result shows that all ran. */
kernel void mark(global const uint *x, global uint *marks, uint position) {
  marks[position] = (position ? marks[position - 1] : 0) + x[position];
}

/* Pointer chasing: each link is the position of the next. `cursor` keeps the position between
   launches, which would otherwise all read the same few lines, and find them in the cache. `trail`
   receives the first position, the last, and a checksum. */
kernel void chase(global const uint *links, global uint *cursor, global uint *trail, uint loads) {
  uint at = *cursor, sum = 0;
  trail[0] = at;
  /* llvmpipe ends any loop after 65,535 iterations, so each iteration follows 32 links. */
  for (; loads >= 32; loads -= 32) {
    _Pragma("unroll") for (uint link = 0; link < 32; link++) sum += (at = links[at]) + 1;
  }
  for (; loads; loads--)
    sum += (at = links[at]) + 1;
  *cursor = trail[1] = at;
  trail[2] = sum;
}

/* Warms the cache, by reading the first word of every line. */
kernel void sweep(global const uint *links, global uint *swept, uint words, uint line_words) {
  uint sum = 0;
  for (uint at = get_local_id(0) * line_words; at < words; at += get_local_size(0) * line_words)
    sum += links[at];
  swept[get_local_id(0)] = sum;
}
