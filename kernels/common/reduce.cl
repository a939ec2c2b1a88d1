/* Combines one value from each of GROUP work-items.

   Barriers order every step, so nothing relies on work-items running in lock step. The first
   SUB_GROUP work-items each fold a column of the values, then one folds those: two barriers, where
   a tree needs one for each level. */
#ifndef REDUCE_CL
#define REDUCE_CL

#include "common/types.cl"

/* Defines `type name(type value, local type *shared)`, whose result is valid in work-item 0.
   `shared` holds GROUP items. */
#define DEFINE_REDUCTION(name, type, combine)                                                      \
  type name(type value, local type *shared) {                                                      \
    if (GROUP == 1)                                                                                \
      return value;                                                                                \
    const uint item = get_local_id(0);                                                             \
    shared[item] = value;                                                                          \
    barrier(CLK_LOCAL_MEM_FENCE);                                                                  \
    if (item < SUB_GROUP) {                                                                        \
      for (uint at = SUB_GROUP; at < GROUP; at += SUB_GROUP)                                       \
        value = combine(value, shared[item + at]);                                                 \
      shared[item] = value;                                                                        \
    }                                                                                              \
    barrier(CLK_LOCAL_MEM_FENCE);                                                                  \
    if (item == 0)                                                                                 \
      for (uint at = 1; at < SUB_GROUP; at++)                                                      \
        value = combine(value, shared[at]);                                                        \
    return value;                                                                                  \
  }

/* Hands work-item 0's value to the others, and leaves `shared` free for the next reduction. */
INLINED real share_first(real value, local real *shared) {
  if (GROUP == 1)
    return value;
  if (get_local_id(0) == 0)
    shared[0] = value;
  barrier(CLK_LOCAL_MEM_FENCE);
  value = shared[0];
  barrier(CLK_LOCAL_MEM_FENCE);
  return value;
}

#endif
