/* Adds clFFT to the three transforms, as the variant `clfft`. */
#include "benchmarks/fourier/shape.h"

#include <clFFT.h>

/* The header defines it inline only, which leaves a build without optimisation no definition. */
extern clfftStatus clfftInitSetupData(clfftSetupData *setupData); /* NOLINT(*-redundant-*) */

typedef struct {
  bool is_set_up, has_plan;
  clfftPlanHandle plan;
  cl_mem workspace;
} library_state;

/* clFFT has one state for the whole process, and each slot and each stage of a chain has a plan in
   it. So the first plan sets it up, and the last tears it down. */
static unsigned users;

/* clFFT's status codes include OpenCL's. */
static bool succeeded(cls_job *job, const char *call, int status) {
  if (status == CLFFT_NOTIMPLEMENTED || status == CLFFT_TRANSPOSED_NOTIMPLEMENTED)
    cls_skip(job, "clFFT has no plan for this shape on this device");
  else if (status == CLFFT_INVALID_WORK_GROUP_SIZE)
    cls_skip(job, "clFFT's kernels need larger work-groups");
  else if (status != CLFFT_SUCCESS)
    cls_fail(job, "%s failed with status %d", call, status);
  return status == CLFFT_SUCCESS;
}

#define CALL(job, function, ...) succeeded(job, #function, function(__VA_ARGS__))

static bool make_plan(cls_job *job, const cls_opencl *opencl, library_state *library) {
  fourier_shape shape = fourier_shape_of(job);
  const size_t lengths[] = {(size_t)shape.columns, (size_t)shape.rows};
  cl_command_queue queue = opencl->queue;
  library->has_plan = CALL(job, clfftCreateDefaultPlan, &library->plan, opencl->context,
                           shape.rows > 1 ? CLFFT_2D : CLFFT_1D, lengths);
  return library->has_plan &&
         CALL(job, clfftSetPlanPrecision, library->plan,
              job->precision == CLS_FP64 ? CLFFT_DOUBLE : CLFFT_SINGLE) &&
         CALL(job, clfftSetResultLocation, library->plan, CLFFT_OUTOFPLACE) &&
         CALL(job, clfftSetPlanBatchSize, library->plan, (size_t)shape.count) &&
         CALL(job, clfftSetPlanDistance, library->plan, (size_t)shape.hop,
              (size_t)fourier_points(shape)) &&
         CALL(job, clfftBakePlan, library->plan, 1, &queue, NULL, NULL);
}

static void prepare(cls_job *job, const cls_opencl *opencl, void *state) {
  library_state *library = state;
  clfftSetupData setup;
  size_t bytes = 0;
  library->is_set_up =
      users > 0 || (CALL(job, clfftInitSetupData, &setup) && CALL(job, clfftSetup, &setup));
  users += library->is_set_up;
  if (library->is_set_up && make_plan(job, opencl, library) &&
      CALL(job, clfftGetTmpBufSize, library->plan, &bytes) && bytes > 0) {
    cl_int status = CL_SUCCESS;
    library->workspace = clCreateBuffer(opencl->context, CL_MEM_READ_WRITE, bytes, NULL, &status);
    succeeded(job, "making clFFT's workspace", status);
  }
}

static void enqueue(cls_job *job, const cls_opencl *opencl, void *state) {
  const library_state *library = state;
  cl_command_queue queue = opencl->queue;
  cl_mem x = cls_memory_object(job, "x"), y = cls_memory_object(job, "y");
  CALL(job, clfftEnqueueTransform, library->plan, CLFFT_FORWARD, 1, &queue, 0, NULL, NULL, &x, &y,
       library->workspace);
}

static void release(void *state) {
  library_state *library = state;
  if (library->workspace)
    clReleaseMemObject(library->workspace);
  if (library->has_plan)
    clfftDestroyPlan(&library->plan);
  if (library->is_set_up && --users == 0)
    clfftTeardown(); /* frees cached programs, which hold the context */
}

static bool has_radices_for(uint64_t length) {
  enum { LARGEST_RADIX = 13 };
  for (uint64_t prime = 2; prime <= LARGEST_RADIX; prime++)
    while (length % prime == 0)
      length /= prime;
  return length == 1;
}

static void plan(cls_job *job) {
  fourier_shape shape = fourier_shape_of(job);
  if (job->precision == CLS_FP16)
    cls_skip(job, "clFFT has no fp16");
  else if (!has_radices_for(fourier_points(shape)))
    cls_skip(job, "clFFT takes no length with a prime factor above 13");
  else if (shape.count * cls_max(shape.hop, fourier_points(shape)) > INT32_MAX)
    cls_skip(job, "clFFT takes buffers of fewer than 2^31 points");
  else
    cls_use_step(job, prepare, enqueue, release, cls_allocate(job, 1, sizeof(library_state)));
}

const cls_plugin cls_plugin_entry = {
    .interface_version = CLS_INTERFACE_VERSION,
    .variants = FOURIER_PEER_VARIANTS("clfft", "The clFFT library, in fp32 and fp64", plan)};
