/* Lists and picks devices, without touching OpenCL in this process. */
#ifndef PROCESS_DISCOVERY_H
#define PROCESS_DISCOVERY_H

#include "base/names.h"
#include "opencl/device.h"

/* `library` is NULL for the usual ones. The caller frees the items. */
bool devices_discover(const char *library, device_list *found, failure *error);

/* Sets a flag for each device that the selectors name; no selector means the first GPU, or else the
   first device. A selector that matches nothing is an error. */
bool devices_select(const device_list *all, string_list selectors, bool *chosen, failure *error);

#endif
