/* Takes a round's samples from frames that overlap, or that follow a schedule. */
#ifndef WORKER_FRAMES_H
#define WORKER_FRAMES_H

#include "sensors/sensors.h"
#include "worker/slots.h"

/* As take_samples does, on slots that are all prepared and verified. */
bool take_frames(slot_set *slots, double share, bool by_events, sensors *device_sensors,
                 outcome *result);

#endif
