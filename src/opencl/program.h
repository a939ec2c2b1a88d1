/* Builds programs, or finds them already built. */
#ifndef OPENCL_PROGRAM_H
#define OPENCL_PROGRAM_H

#include "base/text.h"
#include "opencl/session.h"

typedef struct {
  const char *name;
  const char *source; /* NULL for the embedded file `name` */
  const char *options;
  bool needs_source; /* a binary from the cache will not do */
} program_recipe;

/* The session owns the program and may drop it at the next build, so make the kernels first. When
   the compiler refuses, the error has its first complaint and `log` all of them. */
cl_program program_build(session *open, program_recipe recipe, text *log, failure *error);

/* The same, but the compiler cannot print to the terminal. */
cl_program program_build_quietly(session *opened, program_recipe recipe, text *log, failure *error);

/* The same for a program that may not compile: nothing is printed, and a failure is remembered. */
cl_program program_try_build(session *opened, program_recipe recipe);
bool program_builds(session *opened, program_recipe recipe);

/* Adds what the compiler said when it built the program. */
void program_add_log(text *log, const session *open, cl_program program);

/* Adds the program's binary, and returns whether the driver gave one. */
bool program_add_binary(text *binary, cl_program program);

/* Whether the options ask for clGetKernelArgInfo, which a program from a binary need not answer. */
bool program_describes_arguments(const char *options);

#endif
