/* Late frames, which count for more than any difference in speed. */
#ifndef ANALYSIS_COMPARE_LATENESS_H
#define ANALYSIS_COMPARE_LATENESS_H

#include "analysis/compare/ranking.h"
#include "results/row.h"

/* Whether no frame was late, and frames ended at the rate at which they were due. */
bool row_keeps_up(const row *record);

/* Like rank_measurements, with a figure for each row. Only the rows that keep up can win or, if
   none does, those with the fewest late frames. */
ranking rank_on_time(const row *const *rows, const measurement *figures, size_t count,
                     bool *is_winner);

/* Slower if clearly more of the frames are late, and faster if clearly fewer. Unclear if more are
   late, but chance could explain it. */
trend judge_lateness(const row *base, const row *other);

#endif
