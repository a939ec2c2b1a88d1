/* clGetKernelArgInfo gives a typedef's name only. To learn what it stands for, the source is built
   again with a kernel added that writes out each type's size and kind. */
#include "execute/parameters.h"

#include "base/elements.h"
#include "base/pixels.h"
#include "base/progress.h"
#include "opencl/program.h"

#include <stdlib.h>

/* The answer for a sampler, in place of a cls_type. */
enum { SAMPLER_KIND = CLS_UINT64 + 1 };

static const struct {
  const char *suffix;
  size_t lanes;
} widths[] = {{"", 1}, {"2", 2}, {"3", 4}, {"4", 4}, {"8", 8}, {"16", 16}};

static bool ask(cl_kernel kernel, cl_uint position, parameter *found) {
  return cl.GetKernelArgInfo &&
         !cl.GetKernelArgInfo(kernel, position, CL_KERNEL_ARG_ADDRESS_QUALIFIER,
                              sizeof found->space, &found->space, NULL) &&
         !cl.GetKernelArgInfo(kernel, position, CL_KERNEL_ARG_TYPE_NAME, LONGEST_NAME - 1,
                              found->type, NULL) &&
         !cl.GetKernelArgInfo(kernel, position, CL_KERNEL_ARG_NAME, LONGEST_NAME - 1, found->name,
                              NULL);
}

/* Whether the type is `base` and `suffix`, or a pointer to that. */
static bool is_named(const parameter *which, const char *base, const char *suffix) {
  size_t length = strlen(base), whole = length + strlen(suffix);
  return strncmp(which->type, base, length) == 0 &&
         strncmp(which->type + length, suffix, whole - length) == 0 &&
         !which->type[whole + strspn(which->type + whole, " *")];
}

/* Of the types that a suite can pass, only images have an access qualifier. */
static void resolve_opaque(cl_kernel kernel, cl_uint position, parameter *which) {
  which->access = CL_KERNEL_ARG_ACCESS_NONE;
  cl.GetKernelArgInfo(kernel, position, CL_KERNEL_ARG_ACCESS_QUALIFIER, sizeof which->access,
                      &which->access, NULL);
  bool is_pointer = strchr(which->type, '*');
  for (cls_image_kind kind = CLS_IMAGE_1D; kind <= CLS_IMAGE_3D && !is_pointer; kind++)
    if (is_named(which, image_type_name(kind), ""))
      which->image_kind = kind;
  which->is_sampler = is_named(which, "sampler_t", "");
  which->is_image =
      which->image_kind || (!is_pointer && which->space == CL_KERNEL_ARG_ADDRESS_GLOBAL &&
                            which->access != CL_KERNEL_ARG_ACCESS_NONE);
}

static void resolve_name(parameter *which, const char *base, cls_type element) {
  for (size_t at = 0; at < CLS_LENGTH(widths); at++) {
    if (is_named(which, base, widths[at].suffix)) {
      which->element = element;
      which->bytes = widths[at].lanes * cls_type_bytes(element);
    }
  }
}

static bool is_unresolved(const parameter *which) {
  return !which->bytes && which->space != CL_KERNEL_ARG_ADDRESS_LOCAL &&
         !is_named(which, "void", "") && !which->is_sampler && !which->image_kind;
}

/* Adds an expression for the cls_type of the elements of clsuite_type, or 0 for a struct. */
static void add_kind_test(text *source, const cls_device *facts, const cls_job *public) {
  for (cls_type type = CLS_FP16; type <= CLS_UINT64; type++) {
    if ((type == CLS_FP64 && !facts->has_fp64) ||
        ((type == CLS_INT64 || type == CLS_UINT64) && !facts->has_int64))
      continue;
    bool has_vectors = type != CLS_FP16 || cls_has_extension(public, "cl_khr_fp16");
    for (size_t at = 0; at < (has_vectors ? CLS_LENGTH(widths) : 1); at++)
      text_format(source, "__builtin_types_compatible_p(clsuite_type, %s%s) ? %d : ",
                  type_name_in_kernels(type), widths[at].suffix, (int)type);
  }
  if (facts->has_images)
    text_format(source,
                "__builtin_types_compatible_p(clsuite_type, sampler_t) ? %d : ", SAMPLER_KIND);
  text_add(source, "0");
}

/* An image has no size, so its answer is its cls_image_kind alone. */
static void add_image_test(text *source, const job *plan, const parameter *image,
                           cl_uint position) {
  bool is_read = image->access == CL_KERNEL_ARG_ACCESS_READ_ONLY;
  const char *access = is_read                                            ? "read_only"
                       : image->access == CL_KERNEL_ARG_ACCESS_WRITE_ONLY ? "write_only"
                                                                          : "read_write";
  bool has_3d = is_read || cls_has_extension(&plan->public, "cl_khr_3d_image_writes");
  text_format(source, "#ifdef __clang__\nclsuite_answers[%u] = ", 2 * position + 1);
  for (cls_image_kind kind = CLS_IMAGE_1D; kind <= (has_3d ? CLS_IMAGE_3D : CLS_IMAGE_2D_ARRAY);
       kind++)
    text_format(source, "__builtin_types_compatible_p(%s, __%s %s) ? %d : ", image->type, access,
                image_type_name(kind), (int)kind);
  text_add(source, "0;\n#endif\n");
}

/* Only Clang can test a type without a compile error for a struct. Others give the size alone. */
static void add_query_kernel(text *source, const job *plan, const parameter *all, cl_uint count) {
  text_add(source, "\n");
  if (cls_has_extension(&plan->public, "cl_khr_fp16"))
    text_add(source, "#pragma OPENCL EXTENSION cl_khr_fp16 : enable\n");
  if (cls_has_extension(&plan->public, "cl_khr_fp64"))
    text_add(source, "#pragma OPENCL EXTENSION cl_khr_fp64 : enable\n");
  text_add(source, "#ifdef __clang__\n#define CLSUITE_KIND(clsuite_type) (");
  add_kind_test(source, &plan->device, &plan->public);
  text_add(source, ")\n#else\n#define CLSUITE_KIND(clsuite_type) 0\n#endif\n"
                   "__kernel void clsuite_types(__global uint *clsuite_answers) {\n");
  for (cl_uint at = 0; at < count; at++) {
    if (!is_unresolved(&all[at]))
      continue;
    if (all[at].is_image) {
      add_image_test(source, plan, &all[at], at);
      continue;
    }
    const char *name = all[at].type;
    bool names_pointer = all[at].space != CL_KERNEL_ARG_ADDRESS_PRIVATE && !strchr(name, '*');
    text type = {0};
    text_format(&type, names_pointer ? "__typeof__(*(%.*s)0)" : "%.*s", (int)strcspn(name, "*"),
                name);
    text_format(source, "clsuite_answers[%u] = sizeof(%s);\n", 2 * at, text_string(&type));
    text_format(source, "clsuite_answers[%u] = CLSUITE_KIND(%s);\n", 2 * at + 1,
                text_string(&type));
    text_free(&type);
  }
  text_add(source, "}\n");
}

static bool run_query(const session *open, cl_program program, cl_uint *answers, size_t bytes) {
  size_t one = 1;
  cl_kernel kernel = cl.CreateKernel(program, "clsuite_types", NULL);
  cl_mem buffer = cl.CreateBuffer(open->context, CL_MEM_COPY_HOST_PTR, bytes, answers, NULL);
  progress(STAGE_RUNNING);
  bool ran = kernel && buffer && !cl.SetKernelArg(kernel, 0, sizeof(cl_mem), &buffer) &&
             !cl.EnqueueNDRangeKernel(open->queue, kernel, 1, NULL, &one, &one, 0, NULL, NULL) &&
             !cl.EnqueueReadBuffer(open->queue, buffer, CL_TRUE, 0, bytes, answers, 0, NULL, NULL);
  if (buffer)
    cl.ReleaseMemObject(buffer);
  if (kernel)
    cl.ReleaseKernel(kernel);
  return ran;
}

static void take_answer(parameter *which, cl_uint bytes, cl_uint kind) {
  if (which->is_image) {
    which->image_kind = kind <= CLS_IMAGE_3D ? (cls_image_kind)kind : 0;
  } else if (kind == SAMPLER_KIND) {
    which->is_sampler = true;
  } else if (kind <= CLS_UINT64) {
    which->bytes = bytes;
    which->element = (cls_type)kind;
  }
}

/* If the query does not build, as for a pointer to an incomplete struct, the types stay unknown. */
static void ask_compiler(execution *run, cl_program built, const char *original, parameter *all,
                         cl_uint count) {
  size_t length = 0;
  cl_device_id id = run->session->device->id;
  cl.GetProgramBuildInfo(built, id, CL_PROGRAM_BUILD_OPTIONS, 0, NULL, &length);
  char *options = heap_allocate(length + 1, 1);
  cl.GetProgramBuildInfo(built, id, CL_PROGRAM_BUILD_OPTIONS, length, options, NULL);
  text source = {0};
  text_add(&source, original);
  add_query_kernel(&source, run->job, all, count);
  progress(STAGE_COMPILING);
  cl_program query = program_try_build(
      run->session, (program_recipe){"types", text_string(&source), options, false});
  cl_uint *answers = heap_allocate(2 * (size_t)count, sizeof *answers);
  if (query && run_query(run->session, query, answers, 2 * (size_t)count * sizeof *answers)) {
    for (size_t at = 0; at < count; at++)
      if (is_unresolved(&all[at]))
        take_answer(&all[at], answers[2 * at], answers[2 * at + 1]);
  }
  free(answers);
  free(options);
  text_free(&source);
}

static void resolve_typedefs(execution *run, cl_kernel kernel, parameter *all, cl_uint count) {
  cl_program built = NULL;
  size_t length = 0;
  if (cl.GetKernelInfo(kernel, CL_KERNEL_PROGRAM, sizeof(cl_program), &built, NULL) ||
      cl.GetProgramInfo(built, CL_PROGRAM_SOURCE, 0, NULL, &length))
    return;
  char *source = heap_allocate(length + 1, 1);
  cl.GetProgramInfo(built, CL_PROGRAM_SOURCE, length, source, NULL);
  /* This line marks the `real` that the runner defines. A source's own could be any type, and so
     could that of a chain's stage. */
  bool real_is_precision = strstr(source, "\n#define real real\n") && !run->job->stage_count;
  bool needs_compiler = false;
  for (cl_uint at = 0; at < count; at++) {
    if (real_is_precision)
      resolve_name(&all[at], "real", run->job->public.precision);
    needs_compiler |= is_unresolved(&all[at]);
  }
  if (needs_compiler)
    ask_compiler(run, built, source, all, count);
  free(source);
}

bool parameters_read(execution *run, cl_kernel kernel, parameter *found, cl_uint count) {
  bool has_typedefs = false;
  for (cl_uint at = 0; at < count; at++) {
    if (!ask(kernel, at, &found[at]))
      return false;
    resolve_opaque(kernel, at, &found[at]);
    for (cls_type type = CLS_FP16; type <= CLS_UINT64; type++)
      resolve_name(&found[at], type_name_in_kernels(type), type);
    has_typedefs |= is_unresolved(&found[at]);
  }
  if (has_typedefs)
    resolve_typedefs(run, kernel, found, count);
  return true;
}
