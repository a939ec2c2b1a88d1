/* Combines one value from each of GROUP work-items.

   Barriers order every step, so nothing relies on work-items running in lock step. The first
   SUB_GROUP work-items each fold a column of the values, then one folds those: two barriers, where
   a tree needs one for each level. */
#ifndef REDUCE_CL
#define REDUCE_CL

#include "common/types.cl"

#define REDUCTION(name, type, combine, for_all)                                                    \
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
    if (for_all || item == 0) {                                                                    \
      value = shared[0];                                                                           \
      for (uint at = 1; at < SUB_GROUP; at++)                                                      \
        value = combine(value, shared[at]);                                                        \
    }                                                                                              \
    return value;                                                                                  \
  }

/* Each defines `type name(type value, local type *shared)`. `shared` holds GROUP items, and serves
   one call. The result is valid in work-item 0, or in all. */
#define DEFINE_REDUCTION(name, type, combine) REDUCTION(name, type, combine, false)
#define DEFINE_REDUCTION_FOR_ALL(name, type, combine) REDUCTION(name, type, combine, true)

#endif
