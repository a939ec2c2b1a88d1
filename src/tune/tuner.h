/* Tunes each case of a schedule, and writes the suite that pins the winners. */
#ifndef TUNE_TUNER_H
#define TUNE_TUNER_H

#include "run/schedule.h"

/* `name` is a case's, and `remark` says how its search went. */
typedef struct {
  void (*on_begin)(void *context, const char *name);
  void (*on_end)(void *context, const char *name, const char *remark);
  idle_callback on_idle;
  void *context;
} tuning_observer;

typedef struct {
  text suite;                  /* freed by the caller */
  size_t counts[STATUS_COUNT]; /* how the cases that were searched ended */
} tuning_result;

/* The cases that differ only in the knobs of a user's kernel count once. */
size_t count_searches(const schedule *work);

/* The tasks must share a device. `budget` is the seconds for each search. `home` is the file that
   the suite will be saved as, or NULL. After an interruption, the remaining cases are left untuned.
 */
tuning_result tune_schedule(schedule *work, double budget, const char *home,
                            tuning_observer observer);

#endif
