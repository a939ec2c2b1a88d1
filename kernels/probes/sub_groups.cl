/* Sums a value over a work-group with sub-group functions, for global_bandwidth.cl. The host also
   builds this file alone, to learn whether the device has them. It takes no -D names. */
#include "common/sub_groups.cl"

/* The result is valid in work-item 0. `shared` holds a word for each work-item. */
uint group_sum(uint value, local uint *shared) {
  value = sub_group_reduce_add(value);
  if (get_sub_group_local_id() == 0)
    shared[get_sub_group_id()] = value;
  barrier(CLK_LOCAL_MEM_FENCE);
  uint total = 0;
  if (get_local_id(0) == 0)
    for (uint at = 0; at < get_num_sub_groups(); at++)
      total += shared[at];
  return total;
}
