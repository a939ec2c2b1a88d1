/* The suites that a command's operands name: files, or those that are installed. */
#ifndef CLI_SUITE_FILES_H
#define CLI_SUITE_FILES_H

#include "cli/command.h"
#include "suite/suite.h"

/* The operands, with each bare name that is no file here replaced by the installed suite's path. */
string_list suite_paths(const invocation *call, arena *pool);

/* Loads those under the call's --set and --filter. `root` is as in a suite_request. */
suite_set *load_suites(const invocation *call, const char *root, failure *error);

/* The paths of the installed suites, in order. `folder` is told where they were looked for. */
string_list installed_suites(const char **folder, arena *pool);

/* A suite file's name without its folder and ending. */
const char *suite_stem(const char *path, arena *pool);

#endif
