/* Several files of results as one. */
#ifndef ANALYSIS_MERGE_H
#define ANALYSIS_MERGE_H

#include "results/row_list.h"

/* Shards are interleaved, which gives the suite's order back; all else keeps the files' order. A
 * copy of an earlier file's row is left out. Another result for the same case and device is an
 * error. */
bool merge_results(row_list *merged, const results *files, size_t count, arena *pool,
                   failure *error);

#endif
