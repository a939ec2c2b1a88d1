/* Settles the knobs that a plan leaves to measurement: cls_best_of and cls_calibrate. */
#ifndef ENGINE_SETTLE_H
#define ENGINE_SETTLE_H

#include "engine/execution.h"

/* Leaves the execution prepared with the case's own knobs and the settled ones. */
bool prepare_settled(execution *run, bool by_events);

#endif
