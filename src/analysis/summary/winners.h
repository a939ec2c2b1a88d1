/* Which memory mode wins each case end to end. */
#ifndef ANALYSIS_SUMMARY_WINNERS_H
#define ANALYSIS_SUMMARY_WINNERS_H

#include "base/modes.h"
#include "base/statistics.h"
#include "results/row_list.h"

/* The ranking of one case's memory modes. */
typedef struct {
  const row *best, *copy;              /* `copy` may be NULL */
  const char *winners[MODE_COUNT + 1]; /* the best mode, and those that tie; ends with NULL */
  size_t winner_count;         /* 0 if the modes did different work, and cannot be compared */
  double tie_bound;            /* the modes that tie are within this share of the best */
  interval over_copy;          /* the best mode's speed-up; NaN without `copy` */
  const row *rows[MODE_COUNT]; /* each mode's fastest row; NULL if it has none */
  interval gains[MODE_COUNT];  /* each mode's speed-up over copy; NaN if they cannot be compared */
  bool has_unverified;         /* beside verified rows, unverified ones are not ranked */
  bool sweeps_knobs;       /* modes ran with several tunings, and the fastest of each is ranked */
  bool lead_is_in_kernels; /* kernel time is over half of the winner's lead, with the same tuning */
} mode_ranking;

typedef struct {
  mode_ranking *items;
  size_t count;
  mode_ranking sum; /* of all cases, if they could be one program's stages; else `best` is NULL */
} mode_rankings;

/* The columns that tell the rankings' cases apart. */
#define RANKED_CASE_SET                                                                            \
  ((CASE_SET & ~ONLY(MEMORY)) | ONLY(DEVICE) | ONLY(BUILD_OPTIONS) | ONLY(SEED))

/* The rows that can be ranked: those measured end to end, in a known mode. */
row_list rows_to_rank(row_list rows, arena *pool);

/* Ranks such rows of one case. There must be at least one. */
mode_ranking rank_case(row_list rows, arena *pool);

/* Whether copy lost, and this mode is clearly faster than it. */
bool mode_beats_copy(const mode_ranking *found, memory_mode mode);

/* The winner's name, or those that tie and their bound, or why there is none. */
const char *winners_words(const mode_ranking *found, arena *pool);

/* A ranking for each case that was measured end to end in two modes or more. Rows of different
   devices must differ in `device`. */
mode_rankings rank_modes(row_list rows, arena *pool);

#endif
