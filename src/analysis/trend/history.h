/* Rows of many runs, sorted into one series for each case on each device. */
#ifndef ANALYSIS_TREND_HISTORY_H
#define ANALYSIS_TREND_HISTORY_H

#include "results/row_list.h"

/* A row and its place in time. The row is the first member, so dated_of can cast its address. */
typedef struct {
  row record;
  int64_t time; /* in seconds since 1970 */
  size_t file;
  size_t run; /* among the runs of its device, from 0 */
} dated_row;

static inline const dated_row *dated_of(const row *record) {
  return (const dated_row *)record;
}

typedef struct {
  row_list rows;       /* dated rows, oldest first, one for each run that had the case */
  column_set settings; /* what tells it from other series of its case, such as `tuning` */
  size_t first_ok_run; /* of its case, with any settings; SIZE_MAX if it was never ok */
} case_series;

typedef struct {
  const char *name; /* with the side, and with the host where that tells devices apart */
  row_list runs;    /* the first row of each run */
  case_series *series;
  size_t series_count;
} device_history;

typedef struct {
  device_history *items;
  size_t count;
} histories;

/* Fails for a row without a valid timestamp. */
bool histories_of_files(histories *found, const results *files, size_t count, arena *pool,
                        failure *error);

#endif
