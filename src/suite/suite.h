/* Suites, read and expanded into one numbered list of cases. */
#ifndef SUITE_SUITE_H
#define SUITE_SUITE_H

#include "base/names.h"
#include "plugin/case.h"
#include "plugin/registry.h"
#include "suite/snapshot.h"

typedef struct {
  string_list paths;
  string_list overrides; /* KEY=VALUE, from --set */
  string_list filters;   /* KEY=VALUE[,VALUE...], from --filter */
  snapshot *files;       /* sealed, and outliving the set; NULL reads from disk */
} suite_request;

typedef struct suite_set suite_set;

/* Validates everything. Returns NULL with "FILE:LINE:COLUMN: cause" for the first mistake; no case
   left to run is a mistake too. The registry, overrides and filters must outlive the set. */
suite_set *suites_load(const suite_request *request, const registry *known, failure *error);

size_t suites_count(const suite_set *set);

/* The case's strings belong to the set. */
void suites_case(const suite_set *set, size_t index, bench_case *item);

/* The cases that have a weight, with those that a filter removed. */
size_t suites_weighted_count(const suite_set *set);
void suites_weighted_case(const suite_set *set, size_t index, bench_case *item);

/* The first suite's name and description. */
const char *suites_name(const suite_set *set);
const char *suites_description(const suite_set *set);

/* Every file that the suites need, themselves included. */
const snapshot *suites_files(const suite_set *set);

/* Equal where two runners are of one version, and expand the suites to the same cases. */
uint64_t suites_fingerprint(const suite_set *set);

/* The selectors under the top-level `device` key of the suite that the case came from, or else of
   the suite that included it. Empty where there are none. */
string_list suites_devices(const suite_set *set, size_t index);

void suites_free(suite_set *set);

/* Adds the JSON Schema of suites. */
void suite_add_schema(text *target, const registry *known);

#endif
