/* One case's figures often leave a choice between neighbouring runs: with a step of three times the
   noise, the best guess is wrong about one time in eight. But steps have causes. A run is more
   likely if the driver or the tags changed with it, or if other cases stepped there. So each date's
   likelihood is multiplied by a prior weight, in units of "one other case stepped here". */
#include "analysis/trend/dating.h"

#include <math.h>

/* Shared between all runs. */
static const double unexplained_weight = 1;

/* Shared between the runs at which a column changed, so a tag that always changes says nothing. */
static const double cause_weight = 2;

enum { PASSES = 4 };

static size_t run_at(const undated_step *each, size_t at) {
  return dated_of(each->rows.items[at])->run;
}

static void add_causes(double *weights, row_list rows, column which) {
  size_t changes = 0;
  for (size_t at = 1; at < rows.count; at++)
    changes += !rows_agree(rows.items[at - 1], rows.items[at], COLUMN_BIT(which));
  for (size_t at = 1; at < rows.count; at++)
    if (!rows_agree(rows.items[at - 1], rows.items[at], COLUMN_BIT(which)))
      weights[at] += cause_weight / (double)changes;
}

/* Adds a step's probabilities to the votes for each run, or with a sign of -1 takes them back.
   Where the case was absent, the runs in the gap share its vote. */
static void vote(double *votes, const undated_step *each, const double *chances, double sign) {
  for (size_t at = 1; at < each->rows.count; at++) {
    size_t before = run_at(each, at - 1), after = run_at(each, at);
    for (size_t run = before + 1; chances[at] > 0 && run <= after; run++)
      votes[run] += sign * chances[at] / (double)(after - before);
  }
}

/* Sets the probability that each of the step's rows is the first after it. */
static void weigh(double *chances, const undated_step *each, const double *causes,
                  const double *votes, size_t run_count) {
  const double *scores = each->step->start_scores;
  double best = -INFINITY, sum = 0;
  for (size_t at = 1; at < each->rows.count; at++)
    best = fmax(best, scores[at]);
  for (size_t at = 1; at < each->rows.count; at++) {
    double weight = causes[at], likelihood = exp(scores[at] - best);
    for (size_t run = run_at(each, at - 1) + 1; likelihood > 0 && run <= run_at(each, at); run++)
      weight += votes[run] + unexplained_weight / (double)run_count;
    sum += chances[at] = weight * likelihood;
  }
  for (size_t at = 1; at < each->rows.count; at++)
    chances[at] /= sum;
}

static void move_start(change *step, const double *chances, size_t count) {
  size_t best = step->start;
  for (size_t at = 1; at < count; at++)
    best = chances[at] > chances[best] ? at : best;
  for (; step->start < best; step->start++)
    step->fitted[step->start] = step->fitted[step->start - 1];
  for (; step->start > best; step->start--)
    step->fitted[step->start - 1] = step->fitted[step->start];
}

void date_steps(const undated_step *steps, size_t count, size_t run_count) {
  arena pool = {0};
  double *votes = arena_allocate(&pool, run_count, sizeof *votes);
  double **chances = arena_allocate(&pool, count, sizeof *chances);
  double **causes = arena_allocate(&pool, count, sizeof *causes);
  for (size_t at = 0; at < count; at++) {
    chances[at] = arena_allocate(&pool, steps[at].rows.count, sizeof **chances);
    causes[at] = arena_allocate(&pool, steps[at].rows.count, sizeof **causes);
    FOR_EACH_COLUMN (each, ONLY(DRIVER) | ONLY(TAGS) | ONLY(RUNNER_VERSION))
      add_causes(causes[at], steps[at].rows, each);
    weigh(chances[at], &steps[at], causes[at], votes, run_count);
  }
  for (size_t at = 0; at < count; at++)
    vote(votes, &steps[at], chances[at], 1);
  for (int pass = 0; pass < PASSES; pass++) {
    for (size_t at = 0; at < count; at++) {
      vote(votes, &steps[at], chances[at], -1);
      weigh(chances[at], &steps[at], causes[at], votes, run_count);
      vote(votes, &steps[at], chances[at], 1);
    }
  }
  for (size_t at = 0; at < count; at++)
    move_start(steps[at].step, chances[at], steps[at].rows.count);
  arena_free(&pool);
}
