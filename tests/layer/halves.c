/* halves: gives the variant `half` its arithmetic on a driver that lacks it, such as PoCL. The
   kernels' `math` becomes Clang's _Float16, which needs no extension. */
#include "layer.h"

static dispatch next;

static const char with_half[] = "#define math half";
static const char with_float16[] =
    "typedef _Float16 binary16_;\n"
    "typedef _Float16 binary16_2 __attribute__((ext_vector_type(2)));\n"
    "typedef _Float16 binary16_4 __attribute__((ext_vector_type(4)));\n"
    "typedef _Float16 binary16_8 __attribute__((ext_vector_type(8)));\n"
    "typedef _Float16 binary16_16 __attribute__((ext_vector_type(16)));\n"
    "#define math binary16_";

static cl_program from_source(cl_context context, cl_uint count, const char **strings,
                              const size_t *lengths, cl_int *status) {
  const char *found = count == 1 && !lengths ? strstr(strings[0], with_half) : NULL;
  if (!found)
    return next.clCreateProgramWithSource(context, count, strings, lengths, status);
  const char *parts[] = {strings[0], with_float16, found + strlen(with_half)};
  size_t part_lengths[] = {(size_t)(found - strings[0]), strlen(parts[1]), strlen(parts[2])};
  return next.clCreateProgramWithSource(context, 3, parts, part_lengths, status);
}

void install_half_arithmetic(dispatch *table) {
  next = *table;
  table->clCreateProgramWithSource = from_source;
}
