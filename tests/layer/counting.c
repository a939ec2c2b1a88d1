/* fail_call=N: each process's Nth call fails. At exit, the trace gets the number of calls and of
   objects that were never released.

   Every argument of these calls is an integer or a pointer, so on 64-bit hosts one wrapper
   signature fits them all. */
#include "layer.h"

enum { NONE = -1, MOST_ARGUMENTS = 10 };

typedef union {
  intptr_t number;
  void *pointer;
} word;

typedef word (*any_call)(word, word, word, word, word, word, word, word, word, word);

typedef enum { RETURNS_STATUS, RETURNS_POINTER, CREATES, RELEASES } effect;

/* The call, its effect, and the positions of the status and the event that it stores. */
/* clang-format off */
#define EACH_CALL(X) \
  X(clBuildProgram, RETURNS_STATUS, NONE, NONE) \
  X(clCreateBuffer, CREATES, 4, NONE) \
  X(clCreateCommandQueue, CREATES, 3, NONE) \
  X(clCreateContext, CREATES, 5, NONE) \
  X(clCreateKernel, CREATES, 2, NONE) \
  X(clCreateProgramWithBinary, CREATES, 6, NONE) \
  X(clCreateProgramWithSource, CREATES, 4, NONE) \
  X(clEnqueueMapBuffer, RETURNS_POINTER, 9, 8) \
  X(clEnqueueNDRangeKernel, RETURNS_STATUS, NONE, 8) \
  X(clEnqueueReadBuffer, RETURNS_STATUS, NONE, 8) \
  X(clEnqueueSVMMap, RETURNS_STATUS, NONE, 7) \
  X(clEnqueueSVMUnmap, RETURNS_STATUS, NONE, 4) \
  X(clEnqueueUnmapMemObject, RETURNS_STATUS, NONE, 5) \
  X(clEnqueueWriteBuffer, RETURNS_STATUS, NONE, 8) \
  X(clFinish, RETURNS_STATUS, NONE, NONE) \
  X(clGetDeviceIDs, RETURNS_STATUS, NONE, NONE) \
  X(clGetDeviceInfo, RETURNS_STATUS, NONE, NONE) \
  X(clGetEventInfo, RETURNS_STATUS, NONE, NONE) \
  X(clGetEventProfilingInfo, RETURNS_STATUS, NONE, NONE) \
  X(clGetKernelInfo, RETURNS_STATUS, NONE, NONE) \
  X(clGetKernelWorkGroupInfo, RETURNS_STATUS, NONE, NONE) \
  X(clGetPlatformIDs, RETURNS_STATUS, NONE, NONE) \
  X(clGetPlatformInfo, RETURNS_STATUS, NONE, NONE) \
  X(clGetProgramInfo, RETURNS_STATUS, NONE, NONE) \
  X(clReleaseCommandQueue, RELEASES, NONE, NONE) \
  X(clReleaseContext, RELEASES, NONE, NONE) \
  X(clReleaseEvent, RELEASES, NONE, NONE) \
  X(clReleaseKernel, RELEASES, NONE, NONE) \
  X(clReleaseMemObject, RELEASES, NONE, NONE) \
  X(clReleaseProgram, RELEASES, NONE, NONE) \
  X(clSVMAlloc, CREATES, NONE, NONE) \
  X(clSVMFree, RELEASES, NONE, NONE) \
  X(clSetKernelArg, RETURNS_STATUS, NONE, NONE) \
  X(clSetKernelArgSVMPointer, RETURNS_STATUS, NONE, NONE)
/* clang-format on */

static dispatch next;
static _Atomic int calls, live_objects;

/* The runner repeats its clock check as often as the machine's speed demands. Only the first pass
   is counted, so that N means the same call in every run. */
static bool is_counted(const char *name, const word *arguments) {
  static _Atomic int spins;
  if (strcmp(name, "clCreateKernel") == 0 && strcmp(arguments[1].pointer, "spin") == 0)
    spins++;
  else if (strstr(name, "clCreateProgram"))
    spins = 0;
  return spins < 2;
}

static word intercept(const char *name, any_call call, effect kind, int status_at, int event_at,
                      const word *a) {
  bool fails = is_counted(name, a) && ++calls == (int)setting_number("fail_call", 0);
  if (fails)
    trace("failed name=%s", name);
  if (fails && kind != RELEASES) { /* a release has its effect, and only reports failure */
    if (status_at != NONE && a[status_at].pointer)
      *(cl_int *)a[status_at].pointer = CL_OUT_OF_HOST_MEMORY;
    return (word){kind == RETURNS_STATUS ? CL_OUT_OF_HOST_MEMORY : 0};
  }
  word result = call(a[0], a[1], a[2], a[3], a[4], a[5], a[6], a[7], a[8], a[9]);
  live_objects += (kind == CREATES && result.pointer) - (kind == RELEASES);
  live_objects += event_at != NONE && a[event_at].pointer;
  return fails ? (word){CL_OUT_OF_HOST_MEMORY} : result;
}

#define WRAPPER(name, kind, status_at, event_at)                                                   \
  static word wrap_##name(word a, word b, word c, word d, word e, word f, word g, word h, word i,  \
                          word j) {                                                                \
    return intercept(#name, (any_call)(void (*)(void))next.name, kind, status_at, event_at,        \
                     (const word[MOST_ARGUMENTS]){a, b, c, d, e, f, g, h, i, j});                  \
  }
EACH_CALL(WRAPPER)

static void report(void) {
  trace("exit calls=%d live=%d", calls, live_objects);
}

#define INSTALL(name, kind, status_at, event_at)                                                   \
  table->name = (__typeof__(table->name))(void (*)(void))wrap_##name;

void install_counting(dispatch *table) {
  next = *table;
  EACH_CALL(INSTALL)
  atexit(report);
}
