/* Decides whether comparisons pass. The exit code and the JUnit file both come from here. */
#ifndef ANALYSIS_DIFF_GATE_H
#define ANALYSIS_DIFF_GATE_H

#include "analysis/compare/sides.h"

/* From best to worst. */
typedef enum { GATE_PASSED, GATE_UNCLEAR, GATE_FAILED } gate_outcome;

/* A fault of a comparison as a whole, which no single row's verdict shows. */
typedef struct {
  gate_outcome outcome;
  const char *check; /* what should have held */
  const char *type;  /* one word for the fault */
  const char *message;
} gate_finding;

typedef struct {
  gate_finding items[3];
  size_t count;
} gate_findings;

typedef struct {
  gate_outcome outcome;
  const char *reason;      /* NULL if it passed */
  gate_findings *findings; /* for each comparison */
} gate;

/* Call `compare` on each comparison first. */
gate gate_judge(const comparison_list *list, arena *pool);

#endif
