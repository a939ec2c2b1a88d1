/* Sensors of NVIDIA's cards, through the management library that comes with their driver. */
#include "base/heap.h"
#include "sensors/reading.h"

#include <dlfcn.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* From nvml.h. Its functions return 0 on success. */
enum { TEMPERATURE_GPU = 0, CLOCK_SM = 1, POWER_CAP = 0x4 | 0x80, SLOWDOWN = 0x8 | 0x20 | 0x40 };

typedef int (*query_setting)(void *handle, int which, unsigned *answer);
typedef int (*query_counter)(void *handle, unsigned long long *answer);

struct nvml_sensors {
  void *library, *handle;
};

static void *find_card(void *library, const device *target) {
  int (*by_address)(const char *, void **) = dlsym(library, "nvmlDeviceGetHandleByPciBusId_v2");
  int (*by_index)(unsigned, void **) = dlsym(library, "nvmlDeviceGetHandleByIndex_v2");
  int (*count_cards)(unsigned *) = dlsym(library, "nvmlDeviceGetCount_v2");
  char address[32];
  snprintf(address, sizeof address, "%08x:%02x:%02x.0", target->pci_domain, target->pci_bus,
           target->pci_device);
  void *handle = NULL;
  unsigned count = 0;
  if (target->has_pci_address && by_address && by_address(address, &handle) == 0)
    return handle;
  /* The two libraries number cards differently, so an index is safe only for a lone card. */
  bool is_alone = count_cards && count_cards(&count) == 0 && count == 1;
  return is_alone && by_index && by_index(0, &handle) == 0 ? handle : NULL;
}

nvml_sensors *nvml_open(const device *target) {
  if (!strstr(target->facts.extensions, "cl_nv_device_attribute_query"))
    return NULL;
  void *library = dlopen("libnvidia-ml.so.1", RTLD_NOW | RTLD_LOCAL);
  int (*start)(void) = library ? dlsym(library, "nvmlInit_v2") : NULL;
  if (!start || start() != 0)
    return NULL;
  nvml_sensors *card = heap_allocate(1, sizeof *card);
  *card = (nvml_sensors){library, find_card(library, target)};
  if (card->handle)
    return card;
  nvml_close(card);
  return NULL;
}

static double setting(const nvml_sensors *card, const char *function, int which) {
  query_setting query = dlsym(card->library, function);
  unsigned answer = 0;
  return query && query(card->handle, which, &answer) == 0 ? (double)answer : NAN;
}

static bool counter(const nvml_sensors *card, const char *function, unsigned long long *answer) {
  query_counter query = dlsym(card->library, function);
  return query && query(card->handle, answer) == 0;
}

sensor_reading nvml_read(const nvml_sensors *card) {
  sensor_reading now = {setting(card, "nvmlDeviceGetTemperature", TEMPERATURE_GPU),
                        setting(card, "nvmlDeviceGetClockInfo", CLOCK_SM), ""};
  unsigned long long reasons = 0;
  if (counter(card, "nvmlDeviceGetCurrentClocksThrottleReasons", &reasons) &&
      (reasons & (POWER_CAP | SLOWDOWN)))
    snprintf(now.throttled_by, sizeof now.throttled_by, "%s",
             reasons & POWER_CAP ? "power limit" : "thermal limit");
  return now;
}

double nvml_energy(const nvml_sensors *card) {
  unsigned long long millijoules = 0;
  return counter(card, "nvmlDeviceGetTotalEnergyConsumption", &millijoules)
             ? (double)millijoules * 1e-3
             : NAN;
}

void nvml_close(nvml_sensors *card) {
  int (*stop)(void) = card ? dlsym(card->library, "nvmlShutdown") : NULL;
  if (stop)
    stop();
  free(card);
}
