/* Reaches the instructions that only NVIDIA's sm_90a target has, such as wgmma.

   NVIDIA's OpenCL compiler targets sm_90, which refuses them, and no build option changes that. So
   a kernel writes each as a PTX comment that starts with "//@sm_90a ". The built program's binary
   is PTX text that still holds those comments, with their operands filled in. It is edited here,
   and then built again as a binary. */
#ifndef OPENCL_RETARGET_H
#define OPENCL_RETARGET_H

#include "base/failure.h"
#include "base/text.h"

/* Whether OpenCL C source, with its includes expanded, has a string that starts with the mark. */
bool retarget_is_needed(const char *source);

/* Adds `ptx` to `edited` with the target changed and the marks removed. Fails unless `ptx` is for
   sm_90, and recent enough. */
bool retarget_ptx(text *edited, const char *ptx, failure *error);

#endif
