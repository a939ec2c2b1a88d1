/* Records a job's error or skip, finds its buffers, and frees it. */
#include "plugin/job.h"

#include "base/pixels.h"

#include <stdlib.h>

void job_stop(cls_job *public, bool is_skip, const char *format, va_list arguments) {
  job *self = job_of(public);
  if (!self->stop.failed)
    self->is_skipped = is_skip;
  fail_with_list(&self->stop, format, arguments);
}

bool job_skip(job *self, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  job_stop(&self->public, true, format, arguments);
  va_end(arguments);
  return false;
}

bool job_within(job *self, const char *what, uint64_t needed, uint64_t limit,
                const char *limit_name) {
  if (needed <= limit)
    return true;
  text message = {0};
  text_format(&message, "%s needs ", what);
  text_add_byte_count(&message, needed);
  text_format(&message, "; %s ", limit_name);
  text_add_byte_count(&message, limit);
  job_skip(self, "%s", text_string(&message));
  text_free(&message);
  return false;
}

planned_buffer *job_find_buffer(job *self, const char *name) {
  for (size_t at = 0; name && at < self->buffer_count; at++)
    if (strcmp(self->buffers[at].spec.name, name) == 0)
      return &self->buffers[at];
  return NULL;
}

planned_buffer *job_buffer(job *self, const char *name) {
  planned_buffer *buffer = job_find_buffer(self, name);
  if (!buffer)
    fail(&self->stop, "the plan has no buffer called %s", name ? name : "NULL");
  return buffer;
}

compared_output buffer_as_output(const planned_buffer *buffer, double roundings) {
  const cls_buffer *spec = &buffer->spec;
  return (compared_output){
      spec->name,       spec->type,
      roundings,        spec->shape,
      spec->is_complex, buffer->poison_pattern,
      buffer->slack,    buffer->image.is_normalized ? normalized_one(spec->type) : 1};
}

const void *part_values(const planned_buffer *part, const void *whole, arena *pool, void **room) {
  size_t bytes = part->field_bytes;
  if (!bytes)
    return whole;
  if (!*room)
    *room = arena_allocate(pool, (size_t)part->bytes, 1);
  for (size_t at = 0; at < part->bytes / bytes; at++)
    memcpy((char *)*room + at * bytes, (const char *)whole + at * part->stride + part->offset,
           bytes);
  return *room;
}

void buffer_set_produced(job *self, planned_buffer *buffer, const void *whole) {
  buffer->produced = whole;
  for (size_t at = 0; at < buffer->field_count; at++) {
    planned_buffer *field = &buffer->fields[at];
    field->produced = whole ? part_values(field, whole, &self->pool, &field->gathered) : NULL;
    field->poison_pattern = buffer->poison_pattern;
  }
}

/* Below 2^30 elements, even an index rounded up to whole tiles or doubled fits in 32 bits. */
bool job_has_wide_indices(const job *self) {
  for (size_t at = 0; at < self->buffer_count; at++)
    if (self->buffers[at].count >= UINT64_C(1) << 30)
      return true;
  return false;
}

bool job_calls_library(const job *self) {
  bool calls = self->step.enqueue;
  for (size_t at = 0; at < self->stage_count; at++)
    calls |= job_calls_library(self->stages[at].plan);
  return calls;
}

bool job_has_exact_run(const job *self) {
  bool has = self->has_exact_run;
  for (size_t at = 0; at < self->stage_count; at++)
    has |= job_has_exact_run(self->stages[at].plan);
  return has;
}

void job_free(job *self) {
  if (!self)
    return;
  for (size_t at = 0; at < self->program_count; at++)
    text_free(&self->programs[at].options);
  for (size_t at = 0; at < self->stage_count; at++)
    job_free(self->stages[at].plan);
  free(self->programs);
  free(self->buffers);
  free(self->launches);
  arena_free(&self->pool);
  free(self);
}
