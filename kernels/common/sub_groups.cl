/* Enables the sub-group functions, or else does not compile. A sub-group may have any size, and a
   group's last may be smaller than the others. */
#if defined(cl_khr_subgroups)
#pragma OPENCL EXTENSION cl_khr_subgroups : enable
#elif !defined(cl_intel_subgroups) && !defined(__opencl_c_subgroups)
#error no sub-groups
#endif
