/* OpenCL's functions, loaded at run time so that the program starts without them. */
#ifndef OPENCL_API_H
#define OPENCL_API_H

#define CL_TARGET_OPENCL_VERSION 300
#define CL_USE_DEPRECATED_OPENCL_1_1_APIS
#define CL_USE_DEPRECATED_OPENCL_1_2_APIS

#include "base/failure.h"

#include <CL/cl.h>
#include <CL/cl_ext.h>

/* Each function, with whether a library is useless without it. The optional ones came or went
   after OpenCL 1.1: check the device's version, and the pointer, before calling them. */
/* clang-format off */
#define EACH_OPENCL_FUNCTION(X) \
  X(BuildProgram, true) \
  X(CreateBuffer, true) \
  X(CreateCommandQueue, true) \
  X(CreateContext, true) \
  X(CreateImage, false) \
  X(CreateImage2D, false) \
  X(CreateKernel, true) \
  X(CreateProgramWithBinary, true) \
  X(CreateProgramWithSource, true) \
  X(CreateSampler, true) \
  X(CreateSubBuffer, false) \
  X(EnqueueCopyBuffer, true) \
  X(EnqueueMapBuffer, true) \
  X(EnqueueMapImage, true) \
  X(EnqueueMarkerWithWaitList, false) \
  X(EnqueueNDRangeKernel, true) \
  X(EnqueueReadBuffer, true) \
  X(EnqueueReadImage, true) \
  X(EnqueueUnmapMemObject, true) \
  X(EnqueueWriteBuffer, true) \
  X(EnqueueWriteImage, true) \
  X(Finish, true) \
  X(GetDeviceIDs, true) \
  X(GetDeviceInfo, true) \
  X(GetEventInfo, true) \
  X(GetEventProfilingInfo, true) \
  X(GetExtensionFunctionAddressForPlatform, false) \
  X(GetKernelArgInfo, false) \
  X(GetKernelInfo, true) \
  X(GetKernelWorkGroupInfo, true) \
  X(GetPlatformIDs, true) \
  X(GetPlatformInfo, true) \
  X(GetProgramBuildInfo, true) \
  X(GetProgramInfo, true) \
  X(GetSupportedImageFormats, true) \
  X(ReleaseCommandQueue, true) \
  X(ReleaseContext, true) \
  X(ReleaseEvent, true) \
  X(ReleaseKernel, true) \
  X(ReleaseMemObject, true) \
  X(ReleaseProgram, true) \
  X(ReleaseSampler, true) \
  X(SetKernelArg, true) \
  X(SetMemObjectDestructorCallback, false)
/* clang-format on */

#define OPENCL_POINTER(name, required) __typeof__(cl##name) *name;
typedef struct {
  EACH_OPENCL_FUNCTION(OPENCL_POINTER)
} opencl_api;

extern opencl_api cl;

/* Fills `cl` from the given library, or with NULL from the first usual one that lists a platform.
   The error lists every attempt. */
bool opencl_load(const char *path, failure *error);

/* A function of the loaded library that is not in `cl`; NULL if the library has none. */
void *opencl_symbol(const char *name);

/* Whether `status` is success; otherwise records "CALL failed: CL_NAME (code)". */
bool opencl_ok(cl_int status, const char *call, failure *error);

/* OPENCL(error, Finish, queue), for the functions that return their status. */
#define OPENCL(error, name, ...) opencl_ok(cl.name(__VA_ARGS__), "cl" #name, (error))

#endif
