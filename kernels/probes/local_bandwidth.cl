/* Sums words from local memory, with a kernel for each width.

   Each loop reads UNROLL vectors of a TABLE, at places that move by a stride known only at run
   time. Neighbouring work-items read neighbouring vectors, so no read is shared within a wavefront,
   and none is repeated before the compiler's eyes. */
#include "probes/probe.cl"

#define DEFINE_READER(n)                                                                           \
  kernel void JOIN(read_local_, n)(global const WIDE(uint, n) * x, global uint * sums, uint loops, \
                                   uint stride) {                                                  \
    local WIDE(uint, n) table[TABLE];                                                              \
    for (uint at = get_local_id(0); at < TABLE; at += get_local_size(0))                           \
      table[at] = x[at];                                                                           \
    barrier(CLK_LOCAL_MEM_FENCE);                                                                  \
    local const WIDE(uint, n) *own = table + get_local_id(0) % SPREAD;                             \
    WIDE(uint, n) even = 0, odd = 0;                                                               \
    ROLLED for (uint loop = 0; loop < loops; loop++) {                                             \
      local const WIDE(uint, n) *first = own + loop * stride % SPREAD;                             \
      UNROLLED for (uint at = 0; at < UNROLL * GAP; at += 2 * GAP) {                               \
        even += first[at];                                                                         \
        odd += first[at + GAP];                                                                    \
      }                                                                                            \
    }                                                                                              \
    even += odd;                                                                                   \
    sums[get_global_id(0)] = FOLD(n, ADD, even);                                                   \
  }

EACH_WIDTH(DEFINE_READER)
