/* What the softmax kernels share. A team of GROUP work-items takes a row, or a part of one.
   Dimension 0 runs along the row, and dimension 1 is the row, so a work-group holds TEAMS rows.
   y is of type `real`, which is float in fp16.

   src/benchmarks/network/softmax.c sets:

   -D name       Meaning                            Values                       Knob
   GROUP         Work-items in a team               A power of two; 1 on a CPU
   TEAMS         Teams in a work-group              Its size / GROUP             group
   SUB_GROUP     See common/reduce.cl               A power of two up to GROUP
   WIDTH         Elements in a vector               1, 2, 4, 8, 16               width
   CPU_PATH      The code is shaped for a CPU       Defined or not               path
   BYPASS_CACHE  Vector stores are non-temporal     Defined or not               bypass */
#include "common/reduce.cl"
#include "network/exponential.cl"

DEFINE_REDUCTION_FOR_ALL(reduce_max, real, LARGER)
DEFINE_REDUCTION_FOR_ALL(reduce_sum, real, ADD)

/* The elements of local memory for one call of each function below. */
#define SHARED (2 * TEAMS * GROUP)

INLINED real team_max(real value, local real *shared) {
  return reduce_max(value, shared + get_local_id(1) * GROUP);
}

INLINED real team_sum(real value, local real *shared) {
  return reduce_sum(value, shared + (TEAMS + get_local_id(1)) * GROUP);
}
