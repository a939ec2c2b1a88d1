/* Reads the knobs of a shape, and records what images and sub-groups need. */
#include "benchmarks/common/shapes.h"

#include "benchmarks/common/stream.h"

/* In the order of SHAPE_NAMES. */
static const gpu_shape shapes[] = {{0},
                                   {.avoids_local = true, .is_small = true},
                                   {.avoids_local = true, .is_large = true},
                                   {.is_small = true, .reads_image = true},
                                   {.is_large = true, .reads_image = true},
                                   {.uses_sub_groups = true},
                                   {.needs_local = true, .is_large = true}};

gpu_shape choose_shape(cls_job *job, const char *kind, const char *const *candidates) {
  bool is_measured = job->device->is_cpu || cls_has_extension(job, "cl_nv_device_attribute_query");
  cls_value name =
      cls_best_for_kind(job, "shape", kind, is_measured ? CLS_WORDS("usual") : candidates);
  gpu_shape shape = shapes[(size_t)name.number];
  shape.reads_image = cls_knob(job, "image", shape.reads_image);
  shape.uses_sub_groups = cls_knob(job, "sub_groups", shape.uses_sub_groups);
  shape.avoids_local |= shape.reads_image || shape.uses_sub_groups;
  if (shape.uses_sub_groups && !has_sub_groups(job))
    cls_skip(job, "the device has no sub-group functions");
  if (shape.reads_image && cls_arithmetic_type(job->precision) != CLS_FP32)
    cls_skip(job, "the image holds only fp16 or fp32");
  return shape;
}

void define_shape(cls_job *job, gpu_shape shape) {
  if (shape.reads_image)
    cls_define(job, "READS_IMAGE", 1);
  if (shape.uses_sub_groups)
    cls_options(job, "-DSUB_GROUPS %s", newest_language(job));
}

const char *record_image_of(cls_job *job, image_source matrix) {
  uint64_t pixels = cls_divide_up(matrix.columns, 4);
  cls_declare(job, .name = "image", .role = matrix.is_input ? CLS_SCRATCH : CLS_PACKED,
              .is_image = true, .shape = {matrix.rows, pixels, 4});
  cls_program(job, "common/matrix_to_image.cl");
  cls_argument arguments[] = {cls_arg_buffer(matrix.buffer),
                              cls_arg_buffer("image"),
                              cls_arg_index(matrix.rows),
                              cls_arg_index(matrix.columns),
                              cls_arg_index(matrix.is_transposed ? 1 : matrix.columns),
                              cls_arg_index(matrix.is_transposed ? matrix.rows : 1)};
  cls_kernel_call call = {"matrix_to_image", image_range_naive(job, matrix.rows, pixels), arguments,
                          CLS_LENGTH(arguments), false};
  (matrix.is_input ? job->api->call : job->api->call_packing)(job, &call);
  return "image";
}

const char *newest_language(const cls_job *job) {
  unsigned version = job->device->version;
  return version >= 300 ? "-cl-std=CL3.0" : version >= 200 ? "-cl-std=CL2.0" : "";
}

/* From OpenCL 2.1 on, a driver may have sub-groups without listing an extension. */
bool has_sub_groups(cls_job *job) {
  return (job->device->version >= 210 || cls_has_extension(job, "cl_khr_subgroups") ||
          cls_has_extension(job, "cl_intel_subgroups")) &&
         cls_builds(job, "probes/sub_groups.cl", newest_language(job));
}
