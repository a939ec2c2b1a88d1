/* A job's data on the host: generating inputs, and verifying outputs. */
#ifndef PLUGIN_JOB_DATA_H
#define PLUGIN_JOB_DATA_H

#include "plugin/job.h"

/* The suite's file for this buffer, or NULL. */
supplied_array *supplied_input(const bench_case *item, const cls_buffer *spec);

/* The seed of a buffer's random values, in the case's data set. */
uint64_t seed_for_role(const bench_case *item, cls_role role);

/* Fills `array`, from the suite's file if there is one, and makes it the buffer's generated data.
 */
void job_generate(job *self, planned_buffer *buffer, void *array);

/* Runs the benchmark's `verify` on the generated data and the views. If it asks for more than
   `room` bytes, it is cut short and the job is skipped. */
void job_verify(job *self, uint64_t room);

/* As cls_expect and cls_expect_bytes, for an output or for one of its fields. */
void job_compare_values(job *self, planned_buffer *buffer, const cls_expectation *part);
void job_compare_bytes(job *self, planned_buffer *buffer, const void *expected);

/* The rest implement the calls of the same names in clsuite.h. */
void *job_allocate(cls_job *public, uint64_t count, size_t size);
const void *job_data(cls_job *public, const char *name);
void job_read(cls_job *public, const char *name, uint64_t first, size_t count, double *values);
void job_expect(cls_job *public, const cls_expectation *part);
void job_expect_bytes(cls_job *public, const char *name, const void *expected);
void job_expect_small(cls_job *public, const cls_measured_error *measured);

#endif
