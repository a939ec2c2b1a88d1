/* The worker's side of a run: one open device, on which cases are measured in turn. */
#ifndef WORKER_MEASURE_H
#define WORKER_MEASURE_H

#include "execute/helper_kernels.h"
#include "process/outcome.h"
#include "sensors/sensors.h"

typedef struct {
  device_list devices;
  session session;
  sensors *device_sensors;
  clock_check clocks;
  failure cause; /* why the device did not open */
} measurer;

/* Opens the device that had this index and these names when the supervisor listed them. */
void measurer_open(measurer *self, const char *library, size_t index, const device *expected);

/* One case's whole life. `dump_folder` may be NULL. */
outcome measure_case(measurer *self, const bench_case *item, const char *dump_folder);

void measurer_close(measurer *self);

#endif
