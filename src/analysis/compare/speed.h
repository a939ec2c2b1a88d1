/* Whether a case got faster or slower, from two rows that both have figures. */
#ifndef ANALYSIS_COMPARE_SPEED_H
#define ANALYSIS_COMPARE_SPEED_H

#include "analysis/compare/verdict.h"
#include "results/row.h"

typedef struct {
  interval speedup, total_speedup; /* NaN where there is none */
  trend outcome;                   /* the worst of the figures, and of the late frames */
  const char *note;
} speed_change;

speed_change judge_speed(const row *base, const row *other, double threshold, arena *pool);

#endif
