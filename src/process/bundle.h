/* All that a worker needs in order to find the supervisor's cases: the options, suites, kernels'
   sources, arrays and plugins, as the supervisor read them. It is one file without a name. */
#ifndef PROCESS_BUNDLE_H
#define PROCESS_BUNDLE_H

#include "suite/suite.h"

/* Returns the file's descriptor, or -1. `files` are those of the suites that `request` gave. */
int bundle_create(const suite_request *request, const snapshot *files, string_list plugins,
                  failure *error);

/* The whole file, for sending to another machine, and the same file from those bytes. */
bool bundle_read(int descriptor, text *bytes, failure *error);
int bundle_from_bytes(const char *bytes, size_t length, failure *error);

/* A bundle as a worker sees it. A zeroed one is empty. */
typedef struct {
  registry known;
  suite_set *suites; /* NULL if the bundle is empty */
  snapshot files;
  void *mapping;
  size_t length;
  arena pool;
} opened_bundle;

/* Registers `built_in` and the plugins, and expands the suites. Close it even after a failure. */
bool bundle_open(opened_bundle *self, int descriptor, const cls_plugin *built_in, failure *error);
void bundle_close(opened_bundle *self);

#endif
