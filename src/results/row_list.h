/* Lists of rows, and splitting them by the cells of some columns, in linear time. */
#ifndef RESULTS_ROW_LIST_H
#define RESULTS_ROW_LIST_H

#include "base/arena_format.h"
#include "results/csv_read.h"

typedef struct {
  const row **items;
  size_t count;
} row_list;

/* Groups are in the order of their first rows, and keep their rows' order. */
typedef struct {
  row_list *items;
  size_t count;
  size_t *group_of; /* for each row that was given */
} grouping;

/* All rows of all the files. */
row_list rows_of_files(const results *files, size_t count, arena *pool);

row_list rows_joined(row_list first, row_list second, arena *pool);

/* The rows that have a figure of speed, of one benchmark or, for NULL, of all. */
row_list rows_measured(row_list rows, const char *benchmark, arena *pool);

/* An ok row was measured and verified. An unverified row has figures too. */
bool row_is_ok(const row *record);
bool row_is_unverified(const row *record);
bool row_has_figures(const row *record);

/* A skipped row has no figures, but has not failed. */
bool row_has_failed(const row *record);

bool cell_is(const row *record, column which, const char *name);

/* Names match in any letter case; labels and drivers' strings only as they are. */
bool rows_agree(const row *left, const row *right, column_set key);

grouping group_rows(row_list rows, column_set key, arena *pool);

/* Those of `among` in which the rows are not all alike. */
column_set varying_columns(row_list rows, column_set among);

/* Adds the cells that are not empty, with a separator between them. */
void row_add_cells(text *target, const row *record, column_set which, const char *separator);
const char *row_cells(const row *record, column_set which, const char *separator, arena *pool);

/* The cells that tell rows of one case apart, with spaces between. A seed is named as one. */
const char *row_settings(const row *record, column_set which, arena *pool);

/* The few columns that name a case in a progress bar or a message. */
#define SHORT_NAME_SET                                                                             \
  (ONLY(BENCHMARK) | ONLY(VARIANT) | ONLY(PRECISION) | ONLY(SIZE) | ONLY(PARAMS) | ONLY(MEMORY) |  \
   ONLY(IN_FLIGHT) | ONLY(RATE))

#endif
