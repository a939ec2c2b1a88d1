/* The device's side of a transfer. */
#include "common/types.cl"

/* Each work-item copies `run` blocks of 16 bytes; the first also copies the odd bytes at the end.
 */
kernel void copy_bytes(global const uchar *from, global uchar *to, index_t bytes, index_t run) {
  const index_t first = get_global_id(0) * run, end = min(first + run, bytes / 16);
  for (index_t at = first; at < end; at++)
    ((global uint4 *)to)[at] = ((global const uint4 *)from)[at];
  if (first == 0)
    for (index_t at = bytes / 16 * 16; at < bytes; at++)
      to[at] = from[at];
}

/* Reads a byte of every page, which makes a driver finish a migration that it put off. */
kernel void touch_pages(global const uchar *x, global uchar *touched, index_t pages) {
  const index_t page = get_global_id(0);
  if (page < pages)
    touched[page] = x[page * PAGE];
}
