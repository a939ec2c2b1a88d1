/* Converts between element types and doubles. */
#include "base/elements.h"

#include "base/half.h"

#include <float.h>

const char *const precision_names[] = {"fp16",  "fp32",  "fp64",   "int8",   "int16",  "int32",
                                       "int64", "uint8", "uint16", "uint32", "uint64", NULL};

const char *precision_name(cls_type type) {
  return precision_names[type - CLS_FP16];
}

bool type_is_unsigned(cls_type type) {
  return type >= CLS_UINT8;
}

cls_type type_as_signed(cls_type type) {
  return type_is_unsigned(type) ? (cls_type)(type - (CLS_UINT8 - CLS_INT8)) : type;
}

const char *type_name_in_kernels(cls_type type) {
  static const char *const names[] = {"half", "float", "double", "char", "short", "int",
                                      "long", "uchar", "ushort", "uint", "ulong"};
  return names[type - CLS_FP16];
}

void type_range(cls_type type, double *least, double *most) {
  double half_span = (double)(UINT64_C(1) << (8 * cls_type_bytes(type) - 1));
  if (cls_is_float(type)) {
    *most = type == CLS_FP16 ? 65504 : type == CLS_FP32 ? FLT_MAX : DBL_MAX;
    *least = -*most;
  } else {
    *least = type_is_unsigned(type) ? 0 : -half_span;
    *most = *least + 2 * half_span - 1;
  }
}

static inline uint64_t wrap(double value) {
  if (fabs(value) < 0x1p63)
    return (uint64_t)(int64_t)value;
  if (!isfinite(value))
    return 0;
  uint64_t magnitude = (uint64_t)fmod(fabs(value), 0x1p64);
  return value < 0 ? 0 - magnitude : magnitude;
}

/* The type, its form in C, and the conversions to and from a double. */
#define EACH_TYPE(X)                                                                               \
  X(CLS_FP16, uint16_t, half_to_double, half_from_double)                                          \
  X(CLS_FP32, float, , )                                                                           \
  X(CLS_FP64, double, , )                                                                          \
  X(CLS_INT8, int8_t, , wrap)                                                                      \
  X(CLS_INT16, int16_t, , wrap)                                                                    \
  X(CLS_INT32, int32_t, , wrap)                                                                    \
  X(CLS_INT64, int64_t, , wrap)                                                                    \
  X(CLS_UINT8, uint8_t, , wrap)                                                                    \
  X(CLS_UINT16, uint16_t, , wrap)                                                                  \
  X(CLS_UINT32, uint32_t, , wrap)                                                                  \
  X(CLS_UINT64, uint64_t, , wrap)

#define LOAD(name, element, widen, narrow)                                                         \
  case name:                                                                                       \
    for (size_t at = 0; at < count; at++)                                                          \
      values[at] = (double)widen(((const element *)array)[first + at]);                            \
    break;

#define STORE(name, element, widen, narrow)                                                        \
  case name:                                                                                       \
    for (size_t at = 0; at < count; at++)                                                          \
      ((element *)array)[first + at] = (element)narrow(values[at]);                                \
    break;

void elements_load(cls_type type, const void *array, size_t first, size_t count, double *values) {
  switch (type) { EACH_TYPE(LOAD) }
}

void elements_store(cls_type type, void *array, size_t first, size_t count, const double *values) {
  switch (type) { EACH_TYPE(STORE) }
}
