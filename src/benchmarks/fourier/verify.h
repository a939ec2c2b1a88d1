/* The check of the three transforms. */
#ifndef BENCHMARKS_FOURIER_VERIFY_H
#define BENCHMARKS_FOURIER_VERIFY_H

#include <clsuite.h>

#define FOURIER_TOLERANCE_HELP                                                                     \
  "2 unit roundoffs for each level (log2 N for a power of two) of the scale, each transform's L2 " \
  "norm, and for any one value twice that of the largest; fp16 adds two roundoffs of a half for "  \
  "the passes"

void fourier_verify(cls_job *job);

#endif
