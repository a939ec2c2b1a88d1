/* What the descriptor of a row's benchmark says about the row. Only built-in benchmarks are known.
 */
#ifndef ANALYSIS_DESCRIPTOR_H
#define ANALYSIS_DESCRIPTOR_H

#include "results/row_list.h"

/* Whether the row measures a limit of the device, rather than a workload. Transfers are probes too.
 */
bool row_is_probe(const row *record);
bool row_is_transfer(const row *record);

/* False for a plugin's benchmark, and for a user's own kernel. */
bool row_is_built_in(const row *record);

/* The columns that name what the row ran. All users' kernels are the benchmark `kernel`, and their
   own names are in `variant`. */
column_set workload_columns(const row *record);

/* The rows, with each user's kernel made a benchmark of its own, which has no variant. */
row_list rows_with_kernels_apart(row_list rows, arena *pool);

/* A chain's parameters are long, since they hold those of every stage. This is a copy of a chain's
   row with only its stages' names there, or any other row itself. */
const row *row_with_short_chain(const row *record, arena *pool);

/* Whether that would make two of the rows' chains look alike. */
bool chains_need_params(row_list rows, arena *pool);

/* Copies of the rows, without the parameters that all rows of a benchmark leave at their default.
 */
row_list rows_with_changed_params(row_list rows, arena *pool);

/* The same for one row alone. */
const row *row_without_defaults(const row *record, arena *pool);

#endif
