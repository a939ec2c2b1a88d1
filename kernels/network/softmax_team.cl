/* What the softmax kernels share. A team of GROUP work-items takes a row or a part of one, and a
   group has TEAMS of them. y is of type `real`. */
#include "common/reduce.cl"
#include "network/exponential.cl"

DEFINE_REDUCTION_FOR_ALL(team_max, real, LARGER)
DEFINE_REDUCTION_FOR_ALL(team_sum, real, ADD)

#define SHARED (2 * TEAMS * GROUP) /* for one reduction of each kind */
#define TEAM_MAX(value, shared) team_max(value, shared + get_local_id(1) * GROUP)
#define TEAM_SUM(value, shared) team_sum(value, shared + (TEAMS + get_local_id(1)) * GROUP)
