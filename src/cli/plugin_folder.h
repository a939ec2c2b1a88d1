/* Everything that a command can benchmark. */
#ifndef CLI_PLUGIN_FOLDER_H
#define CLI_PLUGIN_FOLDER_H

#include "cli/command.h"

/* Registers the built-ins and, for a command that takes --plugin, the plugin folder and those. */
bool load_benchmarks(const invocation *call, registry *known, failure *error);

#endif
