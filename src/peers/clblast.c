/* Adds CLBlast to gemm and conv-layer, as the variant `clblast`. */
#include "benchmarks/algebra/gemm_problem.h"
#include "peers/clblast_conv.h"
#include "peers/clblast_status.h"

/* Unless it is given a workspace, the library would allocate one inside every timed call. */
typedef struct {
  cl_mem workspace;
} library_state;

static CLBlastTranspose transpose(bool transposed) {
  return transposed ? CLBlastTransposeYes : CLBlastTransposeNo;
}

/* The first arguments of every call, and the row lengths of a and b. */
#define SHAPE(p)                                                                                   \
  CLBlastLayoutRowMajor, transpose((p).trans_a), transpose((p).trans_b), (size_t)(p).m,            \
      (size_t)(p).n, (size_t)(p).k
#define PITCH_A(p) (size_t)((p).trans_a ? (p).m : (p).k)
#define PITCH_B(p) (size_t)((p).trans_b ? (p).k : (p).n)

static void prepare(cls_job *job, const cls_opencl *opencl, void *state) {
  gemm_problem p = gemm_problem_of(job);
  cl_command_queue queue = opencl->queue;
  size_t bytes = 0;
  cl_int status =
      (job->precision == CLS_FP64 ? CLBlastDGemmTempBufferSize : CLBlastSGemmTempBufferSize)(
          SHAPE(p), 0, PITCH_A(p), 0, PITCH_B(p), 0, (size_t)p.n, &queue, &bytes);
  if (status == CL_SUCCESS && bytes > 0)
    ((library_state *)state)->workspace =
        clCreateBuffer(opencl->context, CL_MEM_READ_WRITE, bytes, NULL, &status);
  clblast_check(job, "making CLBlast's workspace", status);
}

static void enqueue(cls_job *job, const cls_opencl *opencl, void *state) {
  gemm_problem p = gemm_problem_of(job);
  cl_command_queue queue = opencl->queue;
  cl_mem a = cls_memory_object(job, "a"), b = cls_memory_object(job, "b");
  cl_mem c = cls_memory_object(job, "c"), workspace = ((library_state *)state)->workspace;
  if (p.beta != 0) { /* BLAS adds to c in place */
    size_t bytes = (size_t)(p.m * p.n) * cls_type_bytes(job->precision);
    clblast_check(
        job, "clEnqueueCopyBuffer",
        clEnqueueCopyBuffer(queue, cls_memory_object(job, "c0"), c, 0, 0, bytes, 0, NULL, NULL));
  }
#define GEMM(function, real)                                                                       \
  function(SHAPE(p), (real)p.alpha, a, 0, PITCH_A(p), b, 0, PITCH_B(p), (real)p.beta, c, 0,        \
           (size_t)p.n, &queue, NULL, workspace)
  clblast_check(job, "CLBlast's gemm",
                job->precision == CLS_FP64 ? GEMM(CLBlastDgemmWithTempBuffer, double)
                                           : GEMM(CLBlastSgemmWithTempBuffer, float));
}

static void release(void *state) {
  cl_mem workspace = ((library_state *)state)->workspace;
  if (workspace)
    clReleaseMemObject(workspace);
  CLBlastClearCache(); /* frees cached programs, which hold the context */
}

static void plan(cls_job *job) {
  gemm_problem p = gemm_problem_of(job);
  if (job->precision == CLS_FP16)
    cls_skip(job, "CLBlast sums halves in fp16, and this benchmark's sums are fp32");
  else if (!cls_is_float(job->precision))
    cls_skip(job, "CLBlast has no product of integers");
  else if (cls_max(p.m * p.n, cls_max(p.m, p.n) * p.k) > INT32_MAX)
    cls_skip(job, "CLBlast takes matrices of fewer than 2^31 elements");
  else
    cls_use_step(job, prepare, enqueue, release, cls_allocate(job, 1, sizeof(library_state)));
}

const cls_plugin cls_plugin_entry = {
    .interface_version = CLS_INTERFACE_VERSION,
    .variants = (const cls_added_variant[]){
        {"gemm", {"clblast", "The CLBlast library, in fp32 and fp64", plan}},
        {"conv-layer",
         {"clblast", "The CLBlast library's convolution, in fp32", clblast_conv_plan}},
        {0}}};
