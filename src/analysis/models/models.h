/* A model is the weighted rows of one label. Their sum is the time of one unit of its work, such as
   a token. */
#ifndef ANALYSIS_MODELS_MODELS_H
#define ANALYSIS_MODELS_MODELS_H

#include "analysis/compare/verdict.h"
#include "results/row_list.h"

/* A label has a total for each value of those of these columns in which one of its cases ran in
   several ways. In the others its cases may differ, as layers in fp16 and in fp32 do. */
#define MODEL_AXES ((CASE_SET & ~(PART_SET | ONLY(LABEL))) | ONLY(BUILD_OPTIONS) | ONLY(SEED))

/* The columns that tell a model's cases apart. */
#define PART_SET (ONLY(BENCHMARK) | ONLY(SIZE) | ONLY(PARAMS) | ONLY(WEIGHT))

typedef struct {
  /* Its label, device and axes. Where the parts differ in an axis, the cell lists their values. The
     status is `unverified`, and there are `warnings`, if that is so of any part. */
  row name;
  row_list parts;      /* of a case that ran with several knobs, only the fastest */
  measurement total;   /* in ms; NaN if there is none */
  const char *why_not; /* why there is no total, or NULL */
} model;

typedef struct {
  model *items; /* those of one label on one device are together */
  size_t count;
  row_list names; /* each model's `name` */
} model_list;

/* Rows of different devices must differ in `device` or `side`. Unweighted rows are ignored. */
model_list find_models(row_list rows, arena *pool);

/* How many parts a whole model has, given the weighted rows of its label. They need no figures. */
size_t count_model_parts(row_list rows, arena *pool);

/* The model of a name in a model_list. */
static inline const model *model_named(const row *name) {
  return (const model *)name; /* the name is the first member */
}

/* Of the models with these names, the one with the least total; the first if none has one. A
   verified model beats an unverified one. */
const model *fastest_model(row_list names);

/* The parts, from the largest share of the total down. The model must have a total. */
row_list parts_by_share(const model *whole, arena *pool);
double part_share(const model *whole, const row *part);

/* The label, and those of the axes and the device in which the list's models differ. */
column_set model_naming(model_list models);
const char *model_name(const model *whole, column_set naming, arena *pool);

/* A sentence on what the totals leave out, which makes their rates upper bounds. */
const char *models_caveat(model_list models);

/* Why the totals cannot be compared, or NULL if they can. Either model may be NULL. Their parts
   must be the same cases, but for the columns `ignored`. */
const char *models_mismatch(const model *base, const model *other, column_set ignored, arena *pool);

/* How many times as fast `other` is, where models_mismatch allows it. */
interval models_speedup(const model *base, const model *other, arena *pool);

#endif
