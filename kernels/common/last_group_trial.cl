/* A feature test that is built and never run: it compiles only where last_group.cl's PTX does. */
#include "common/last_group.cl"

kernel void last_group_trial(global uint *arrivals, global uint *answer) {
  local uint before;
  *answer = is_last_group(arrivals, &before);
}
