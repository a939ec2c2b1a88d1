/* The built-in benchmarks, as one plugin. */
#ifndef BENCHMARKS_LIST_H
#define BENCHMARKS_LIST_H

#include <clsuite.h>

extern const cls_plugin builtin_benchmarks;

#endif
