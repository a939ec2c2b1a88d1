/* Which memory mode to ship, and with how many frames in flight. */
#ifndef ANALYSIS_FRAMES_CHOICE_H
#define ANALYSIS_FRAMES_CHOICE_H

#include "analysis/compare/verdict.h"
#include "results/row_list.h"

/* The columns that tell pipelines apart. Their rows differ in mode, knobs and frames in flight. */
#define PIPELINE_SET                                                                               \
  ((CASE_SET & ~(ONLY(MEMORY) | ONLY(IN_FLIGHT))) | ONLY(DEVICE) | ONLY(BUILD_OPTIONS) | ONLY(SEED))

typedef struct {
  row_list rows;     /* with any status */
  const row *chosen; /* if none keeps up, the nearest; NULL if none has figures */
  row_list ties;     /* the other modes' rows that are not clearly worse */
  double tie_bound;  /* they are within this share of the best */
  column_set naming; /* the columns that tell `rows` apart */
} frame_choice;

typedef struct {
  frame_choice *items;
  size_t count;
  row_list firsts; /* the first row of each */
  row_list others; /* the rows that belong to none */
} frame_choices;

/* A choice for each case that was paced, or had several frames in flight. Paced frames are judged
   by whether they are late, and then by their latency; the others by frames a second. */
frame_choices choose_frames(row_list rows, arena *pool);

/* One of the choice's rows in words: "uma with 2 in flight". */
const char *option_name(const frame_choice *choice, const row *option, arena *pool);

/* The row's p99 latency in ms, or its longest if there were too few frames for that. */
double tail_latency(const row *record);
bool has_p99(const row *record);

/* The tail latency's share of the time between two frames. */
double budget_share(const row *record);

/* Adds the rows' modes, each once, behind `opening`. With no rows it adds nothing. */
void add_mode_names(text *words, const char *opening, row_list rows, arena *pool);

/* What else a reader must know of the choice: ties, failures and doubts. It may be empty. */
const char *choice_note(const frame_choice *choice, arena *pool);

#endif
