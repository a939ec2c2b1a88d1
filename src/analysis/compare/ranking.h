/* Which of several cases is the fastest, and which tie with it. */
#ifndef ANALYSIS_COMPARE_RANKING_H
#define ANALYSIS_COMPARE_RANKING_H

#include "analysis/compare/verdict.h"

typedef struct {
  size_t best;
  size_t tie_count; /* the others that are not clearly slower */
  double tie_bound; /* none of those is slower than the best by more than this share */
  bool is_open;     /* more rounds could change who ties */
} ranking;

/* Sets is_winner[i], unless that is NULL, for the best and for each that ties with it. */
ranking rank_measurements(const measurement *items, size_t count, bool *is_winner);

#endif
