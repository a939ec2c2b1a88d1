/* Decides which rows meet when a side has several rows of one case. */
#ifndef ANALYSIS_COMPARE_REPEATS_H
#define ANALYSIS_COMPARE_REPEATS_H

#include "results/row_list.h"

typedef struct {
  const row *base, *other; /* one is NULL if the other has no counterpart */
  const char *settings;    /* what tells these from the case's other rows, or "" */
  bool is_by_order;        /* nothing but their order does */
} row_match;

typedef struct {
  row_match *items;
  size_t count;
} row_matches;

/* Appends the matches among the rows of one case, using APPEND. A row meets the one with its build
   options, seed and knobs. Where the sides swept different knobs, their fastest rows meet. */
void match_repeats(row_matches *found, row_list base, row_list other, arena *pool);

#endif
