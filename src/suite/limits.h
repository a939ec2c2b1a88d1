/* How much the suites of one run may hold, all together. docs/suites.md states each limit. */
#ifndef SUITE_LIMITS_H
#define SUITE_LIMITS_H

enum {
  MAX_SUITE_BYTES = 16 << 20,
  MAX_SUITE_FILES = 1000,
  MAX_INCLUDE_DEPTH = 16,
  MAX_NESTING = 32,
  MAX_SCALAR_BYTES = 16384,
  MAX_VALUES = 1500000,
  MAX_ENTRIES = 200000,
  MAX_CASES = 1000000,
  MAX_EXCLUDE_TESTS = 50000000,
  MAX_KERNELS = 10000,
  MAX_CHAINED_STAGES = 20000, /* each sweep of a stage's keys makes further chains */
  MAX_SOURCE_BYTES = 64 << 20,
  INCLUDE_COST = 10, /* the values that an #include counts for */
  MAX_ARRAYS = 1000,
  MAX_ARRAYS_OF_ENTRY = 256
};

#endif
