/* Writes types and macros as OpenCL C. */
#include "custom/preamble.h"

#include "base/elements.h"
#include "base/keys.h"

#include <math.h>

/* The macro lets a source say #ifndef real, and the typedef lets it repeat the typedef. */
static void define_real(cls_job *handle, text *source) {
  const char *name = type_name_in_kernels(handle->precision);
  if (handle->precision == CLS_FP16 && !cls_has_extension(handle, "cl_khr_fp16"))
    cls_skip(handle, "real would be half, and the device lacks cl_khr_fp16");
  if (handle->precision == CLS_FP16)
    text_add(source, "#pragma OPENCL EXTENSION cl_khr_fp16 : enable\n");
  if (handle->precision == CLS_FP64)
    text_add(source, "#pragma OPENCL EXTENSION cl_khr_fp64 : enable\n");
  for (const char *const *lanes = CLS_WORDS("", "2", "3", "4", "8", "16"); *lanes; lanes++)
    text_format(source, "typedef %s%s real%s;\n", name, *lanes, *lanes);
  text_add(source, "#define real real\n");
}

/* As -D, a short name such as k would reach the compiler's own headers too, and break them. */
static void define_names(text *source, const cls_key *keys, const cls_value *values) {
  for (size_t at = 0; keys[at].name; at++) {
    text_format(source, "#define %s ", keys[at].name);
    key_add_value(source, values[at]);
    text_add(source, "\n");
  }
}

/* An expression that has a number such as 1.0f gives a float, as it would in C. */
static void add_value(text *source, const calculator *self, const formula *given) {
  bool is_float = given->parsed.has_float_suffix;
  double value = formula_value(self, given, is_float ? CLS_FP32 : CLS_FP64);
  if (isinf(value))
    text_add(source, value < 0 ? "-INFINITY" : "INFINITY");
  else if (is_float)
    text_format(source, "%.8ef", value);
  else
    key_add_value(source, (cls_value){value, NULL});
}

void preamble_add_defines(text *source, const calculator *self) {
  const custom_kernel *kernel = custom_of(self->item->benchmark);
  for (size_t at = 0; at < kernel->define_count; at++) {
    const custom_define *macro = &kernel->defines[at];
    text_format(source, "#define %s ", macro->name);
    if (macro->value.parsed.count)
      add_value(source, self, &macro->value);
    else
      text_add(source, macro->value.string);
    text_add(source, "\n");
  }
}

void preamble_add(text *source, cls_job *handle, const custom_program *program) {
  const bench_case *item = job_of(handle)->item;
  const custom_kernel *kernel = custom_of(item->benchmark);
  calculator numbers = calculator_for(item, &job_of(handle)->stop);
  text_add(source, "#line 1 \"params and tuning\"\n"); /* for the compiler's messages */
  if (kernel->uses_real && !program->has_built_in_types)
    define_real(handle, source);
  define_names(source, kernel->params, item->params);
  define_names(source, kernel->knobs, item->knobs);
  preamble_add_defines(source, &numbers);
}
