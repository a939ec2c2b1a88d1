/* Adds VkFFT to the three transforms, as the variant `vkfft`. */

/* The library is one header of 30,000 lines that writes kernels as text. Optimising it takes
   minutes, and gains nothing that is timed. */
#ifdef __clang__
#pragma clang optimize off
#else
#pragma GCC optimize("O0")
#endif

#include "benchmarks/fourier/shape.h"

#define VKFFT_BACKEND 3 /* OpenCL */
#include <vkFFT.h>

/* The library keeps pointers to all of these. */
typedef struct {
  VkFFTApplication application;
  bool is_initialised;
  cls_opencl opencl;
  cl_mem x, y;
  uint64_t x_bytes, y_bytes;
} library_state;

static bool succeeded(cls_job *job, const char *call, VkFFTResult status) {
  if (status == VKFFT_ERROR_UNSUPPORTED_FFT_LENGTH || status == VKFFT_ERROR_UNSUPPORTED_RADIX ||
      status == VKFFT_ERROR_UNSUPPORTED_FFT_OMIT)
    cls_skip(job, "VkFFT has no plan for this shape on this device (%d)", (int)status);
  else if (status != VKFFT_SUCCESS)
    cls_fail(job, "%s failed with status %d", call, (int)status);
  return status == VKFFT_SUCCESS;
}

static void prepare(cls_job *job, const cls_opencl *opencl, void *state) {
  library_state *library = state;
  fourier_shape shape = fourier_shape_of(job);
  uint64_t points = fourier_points(shape), point_bytes = 2 * cls_type_bytes(job->precision);
  *library = (library_state){.opencl = *opencl,
                             .x = cls_memory_object(job, "x"),
                             .y = cls_memory_object(job, "y"),
                             .x_bytes = ((shape.count - 1) * shape.hop + points) * point_bytes,
                             .y_bytes = shape.count * points * point_bytes};
  VkFFTConfiguration configuration = {
      .FFTdim = shape.rows > 1 ? 2 : 1,
      .size = {shape.columns, shape.rows, 1},
      .numberBatches = shape.count,
      .platform = &library->opencl.platform,
      .device = &library->opencl.device,
      .context = &library->opencl.context,
      .doublePrecision = job->precision == CLS_FP64,
      .makeForwardPlanOnly = 1,
      .isInputFormatted = 1,
      .inputBuffer = &library->x,
      .inputBufferSize = &library->x_bytes,
      .inputBufferStride = {shape.rows > 1 ? shape.columns : shape.hop, shape.hop, shape.hop},
      .buffer = &library->y,
      .bufferSize = &library->y_bytes};
  /* A failed call cleans up after itself. */
  library->is_initialised =
      succeeded(job, "initializeVkFFT", initializeVkFFT(&library->application, configuration));
}

static void enqueue(cls_job *job, const cls_opencl *opencl, void *state) {
  enum { FORWARD = -1 };
  library_state *library = state;
  cl_command_queue queue = opencl->queue;
  VkFFTLaunchParams launch = {.commandQueue = &queue};
  succeeded(job, "VkFFTAppend", VkFFTAppend(&library->application, FORWARD, &launch));
}

static void release(void *state) {
  library_state *library = state;
  if (library->is_initialised)
    deleteVkFFT(&library->application);
}

static void plan(cls_job *job) {
  if (job->precision == CLS_FP16)
    cls_skip(job, "VkFFT has no fp16 on OpenCL");
  else if (fourier_points(fourier_shape_of(job)) == 1)
    cls_skip(job, "VkFFT has no transform of one point");
  else
    cls_use_step(job, prepare, enqueue, release, cls_allocate(job, 1, sizeof(library_state)));
}

const cls_plugin cls_plugin_entry = {
    .interface_version = CLS_INTERFACE_VERSION,
    .variants = FOURIER_PEER_VARIANTS("vkfft", "The VkFFT library, in fp32 and fp64", plan)};
