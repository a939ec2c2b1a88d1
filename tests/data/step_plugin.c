/* A benchmark whose work is a call to a library: here, to OpenCL's own copy command. */
#include <CL/cl.h>
#include <clsuite.h>

static void plan(cls_job *job) {
  cls_declare(job, .name = "x", .role = CLS_INPUT, .shape = {job->size[0]});
  cls_declare(job, .name = "y", .role = CLS_OUTPUT, .shape = {job->size[0]});
}

static void prepare(cls_job *job, const cls_opencl *opencl, void *state) {
  (void)opencl;
  *(size_t *)state = job->size[0] * cls_type_bytes(job->precision);
}

static void enqueue(cls_job *job, const cls_opencl *opencl, void *state) {
  if (clEnqueueCopyBuffer(opencl->queue, cls_memory_object(job, "x"), cls_memory_object(job, "y"),
                          0, 0, *(size_t *)state, 0, NULL, NULL))
    cls_fail(job, "the copy failed");
}

static void call_library(cls_job *job) {
  cls_use_step(job, prepare, enqueue, .state = cls_allocate(job, 1, sizeof(size_t)));
}

static void verify(cls_job *job) {
  cls_expect_bytes(job, "y", cls_data(job, "x"));
}

static const cls_benchmark pass_on = {
    .interface_version = CLS_INTERFACE_VERSION,
    .name = "pass-on",
    .summary = "y = x",
    .default_size = "1024",
    .precisions = CLS_FLOATS,
    .variants = (const cls_variant[]){{"library", "A copy command", call_library}, {0}},
    .plan = plan,
    .verify = verify,
};

const cls_plugin cls_plugin_entry = {CLS_INTERFACE_VERSION,
                                     (const cls_benchmark *const[]){&pass_on, NULL}, NULL};
