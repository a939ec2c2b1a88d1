/* Arrays of any element type, read and written as doubles. */
#ifndef BASE_ELEMENTS_H
#define BASE_ELEMENTS_H

#include <clsuite_types.h>

/* The names of the precisions, ending with NULL: item i is the type i + CLS_FP16. */
extern const char *const precision_names[];

const char *precision_name(cls_type type);
bool type_is_unsigned(cls_type type);
cls_type type_as_signed(cls_type type);

/* The type's name in OpenCL C: float, uchar. */
const char *type_name_in_kernels(cls_type type);

/* The finite numbers that the type holds; the ends of 64-bit integers are rounded outward. */
void type_range(cls_type type, double *least, double *most);

void elements_load(cls_type type, const void *array, size_t first, size_t count, double *values);

/* Floats round to nearest; integers drop the fraction and wrap. */
void elements_store(cls_type type, void *array, size_t first, size_t count, const double *values);

#endif
