/* Chooses, by timing, the knobs that a plan leaves open: cls_best_of and cls_calibrate. */
#ifndef WORKER_CALIBRATE_H
#define WORKER_CALIBRATE_H

#include "execute/execution.h"

/* Leaves the execution prepared with these knobs and the chosen ones. */
bool prepare_calibrated_case(execution *run, knob_set knobs, bool by_events);

/* The kernels' shortest time in a few runs, each of which averages `repeats`; NaN on failure. */
double time_prepared(execution *run, bool by_events, unsigned runs, unsigned repeats);

#endif
