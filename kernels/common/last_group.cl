/* Finds the group that finishes last, which may then read what work-item 0 of each group wrote.
   OpenCL 1.2 orders nothing between groups, so this is PTX. */
#ifndef LAST_GROUP_CL
#define LAST_GROUP_CL

#ifndef __NV_CL_C_VERSION
#error Other compilers may accept PTX, and crash on it later.
#endif

/* Every work-item must call this. `arrivals` counts finished groups: it starts at zero, and the
   last increment wraps it to zero for the next launch. `before` is scratch. */
bool is_last_group(global uint *arrivals, local uint *before) {
  const uint others = get_num_groups(0) - 1;
  if (get_local_id(0) == 0) {
    uint found;
    __asm__ volatile("atom.acq_rel.gpu.global.inc.u32 %0, [%1], %2;"
                     : "=r"(found)
                     : "l"((ulong)arrivals), "r"(others)
                     : "memory");
    *before = found;
  }
  barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
  return *before == others;
}

#endif
