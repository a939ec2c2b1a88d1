/* The device's side of the transfer probe: kernels that produce the data or check that it arrived.

   -D name  Meaning          Values  Set by
   PAGE     Bytes in a page  4096    src/benchmarks/probes/transfer.c */
#include "common/types.cl"

/* Each work-item copies `run` consecutive blocks of 16 bytes. The first also copies the tail. */
kernel void copy_bytes(global const uchar *from, global uchar *to, index_t bytes, index_t run) {
  const index_t first = get_global_id(0) * run, end = min(first + run, bytes / 16);
  for (index_t at = first; at < end; at++)
    ((global uint4 *)to)[at] = ((global const uint4 *)from)[at];
  if (first == 0)
    for (index_t at = bytes / 16 * 16; at < bytes; at++)
      to[at] = from[at];
}

/* Each work-item reads a byte of one page, which makes a driver finish a deferred migration. */
kernel void touch_pages(global const uchar *x, global uchar *touched, index_t pages) {
  const index_t page = get_global_id(0);
  if (page < pages)
    touched[page] = x[page * PAGE];
}
