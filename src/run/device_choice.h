/* Picks devices by --device, or by the `device` key of a suite. */
#ifndef RUN_DEVICE_CHOICE_H
#define RUN_DEVICE_CHOICE_H

#include "process/protocol.h"

/* Sets a flag for each device that the selectors name; no selector means the first GPU, or else the
   first device. A selector that matches nothing is an error. */
bool devices_select(const device_listing *all, string_list selectors, bool *chosen, failure *error);

#endif
