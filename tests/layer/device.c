/* Faults of the device's description and of its compiler.

   limits=zero, no_fp64, system_svm, gpu, name=TEXT, extension=NAME, flat_groups (work-item sizes
     of Nx1x1): what the device says of itself
   listing=crash: listing the devices crashes
   waking=SECONDS: creating a context takes this much longer
   locale=NAME: the driver sets this locale
   compiler=crash|reject: on a target's source
   binaries=crash: making a program from a binary crashes
   sources=FOLDER: keeps each source there, behind a line with its options */
#include "layer.h"

#include <locale.h>
#include <signal.h>
#include <unistd.h>

static dispatch next;

static void crash(void) {
  signal(SIGSEGV, SIG_DFL); /* PoCL's compiler installs a handler */
  raise(SIGSEGV);
}

static cl_int device_info(cl_device_id device, cl_device_info name, size_t size, void *value,
                          size_t *length) {
  if (setting_is("listing", "crash"))
    crash();
  cl_int status = next.clGetDeviceInfo(device, name, size, value, length);
  if (status != CL_SUCCESS || !value)
    return status;
  if (setting_is("limits", "zero") &&
      (name == CL_DEVICE_MAX_COMPUTE_UNITS || name == CL_DEVICE_MAX_WORK_GROUP_SIZE))
    memset(value, 0, size);
  if (setting("system_svm") && name == CL_DEVICE_SVM_CAPABILITIES)
    *(cl_bitfield *)value |= CL_DEVICE_SVM_FINE_GRAIN_SYSTEM;
  if (setting("gpu") && name == CL_DEVICE_TYPE)
    *(cl_device_type *)value = CL_DEVICE_TYPE_GPU;
  if (setting("name") && name == CL_DEVICE_NAME)
    snprintf(value, size, "%s", setting("name"));
  if (setting("flat_groups") && name == CL_DEVICE_MAX_WORK_ITEM_SIZES)
    ((size_t *)value)[1] = ((size_t *)value)[2] = 1;
  if (setting("extension") && name == CL_DEVICE_EXTENSIONS)
    snprintf(strchr(value, '\0'), size - strlen(value), " %s", setting("extension"));
  char *fp64 = name == CL_DEVICE_EXTENSIONS ? strstr(value, "cl_khr_fp64") : NULL;
  if (fp64 && setting("no_fp64"))
    memset(fp64, ' ', strlen("cl_khr_fp64"));
  if (setting("locale") && !setlocale(LC_ALL, setting("locale")))
    abort();
  return status;
}

static cl_context create_context(const cl_context_properties *properties, cl_uint count,
                                 const cl_device_id *devices,
                                 void (*notify)(const char *, const void *, size_t, void *),
                                 void *data, cl_int *status) {
  sleep((unsigned)setting_number("waking", 0));
  return next.clCreateContext(properties, count, devices, notify, data, status);
}

/* Empty for a program made from a binary. The caller frees it. */
static char *source_of(cl_program program) {
  size_t length = 0;
  next.clGetProgramInfo(program, CL_PROGRAM_SOURCE, 0, NULL, &length);
  char *source = calloc(length + 1, 1);
  next.clGetProgramInfo(program, CL_PROGRAM_SOURCE, length, source, NULL);
  return source;
}

static void keep_source(const char *source, const char *options) {
  static _Atomic unsigned count;
  char path[4096];
  snprintf(path, sizeof path, "%s/%d-%u.cl", setting("sources"), getpid(), count++);
  FILE *file = fopen(path, "w");
  fprintf(file, "// %s\n%s", options ? options : "", source);
  fclose(file);
}

static cl_int build(cl_program program, cl_uint count, const cl_device_id *devices,
                    const char *options, void (*notify)(cl_program, void *), void *data) {
  char *source = source_of(program);
  bool is_hit = source[0] && is_target(source) && has_target_options(options ? options : "");
  if (source[0] && setting("sources"))
    keep_source(source, options);
  trace("build from=%s", source[0] ? "source" : "binary");
  free(source);
  if (is_hit && setting_is("compiler", "crash"))
    crash();
  if (is_hit && setting_is("compiler", "reject"))
    options = "-DPRECISION_FP32 -DGROUP=no_such_name -DWIDTH=1 -DUNROLL=1";
  return next.clBuildProgram(program, count, devices, options, notify, data);
}

static cl_program from_binary(cl_context context, cl_uint count, const cl_device_id *devices,
                              const size_t *lengths, const unsigned char **binaries,
                              cl_int *statuses, cl_int *status) {
  if (setting_is("binaries", "crash"))
    crash();
  return next.clCreateProgramWithBinary(context, count, devices, lengths, binaries, statuses,
                                        status);
}

void install_device_faults(dispatch *table) {
  next = *table;
  table->clGetDeviceInfo = device_info;
  table->clCreateContext = create_context;
  table->clBuildProgram = build;
  table->clCreateProgramWithBinary = from_binary;
}
