/* What a benchmark's `verify` expects of each output, as arrays that a program can compare with. */
#ifndef REPRO_EXPECTATIONS_H
#define REPRO_EXPECTATIONS_H

#include "plugin/job.h"

/* For one buffer or field. With neither `bytes` nor `values`, nothing is expected of it. */
typedef struct expectation {
  const void *bytes;       /* the whole buffer, bit for bit */
  double *values, *bounds; /* for each element; a negative bound where nothing is expected */
  uint64_t known;          /* elements that have an expected value */
  uint64_t from_device;    /* those of them that are the device's own verified output */
  double device_bound;     /* the error that each of those is allowed */
  bool has_norm;           /* `verify` checks an error that stands for many elements */
  double widest_element, widest_norm; /* the largest errors that `verify` allowed */
  struct expectation *fields;         /* where the buffer has fields, these stand in for it */
} expectation;

/* What is expected of buffer_part(buffer, at), given what is expected of the buffer. */
static inline expectation *expectation_part(const expectation *self, size_t at) {
  return self->fields ? &self->fields[at] : (expectation *)self;
}

/* Runs `verify` on made-up outputs, and keeps the values that the host computes. The inputs must be
   generated. Returns an item for each buffer, in the job's pool. */
expectation *expectations_record(job *plan, bool has_output, uint64_t room);

/* Whether `verify` has values for only some elements, and checks the rest by a norm. */
bool expectation_needs_device(const expectation *self, const planned_buffer *buffer);

/* Gives those elements the values in `produced`, which must have passed verification. */
void expectation_take_from_device(expectation *self, job *plan, const planned_buffer *buffer);

/* With no such output, asks of them only what any norm does: that they be finite. */
void expectation_require_finite(expectation *self, job *plan, const planned_buffer *buffer);

/* Whether the exported program would accept the `produced` of a buffer or a field. */
bool expectation_is_met(const expectation *self, const planned_buffer *buffer);

#endif
