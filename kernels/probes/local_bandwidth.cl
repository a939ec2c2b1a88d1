/* Sums words from a table in local memory. The kernel read_local_N reads vectors of N words.

   In each iteration a work-item reads UNROLL vectors, GAP apart:

       table[item % SPREAD + loop * stride % SPREAD + read * GAP]

   Neighbouring work-items read neighbouring vectors, so hardware cannot broadcast one read to a
   wavefront. `stride` is known only at run time, so the compiler cannot reuse a read either.

   src/benchmarks/probes/local_bandwidth.c sets these, in vectors. None has a knob.

   -D name  Meaning                            Values
   SPREAD   Distinct starting positions        64
   UNROLL   Reads in the loop's body           Even; 32
   GAP      The distance between those reads   3
   TABLE    The table's length                 At least 2 SPREAD + UNROLL x GAP
   WIDEST   The largest N whose table fits     Up to 16. Wider kernels are never launched, and get
                                               no table, so that the program still builds */
#include "probes/probe.cl"

#define DEFINE_READER(n)                                                                           \
  kernel void read_local_##n(global const WIDE(uint, n) * x, global uint * sums, uint loops,       \
                             uint stride) {                                                        \
    local WIDE(uint, n) table[n <= WIDEST ? TABLE : 1];                                            \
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
