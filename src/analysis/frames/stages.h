/* The stages of a chain, from the `stage_ms` column. */
#ifndef ANALYSIS_FRAMES_STAGES_H
#define ANALYSIS_FRAMES_STAGES_H

#include "results/row_list.h"

typedef struct {
  const char *name;
  double ms;
} stage;

typedef struct {
  stage *items;
  size_t count; /* 0 unless the cell holds name=time pairs, with some time above 0 */
  double sum;
} stage_list;

stage_list stages_of(const row *record, arena *pool);

/* For each chain, the row whose stages stand for it: the fastest of those with the fewest frames in
   flight, since frames that overlap slow each other's kernels. */
row_list rows_for_stages(row_list rows, arena *pool);

#endif
