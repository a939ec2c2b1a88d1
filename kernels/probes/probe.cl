/* What the probes' kernels share. */
#ifndef PROBE_CL
#define PROBE_CL

#include "common/types.cl"

/* OpenCL C has no templates, so code for every vector width is a macro, which this instantiates.
   One program then holds all widths, and a sweep over them compiles once. */
#define EACH_WIDTH(DEFINE) DEFINE(1) DEFINE(2) DEFINE(4) DEFINE(8) DEFINE(16)

#endif
