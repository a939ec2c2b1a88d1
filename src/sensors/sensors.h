/* Temperature, clocks, governors and energy, where the system shows them. They are only read. */
#ifndef SENSORS_SENSORS_H
#define SENSORS_SENSORS_H

#include "opencl/device.h"
#include "process/outcome.h"

typedef struct sensors sensors;

sensors *sensors_open(const device *target);
void sensors_close(sensors *all);

/* Waits as the case's `cooldown` says. A wait for a temperature ends at the case's `timeout`. */
void sensors_cool_down(sensors *all, const case_settings *settings, outcome *result);

/* These bracket the timed iterations. Polling between them is free unless a reading is due.
   `iterations` counts those made so far; NaN leaves the energy unknown. */
void sensors_begin(sensors *all);
void sensors_poll(sensors *all, double iterations);
void sensors_end(sensors *all, double iterations, outcome *result);

/* When a poll will next take a reading, on the host's clock. */
double sensors_next_due(const sensors *all);

#endif
