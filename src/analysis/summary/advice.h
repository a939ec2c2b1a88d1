/* Which one memory mode a program should use on a device, from the rankings of all its cases. */
#ifndef ANALYSIS_SUMMARY_ADVICE_H
#define ANALYSIS_SUMMARY_ADVICE_H

#include "results/row_list.h"

typedef struct {
  const char *action; /* "Use uma." NULL if no case ran end to end in two modes */
  const char *reason;
  /* Exceptions, doubts, and modes that failed or were skipped. Ends with NULL. */
  const char *remarks[5];
} mode_advice;

/* The rows are those of one device, with any status. Frames have their own choice, so of them only
   the failures count here. */
mode_advice advise_mode(row_list rows, arena *pool);

#endif
