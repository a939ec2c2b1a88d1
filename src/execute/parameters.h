/* The parameters of a built kernel, with their types resolved through typedefs. */
#ifndef EXECUTE_PARAMETERS_H
#define EXECUTE_PARAMETERS_H

#include "execute/execution.h"

enum { LONGEST_NAME = 128 };

typedef struct {
  cl_kernel_arg_address_qualifier space;
  char type[LONGEST_NAME], name[LONGEST_NAME]; /* as the source writes them */
  /* These describe the value, or for a pointer what it points to. */
  cls_type element; /* 0 for a struct, an enum, void, or a type that is not known */
  size_t bytes;     /* 0 if not known */
  bool is_image, is_sampler;
  cls_image_kind image_kind;             /* 0 if not known */
  cl_kernel_arg_access_qualifier access; /* to an image */
} parameter;

/* Fills in all `count` of them. Returns false if the driver does not describe arguments. Types of
   the source's own cost one more build and a launch. */
bool parameters_read(execution *run, cl_kernel kernel, parameter *found, cl_uint count);

#endif
