/* A stand-in for NVIDIA's management library, with cards at 63 C and 1755 MHz.

   NVML_CARDS: how many there are. NVML_REASONS: the bits that say why the clock is held down.
   NVML_COST_MS: the processor time that reading the temperature takes.
   NVML_MICROJOULES: a file that holds the energy used so far. */
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

enum { SUCCESS = 0, UNINITIALIZED = 1, INVALID_ARGUMENT = 2, NOT_SUPPORTED = 3 };
enum { TEMPERATURE_GPU = 0, CLOCK_SM = 1 };

static int users, card;

static unsigned variable(const char *name, unsigned fallback) {
  const char *value = getenv(name);
  return value ? (unsigned)strtoul(value, NULL, 10) : fallback;
}

static int status(int is_valid) {
  return !users ? UNINITIALIZED : is_valid ? SUCCESS : INVALID_ARGUMENT;
}

int nvmlInit_v2(void) {
  users++;
  return SUCCESS;
}

int nvmlShutdown(void) {
  users--;
  return SUCCESS;
}

int nvmlDeviceGetCount_v2(unsigned *count) {
  *count = variable("NVML_CARDS", 1);
  return status(1);
}

int nvmlDeviceGetHandleByIndex_v2(unsigned index, void **handle) {
  *handle = &card;
  return status(index < variable("NVML_CARDS", 1));
}

int nvmlDeviceGetTemperature(void *handle, int sensor, unsigned *celsius) {
  for (clock_t until = clock() + (clock_t)variable("NVML_COST_MS", 0) * (CLOCKS_PER_SEC / 1000);
       clock() < until;) {
  }
  *celsius = 63;
  return status(handle == &card && sensor == TEMPERATURE_GPU);
}

int nvmlDeviceGetClockInfo(void *handle, int clock, unsigned *megahertz) {
  *megahertz = 1755;
  return status(handle == &card && clock == CLOCK_SM);
}

int nvmlDeviceGetCurrentClocksThrottleReasons(void *handle, unsigned long long *reasons) {
  *reasons = variable("NVML_REASONS", 0);
  return status(handle == &card);
}

int nvmlDeviceGetTotalEnergyConsumption(void *handle, unsigned long long *millijoules) {
  FILE *file = getenv("NVML_MICROJOULES") ? fopen(getenv("NVML_MICROJOULES"), "r") : NULL;
  if (!file)
    return NOT_SUPPORTED;
  char line[32] = "";
  *millijoules = fgets(line, sizeof line, file) ? strtoull(line, NULL, 10) / 1000 : 0;
  fclose(file);
  return status(handle == &card);
}
