/* Reduces one value from each of GROUP work-items, through local memory.

   The values form rows of SUB_GROUP. The first SUB_GROUP work-items each reduce a column, and then
   the first row is reduced. That takes two barriers, where a tree needs one for each level, and
   nothing relies on work-items running in lock step.

   -D name    Meaning                                    Values
   GROUP      Work-items along the group's first axis    a multiple of SUB_GROUP
   SUB_GROUP  Columns; unrelated to OpenCL's sub-groups  a power of two

   src/benchmarks/common/stream.c sets SUB_GROUP, for flat arrays from the knob `sub_group`. */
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

/* Each defines `type name(type value, local type *shared)`. `shared` holds GROUP values, and
   needs a barrier before it is used again. The result is valid in work-item 0, or with FOR_ALL in
   every work-item. */
#define DEFINE_REDUCTION(name, type, combine) REDUCTION(name, type, combine, false)
#define DEFINE_REDUCTION_FOR_ALL(name, type, combine) REDUCTION(name, type, combine, true)

#endif
