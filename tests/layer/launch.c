/* Faults of launches and their timing.

   launch=skip|drop_group|hang|watchdog|crash: on a target kernel, after `after` good launches
   hits=N: only that many launches are hit
   burn=SECONDS: each launch of a target kernel costs this much processor time
   delay=SECONDS: each wait for a target kernel takes this much longer
   queueing=SECONDS: each launch of a target kernel takes this long to queue
   energy=FILE: with `delay`, each such launch adds a joule to this counter, which wraps at ten
   kernel_limit=N: kernels take smaller groups than the device
   resource_limit=N: launches in larger groups fail for lack of resources, though no query says so
   spoil_argument=POSITION: every tenth target launch writes a wrong word to that buffer
   stamps=unset|reversed|per_event, stamp_scale=FACTOR: event stamps are wrong
   slowdown=FACTOR: kernels and copies take longer, on both clocks */
#include "layer.h"

#include <signal.h>
#include <stdatomic.h>
#include <time.h>
#include <unistd.h>

static dispatch next;
static _Atomic bool is_lost;

/* These describe a queue, and each thread has its own. */
static _Thread_local bool is_hung, is_delayed;
static _Thread_local double busy_since; /* 0 while no kernel is queued */

static double read_clock(clockid_t which) {
  struct timespec time;
  clock_gettime(which, &time);
  return (double)time.tv_sec + 1e-9 * (double)time.tv_nsec;
}

static double now(void) {
  return read_clock(CLOCK_MONOTONIC);
}

static void burn_processor_time(void) {
  double until = read_clock(CLOCK_THREAD_CPUTIME_ID) + setting_number("burn", 0);
  while (read_clock(CLOCK_THREAD_CPUTIME_ID) < until) {
  }
}

static void become_busy(void) {
  if (busy_since == 0)
    busy_since = now();
}

static cl_int copy(cl_command_queue queue, cl_mem from, cl_mem to, size_t from_offset,
                   size_t to_offset, size_t bytes, cl_uint waits, const cl_event *wait_list,
                   cl_event *event) {
  become_busy();
  return next.clEnqueueCopyBuffer(queue, from, to, from_offset, to_offset, bytes, waits, wait_list,
                                  event);
}

static void spoil_every_tenth(cl_command_queue queue, cl_kernel kernel) {
  static _Atomic unsigned launches;
  const float wrong = 1234;
  char name[256] = "";
  next.clGetKernelInfo(kernel, CL_KERNEL_FUNCTION_NAME, sizeof name, name, NULL);
  cl_mem buffer = kernel_argument(kernel, (cl_uint)setting_number("spoil_argument", 0));
  if (buffer && is_target(name) && ++launches % 10 == 4)
    next.clEnqueueFillBuffer(queue, buffer, &wrong, sizeof wrong, 0, sizeof wrong, 0, NULL, NULL);
}

static bool is_hit(cl_kernel kernel) {
  static _Atomic unsigned launches;
  char name[256] = "", options[4096] = "";
  if (!setting("launch") && !setting("delay") && !setting("queueing") && !setting("burn") &&
      !setting("trace"))
    return false;
  next.clGetKernelInfo(kernel, CL_KERNEL_FUNCTION_NAME, sizeof name, name, NULL);
  trace("launch name=%s", name);
  cl_program program = NULL;
  cl_device_id device = NULL;
  next.clGetKernelInfo(kernel, CL_KERNEL_PROGRAM, sizeof(cl_program), &program, NULL);
  next.clGetProgramInfo(program, CL_PROGRAM_DEVICES, sizeof(cl_device_id), &device, NULL);
  next.clGetProgramBuildInfo(program, device, CL_PROGRAM_BUILD_OPTIONS, sizeof options, options,
                             NULL);
  if (!is_target(name) || !has_target_options(options))
    return false;
  double number = ++launches - setting_number("after", 0);
  return number > 0 && number <= setting_number("hits", 1e18);
}

static void spend_a_joule(void) {
  static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
  static unsigned joules;
  HOLD(lock);
  FILE *counter = setting("energy") ? fopen(setting("energy"), "w") : NULL;
  if (counter) {
    fprintf(counter, "%u\n", ++joules % 10 * 1000000);
    fclose(counter);
  }
}

static cl_int launch(cl_command_queue queue, cl_kernel kernel, cl_uint axes, const size_t *offset,
                     const size_t *global, const size_t *group, cl_uint waits,
                     const cl_event *wait_list, cl_event *event) {
  size_t range[3] = {1, 1, 1}, items = 1;
  if (axes < 1 || axes > 3)
    return CL_INVALID_WORK_DIMENSION;
  for (cl_uint axis = 0; axis < axes; axis++) {
    range[axis] = global[axis];
    items *= group ? group[axis] : 1;
  }
  if ((double)items > setting_number("kernel_limit", 1e9))
    return CL_INVALID_WORK_GROUP_SIZE;
  if ((double)items > setting_number("resource_limit", 1e9))
    return CL_OUT_OF_RESOURCES;
  if (setting("flat_groups") && group && items > group[0])
    return CL_INVALID_WORK_ITEM_SIZE;
  if (is_hit(kernel)) {
    is_hung = setting_is("launch", "hang");
    is_lost = setting_is("launch", "watchdog");
    is_delayed = true;
    spend_a_joule();
    burn_processor_time();
    if (setting("queueing"))
      usleep((useconds_t)(1e6 * setting_number("queueing", 0)));
    if (setting_is("launch", "crash"))
      raise(SIGKILL);
    if (setting_is("launch", "drop_group"))
      range[axes - 1] -= group ? group[axes - 1] : 1;
    if (setting_is("launch", "skip") || range[axes - 1] == 0)
      return next.clEnqueueMarkerWithWaitList(queue, waits, wait_list, event);
  }
  become_busy();
  cl_int status = next.clEnqueueNDRangeKernel(queue, kernel, axes, offset, range, group, waits,
                                              wait_list, event);
  if (setting("spoil_argument"))
    spoil_every_tenth(queue, kernel);
  return status;
}

static cl_int finish(cl_command_queue queue) {
  if (is_hung)
    for (;;)
      pause();
  cl_int status = next.clFinish(queue);
  if (busy_since > 0) {
    double until = busy_since + (now() - busy_since) * setting_number("slowdown", 1);
    while (now() < until) {
    }
  }
  if (is_delayed)
    usleep((useconds_t)(1e6 * setting_number("delay", 0)));
  busy_since = 0;
  is_delayed = false;
  return is_lost ? CL_OUT_OF_RESOURCES : status;
}

static cl_int group_info(cl_kernel kernel, cl_device_id device, cl_kernel_work_group_info name,
                         size_t size, void *value, size_t *length) {
  cl_int status = next.clGetKernelWorkGroupInfo(kernel, device, name, size, value, length);
  if (name == CL_KERNEL_WORK_GROUP_SIZE && value && setting("kernel_limit"))
    *(size_t *)value = (size_t)setting_number("kernel_limit", 0);
  return status;
}

static cl_int profiling_info(cl_event event, cl_profiling_info name, size_t size, void *value,
                             size_t *length) {
  static _Atomic int64_t origin;
  if (setting_is("stamps", "reversed"))
    name = name == CL_PROFILING_COMMAND_END ? CL_PROFILING_COMMAND_START : CL_PROFILING_COMMAND_END;
  cl_int status = next.clGetEventProfilingInfo(event, name, size, value, length);
  if (status != CL_SUCCESS || !value)
    return status;
  int64_t *stamp = value;
  if (setting_is("stamps", "per_event")) { /* every event starts at the same time */
    int64_t start = 0;
    next.clGetEventProfilingInfo(event, CL_PROFILING_COMMAND_START, sizeof start, &start, NULL);
    *stamp += 5000000000 - start;
  }
  atomic_compare_exchange_strong(&origin, &(int64_t){0}, *stamp);
  double scale = setting_number("stamp_scale", 1) * setting_number("slowdown", 1);
  *stamp =
      setting_is("stamps", "unset") ? 0 : origin + (int64_t)(scale * (double)(*stamp - origin));
  return status;
}

void install_launch_faults(dispatch *table) {
  next = *table;
  table->clEnqueueNDRangeKernel = launch;
  table->clEnqueueCopyBuffer = copy;
  table->clFinish = finish;
  table->clGetKernelWorkGroupInfo = group_info;
  table->clGetEventProfilingInfo = profiling_info;
}
