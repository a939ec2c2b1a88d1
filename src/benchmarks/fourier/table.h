/* The tables of complex constants that kernels read. A table is a list of sections, whose entries
   are computed in double, and only when the runner fills the buffer. */
#ifndef BENCHMARKS_FOURIER_TABLE_H
#define BENCHMARKS_FOURIER_TABLE_H

#include <clsuite.h>

typedef struct table_section table_section;

/* Starts as zeros. */
typedef struct {
  table_section *first, *last;
  uint64_t entries;
} constant_table;

/* The next three each add `count` entries, and return where those start. */

/* Entry k is exp(-2 pi i k step / order). */
uint64_t table_add_roots(cls_job *job, constant_table *table, uint64_t count, uint64_t step,
                         uint64_t order);

/* Bluestein's chirp for `length` points, which runs on past those. */
uint64_t table_add_chirp(cls_job *job, constant_table *table, uint64_t count, uint64_t length);

/* Bluestein's filter for `length` points, padded to `count`. */
uint64_t table_add_filter(cls_job *job, constant_table *table, uint64_t count, uint64_t length);

/* Declares the buffer, and returns it as an argument. `declared` counts the plan's tables, to give
   each a name of its own. */
cls_argument table_declare(cls_job *job, const constant_table *table, unsigned *declared);

#endif
