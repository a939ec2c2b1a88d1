/* Warm-up, and the timed iterations with their stopping rule. */
#ifndef WORKER_SAMPLING_H
#define WORKER_SAMPLING_H

#include "process/outcome.h"
#include "sensors/sensors.h"
#include "worker/validation.h"

/* Fills in the outcome's samples, clock and conditions, and verifies the last sample's output.
   `by_events` is withdrawn if the stamps turn out wrong. */
bool take_samples(validation *check, bool by_events, sensors *device_sensors, outcome *result);

#endif
