/* Parameters for a terminal: only those that some case of the run changes from their default. */
#ifndef CLI_CHANGED_PARAMS_H
#define CLI_CHANGED_PARAMS_H

#include "results/row.h"
#include "suite/suite.h"

/* A benchmark's name and a parameter's, by turns. The caller frees the items. */
string_list changed_params(const suite_set *suites);

/* The row, with only those among its parameters. */
row row_with_changed_params(string_list changed, const row *record, arena *pool);

#endif
