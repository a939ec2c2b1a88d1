/* Never run. It builds where the instruction of last_group.cl exists. */
#include "common/last_group.cl"

kernel void last_group_trial(global uint *arrivals, global uint *answer) {
  local uint before;
  *answer = is_last_group(arrivals, &before);
}
