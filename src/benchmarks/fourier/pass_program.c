/* Sets the -D names of kernels/fourier/pass.cl. */
#include "benchmarks/fourier/pass_program.h"

#include "benchmarks/fourier/roots.h"

void pass_program(cls_job *job, const char *file, fourier_pass pass, uint64_t width,
                  uint64_t radix) {
  roots_program(job, file, width);
  cls_define(job, "REORDERS", pass.reorders);
  cls_define(job, "IN_PLACE", pass.is_in_place);
  cls_define(job, "LENGTH_BITS", bits_of(pass.length));
  cls_define(job, "STRIDE_BITS", bits_of(pass.stride));
  cls_define(job, "ROW_BITS", pass.reorders ? bits_of(pass.reordered_rows) : 0);
  cls_define(job, "STACK_BITS", bits_of(pass.stack));
  cls_define(job, "INNER_BITS", bits_of(pass.inner));
  cls_define(job, "RADIX_BITS", bits_of(radix));
  cls_define(job, "STAGES", stages_of(pass, radix));
}

void pass_launch(cls_job *job, fourier_pass pass, cls_range range) {
  cls_launch(job, "fourier_pass", range, cls_arg_buffer("x"), cls_arg_buffer("y"),
             cls_arg_buffer("roots"), cls_arg_index(pass.lines), cls_arg_index(pass.hop));
}
