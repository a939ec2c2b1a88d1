/* A round's timed iterations, and how they become the outcome's samples. */
#ifndef WORKER_READINGS_H
#define WORKER_READINGS_H

#include "execute/iteration.h"
#include "process/outcome.h"
#include "worker/stopping.h"

/* In seconds. */
typedef struct {
  timing times;
  double wait;     /* from when a frame was due until it began; NaN without a schedule */
  double ended_at; /* on the host's clock */
} reading;

/* Set the first two, and leave the rest zero. */
typedef struct {
  const execution *run;
  bool by_events;
  reading *items;        /* in the order in which they ended */
  sample_times *seconds; /* of each item */
  size_t count;
  double period;            /* the mean time from the end of one iteration to the end of the next */
  double processor_seconds; /* of one iteration */
} readings;

void readings_add(readings *all, const reading *added);

/* Fills in the outcome's samples and figures. Errors are recorded in the execution's job. */
bool readings_publish(const readings *all, outcome *result);

void readings_free(readings *all);

#endif
