/* One round of one case, from its plan to its outcome. */
#ifndef WORKER_MEASURE_H
#define WORKER_MEASURE_H

#include "execute/helper_kernels.h"
#include "process/protocol.h"
#include "sensors/sensors.h"
#include "worker/slots.h"

/* What a worker keeps from case to case. A zeroed one has not opened its device yet. */
typedef struct {
  session session;
  failure error; /* why the device did not open */
  sensors *device_sensors;
  clock_check clocks;
  slot_set slots; /* between turns, they hold only the last one's inputs */
  uint64_t last_problem;
} measurer;

/* Calibrates, verifies and samples. The first call opens the device, which must then stay the same.
 */
outcome measure_case(measurer *self, const device *target, const case_turn *turn);

void measurer_close(measurer *self);

#endif
