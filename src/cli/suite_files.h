/* The suites that a command's operands name: files, or those that are installed. */
#ifndef CLI_SUITE_FILES_H
#define CLI_SUITE_FILES_H

#include "cli/command.h"
#include "suite/suite.h"

/* The operands, --set and --filter. A bare name that is no file here means an installed suite. */
suite_request suite_request_of(const invocation *call, arena *pool);

suite_set *load_suites(const invocation *call, failure *error);

/* The paths of the installed suites, in order. `folder` is told where they were looked for. */
string_list installed_suites(const char **folder, arena *pool);

/* A suite file's name without its folder and ending. */
const char *suite_stem(const char *path, arena *pool);

#endif
