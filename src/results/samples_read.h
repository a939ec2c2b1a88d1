/* The file of --samples, as one trace of speed over time for each row of a run. */
#ifndef RESULTS_SAMPLES_READ_H
#define RESULTS_SAMPLES_READ_H

#include "base/failure.h"
#include "base/text.h"
#include "results/row.h"

typedef struct {
  double seconds, value;
} timed_value;

typedef struct {
  row subject;         /* the Case columns, device and unit */
  timed_value *values; /* in order of time; at least one */
  size_t count;
} trace;

/* A zeroed list is empty. */
typedef struct {
  trace *items;
  size_t count;
  arena pool;
} trace_list;

bool holds_samples(const text *contents);

/* Adds the file's traces to the list, and overwrites `contents` while parsing it. `path` is for
 * messages. */
bool traces_parse(trace_list *traces, const char *path, text *contents, failure *error);

void traces_free(trace_list *traces);

#endif
