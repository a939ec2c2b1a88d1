/* CLBlast's convolution takes each channel as a plane, and has no bias, ReLU or groups. So one
   kernel splits x into planes, and another gathers y from them and finishes it. Both are timed. A
   depthwise layer takes a call for each channel. */
#include "peers/clblast_conv.h"

#include "benchmarks/network/conv_layer_problem.h"
#include "peers/clblast_status.h"

/* Planes are ordered by group, image, and channel within the group. Weights are split in the same
   way, with a filter for an image. */
static const char source[] =
    "uint in_planes(uint at, uint pixels, uint channels, uint in_group) {\n"
    "  uint images = get_global_size(0) / pixels / channels;\n"
    "  uint channel = at % channels, pixel = at / channels % pixels, image = at / channels / "
    "pixels;\n"
    "  uint plane = (channel / in_group * images + image) * in_group + channel % in_group;\n"
    "  return plane * pixels + pixel;\n"
    "}\n"
    "kernel void split(global const float *x, global float *planes,\n"
    "                  uint pixels, uint channels, uint in_group) {\n"
    "  uint at = get_global_id(0);\n"
    "  planes[in_planes(at, pixels, channels, in_group)] = x[at];\n"
    "}\n"
    "kernel void finish(global float *y, global const float *planes,\n"
    "                   uint pixels, uint channels, uint in_group, global const float *bias) {\n"
    "  uint at = get_global_id(0);\n"
    "  y[at] = max(planes[in_planes(at, pixels, channels, in_group)] + bias[at % channels], "
    "0.0f);\n"
    "}\n";

typedef struct {
  cl_program program;
  cl_kernel split, finish;
} library_state;

static uint64_t groups_of(const conv_problem *p) {
  return p->is_depthwise ? p->channels : 1;
}

static void prepare(cls_job *job, const cls_opencl *opencl, void *state) {
  library_state *self = state;
  cl_int status = CL_SUCCESS;
  self->program =
      clCreateProgramWithSource(opencl->context, 1, (const char *[]){source}, NULL, &status);
  if (status == CL_SUCCESS)
    status = clBuildProgram(self->program, 1, &opencl->device, "-w", NULL, NULL);
  if (status == CL_SUCCESS)
    self->split = clCreateKernel(self->program, "split", &status);
  if (status == CL_SUCCESS)
    self->finish = clCreateKernel(self->program, "finish", &status);
  clblast_check(job, "building the kernels around CLBlast's", status);
}

static void set_buffer(cls_job *job, cl_kernel kernel, cl_uint position, const char *name) {
  cl_mem buffer = cls_memory_object(job, name);
  clblast_check(job, "clSetKernelArg", clSetKernelArg(kernel, position, sizeof(cl_mem), &buffer));
}

/* Enqueues either kernel, between a buffer with `pixels` in each image and its planes. */
static void rearrange(cls_job *job, cl_command_queue queue, cl_kernel kernel, const char *buffer,
                      const char *planes, uint64_t pixels, uint64_t channels) {
  conv_problem p = conv_problem_of(job);
  cl_uint sizes[] = {(cl_uint)pixels, (cl_uint)channels, (cl_uint)(channels / groups_of(&p))};
  size_t count = (size_t)(p.batch * pixels * channels);
  set_buffer(job, kernel, 0, buffer);
  set_buffer(job, kernel, 1, planes);
  for (cl_uint at = 0; at < CLS_LENGTH(sizes); at++)
    clblast_check(job, "clSetKernelArg", clSetKernelArg(kernel, 2 + at, sizeof *sizes, &sizes[at]));
  clblast_check(job, "clEnqueueNDRangeKernel",
                clEnqueueNDRangeKernel(queue, kernel, 1, NULL, &count, NULL, 0, NULL, NULL));
}

static void enqueue(cls_job *job, const cls_opencl *opencl, void *state) {
  const library_state *self = state;
  conv_problem p = conv_problem_of(job);
  cl_command_queue queue = opencl->queue;
  size_t groups = (size_t)groups_of(&p), side = (size_t)p.side, stride = (size_t)p.stride;
  size_t channels = (size_t)p.channels / groups, filters = (size_t)p.filters / groups;
  rearrange(job, queue, self->split, "x", "x_planes", p.rows * p.columns, p.channels);
  int status = CLBlastSuccess;
  for (size_t group = 0; group < groups && status == CLBlastSuccess; group++)
    status = CLBlastSconvgemm(
        CLBlastKernelModeCrossCorrelation, channels, (size_t)p.rows, (size_t)p.columns, side, side,
        side / 2, side / 2, stride, stride, 1, 1, filters, (size_t)p.batch,
        cls_memory_object(job, "x_planes"), group * (size_t)(p.batch * p.rows * p.columns),
        cls_memory_object(job, "w_planes"), group * side * side, cls_memory_object(job, "y_planes"),
        group * (size_t)conv_pixels(&p), &queue, NULL);
  clblast_check(job, "CLBlast's convgemm", status);
  set_buffer(job, self->finish, 5, "bias");
  rearrange(job, queue, self->finish, "y", "y_planes", p.out_rows * p.out_columns, p.filters);
}

static void release(void *state) {
  const library_state *self = state;
  if (self->split)
    clReleaseKernel(self->split);
  if (self->finish)
    clReleaseKernel(self->finish);
  if (self->program)
    clReleaseProgram(self->program);
  CLBlastClearCache(); /* frees cached programs, which hold the context */
}

void clblast_conv_plan(cls_job *job) {
  conv_problem p = conv_problem_of(job);
  uint64_t weights = p.filters * p.terms;
  double pixels = (double)p.batch * (double)p.rows * (double)p.columns;
  if (job->precision == CLS_FP16)
    cls_skip(job, "CLBlast sums halves in fp16, and this benchmark's sums are fp32");
  else if (pixels * (double)cls_max(p.channels, p.filters) > INT32_MAX || weights > INT32_MAX)
    cls_skip(job, "CLBlast takes arrays of fewer than 2^31 elements");
  cls_declare(job, .name = "x_planes", .role = CLS_SCRATCH,
              .shape = {p.batch, p.channels, p.rows, p.columns});
  cls_declare(job, .name = "y_planes", .role = CLS_SCRATCH, .shape = {p.filters, conv_pixels(&p)});
  cls_declare(job, .name = "w_planes", .role = CLS_PACKED, .shape = {weights});
  cls_program_text(job, "planes.cl", source);
  cls_launch_packing(job, "split", cls_range_1d(weights, 0), cls_arg_buffer("w"),
                     cls_arg_buffer("w_planes"),
                     cls_arg_scalar(CLS_UINT32, (double)(p.side * p.side)),
                     cls_arg_scalar(CLS_UINT32, (double)p.channels),
                     cls_arg_scalar(CLS_UINT32, p.is_depthwise ? 1 : (double)p.channels));
  cls_use_step(job, prepare, enqueue, release, cls_allocate(job, 1, sizeof(library_state)));
}
