/* One reading of a device's sensors, and its two sources: sysfs, and NVIDIA's library. */
#ifndef SENSORS_READING_H
#define SENSORS_READING_H

#include "base/text.h"
#include "opencl/device.h"

/* NaN where unknown. */
typedef struct {
  double celsius, megahertz;
  char throttled_by[64]; /* or empty */
} sensor_reading;

typedef struct sysfs_sensors sysfs_sensors;

sysfs_sensors *sysfs_open(const device *target);
sensor_reading sysfs_read(const sysfs_sensors *files);
/* Joules from an arbitrary origin. Counters wrap, so call it at least once a minute. */
double sysfs_energy(sysfs_sensors *files);
void sysfs_add_governors(const sysfs_sensors *files, text *pairs);
void sysfs_close(sysfs_sensors *files);

typedef struct nvml_sensors nvml_sensors;

/* NULL unless NVIDIA's management library loads and knows this device. */
nvml_sensors *nvml_open(const device *target);
sensor_reading nvml_read(const nvml_sensors *card);
double nvml_energy(const nvml_sensors *card);
void nvml_close(nvml_sensors *card);

#endif
