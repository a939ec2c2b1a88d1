/* The parts of the table of calls that have files of their own. */
#ifndef PLUGIN_JOB_CALLS_H
#define PLUGIN_JOB_CALLS_H

#include "plugin/job.h"

cls_value job_knob(cls_job *public, const char *name, cls_value chosen);
cls_value job_best_of(cls_job *public, const char *name, const char *const *candidates);
uint64_t job_calibrate(cls_job *public, const char *name, uint64_t start, double seconds);

void *job_allocate(cls_job *public, uint64_t count, size_t size);
const void *job_data(cls_job *public, const char *name);
void job_read(cls_job *public, const char *name, uint64_t first, size_t count, double *values);
void job_expect(cls_job *public, const cls_expectation *part);
void job_expect_bytes(cls_job *public, const char *name, const void *expected);
void job_expect_small(cls_job *public, const cls_measured_error *measured);

#endif
