/* Chooses, by timing, the knobs that a plan leaves open: cls_best_of and cls_calibrate. */
#ifndef WORKER_CALIBRATE_H
#define WORKER_CALIBRATE_H

#include "execute/execution.h"

/* Leaves the execution prepared with the case's pinned knobs and the chosen ones. */
bool prepare_calibrated_case(execution *run, bool by_events);

#endif
