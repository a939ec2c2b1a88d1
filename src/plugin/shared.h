/* Plugins in shared libraries. */
#ifndef PLUGIN_SHARED_H
#define PLUGIN_SHARED_H

#include "plugin/registry.h"

/* A library stays loaded until the process ends, and loading it again does nothing. */
bool registry_load(registry *known, const char *path, failure *error);

/* Loads each .so file of the folder, which need not exist. One that fails is passed over, and only
   named on standard error, so that a broken plugin cannot stop runs that do not use it. */
void registry_load_folder(registry *known, const char *folder);

#endif
