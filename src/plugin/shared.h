/* Plugins in shared libraries. */
#ifndef PLUGIN_SHARED_H
#define PLUGIN_SHARED_H

#include "plugin/registry.h"

/* A library stays loaded until the process ends, and loading it again does nothing. */
bool registry_load(registry *known, const char *path, failure *error);

/* Loads each .so file of the plugin folder, which need not exist. One that fails is passed over,
   and only named on standard error, so that a broken plugin cannot stop runs that do not use it. */
void registry_load_folder(registry *known);

/* A file named after a reserved variant is not loaded with the rest, but by the worker, when a case
   needs it. Loaded before the driver, a library's C++ runtime would displace the driver's own newer
   one, and the driver would vanish. */
void registry_defer_reserved(registry *known);

#endif
