/* Warm-up, and the timed iterations with their stopping rule. */
#ifndef WORKER_SAMPLING_H
#define WORKER_SAMPLING_H

#include "process/outcome.h"
#include "sensors/sensors.h"
#include "worker/validation.h"

/* Fills in the outcome's samples, clock and conditions, and then verifies one more, untimed
   iteration. The round may take `share` of `max_time`. If the event stamps turn out wrong, the
   host's clock is used. */
bool take_samples(validation *check, double share, bool by_events, sensors *device_sensors,
                  outcome *result);

#endif
