/* Fills input buffers, and passes expected values on to the comparators. */
#include "plugin/job_data.h"

#include "base/elements.h"
#include "base/random.h"
#include "verify/generate.h"

#include <inttypes.h>
#include <math.h>

supplied_array *supplied_input(const bench_case *item, const cls_buffer *spec) {
  return role_is_supplied(spec->role) ? supplied_find(&item->settings.inputs, spec->name) : NULL;
}

uint64_t seed_for_role(const bench_case *item, cls_role role) {
  return role_is_uploaded(role) && item->data_set % 2 ? ~item->settings.seed : item->settings.seed;
}

void job_generate(job *self, planned_buffer *buffer, void *array) {
  const cls_buffer *spec = &buffer->spec;
  uint64_t stream = hash_string(seed_for_role(self->item, spec->role), spec->name);
  bool as_signs = self->public.exact && spec->role != CLS_TABLE;
  double density = exact_density(self->public.precision, self->exact_terms);
  buffer->generated = array;
  if (self->generate) {
    self->generate(self, buffer, array);
    return;
  }
  const received_array *received = &self->item->received;
  if (received->buffer && strcmp(received->buffer, spec->name) == 0 && !as_signs) {
    memcpy(array, received->data, (size_t)buffer->bytes);
    return;
  }
  const supplied_array *given = supplied_input(self->item, spec);
  if (given && !as_signs) {
    if (supplied_check(given, spec, &self->stop) &&
        supplied_read(given, spec, array, &self->stop) && role_is_uploaded(spec->role))
      supplied_shift_rows(given, spec->type, array, (size_t)buffer->bytes, self->item->data_set);
    return;
  }
  if (!as_signs && !spec->generate && !cls_is_float(spec->type) && spec->low == 0 &&
      spec->high == 0) {
    generate_bytes(stream, array, (size_t)buffer->bytes);
    return;
  }
  double values[CLS_BLOCK];
  for (uint64_t first = 0; first < buffer->count; first += CLS_BLOCK) {
    size_t count = cls_block_length(first, buffer->count);
    if (as_signs)
      generate_signs(stream, density, first, count, values);
    else
      generate_uniform(spec->type, stream, spec->low, spec->high, first, count, values);
    if (spec->generate && !as_signs)
      spec->generate(&self->public, spec->context, first, count, values);
    elements_store(spec->type, array, (size_t)first, count, values);
  }
}

static planned_buffer *part_of(job *self, const char *name, uint64_t first, size_t count) {
  planned_buffer *buffer = job_buffer(self, name);
  if (!buffer)
    return NULL;
  if (!buffer->generated && !buffer->produced)
    fail(&self->stop, "the host has no data of %s here", name);
  else if (first > buffer->count || count > buffer->count - first)
    fail(&self->stop, "the benchmark reaches past the end of %s", name);
  return self->stop.failed ? NULL : buffer;
}

static const void *readable(const planned_buffer *buffer) {
  return buffer->generated ? buffer->generated : buffer->produced;
}

const void *job_data(cls_job *public, const char *name) {
  const planned_buffer *buffer = part_of(job_of(public), name, 0, 0);
  return buffer ? readable(buffer) : NULL;
}

void job_read(cls_job *public, const char *name, uint64_t first, size_t count, double *values) {
  const planned_buffer *buffer = part_of(job_of(public), name, first, count);
  if (buffer)
    elements_load(buffer->spec.type, readable(buffer), (size_t)first, count, values);
  else
    memset(values, 0, count * sizeof *values);
}

static planned_buffer *output_part(job *self, const char *name, uint64_t first, size_t count) {
  planned_buffer *buffer = part_of(self, name, first, count);
  if (buffer && !buffer->produced) {
    fail(&self->stop, "%s is no output, so there is nothing to compare", name);
    return NULL;
  }
  if (buffer && count > 0)
    buffer->was_compared = true;
  return buffer;
}

/* A benchmark may compare an element more than once, so a count alone would not show coverage. */
static void mark_seen(job *self, planned_buffer *buffer, uint64_t first, uint64_t count) {
  if (!buffer->tally.seen)
    buffer->tally.seen = arena_allocate(&self->verify_pool, (size_t)(buffer->count / 8 + 1), 1);
  for (uint64_t at = first, end = first + count; at < end;) {
    uint64_t length = cls_min(8 - at % 8, end - at);
    uint8_t *byte = &buffer->tally.seen[at / 8], bits = (uint8_t)(((1U << length) - 1) << at % 8);
    buffer->tally.seen_count += *byte ? (uint64_t)__builtin_popcount(bits & ~*byte & 0xff) : length;
    *byte |= bits;
    at += length;
  }
}

/* Where the expected values are kept for a dump; NULL if none is wanted. */
static void *expected_array(job *self, planned_buffer *buffer) {
  if (self->keeps_expected && !buffer->expected)
    buffer->expected = arena_allocate(&self->pool, (size_t)buffer->bytes, 1);
  return buffer->expected;
}

void job_expect(cls_job *public, const cls_expectation *part) {
  job *self = job_of(public);
  planned_buffer *buffer = output_part(self, part->buffer, part->first, part->count);
  if (buffer)
    job_compare_values(self, buffer, part);
}

void job_compare_values(job *self, planned_buffer *buffer, const cls_expectation *part) {
  size_t first = (size_t)part->first;
  mark_seen(self, buffer, first, part->count);
  if (expected_array(self, buffer))
    elements_store(buffer->spec.type, buffer->expected, first, part->count, part->expected);
  buffer->tally.wrong_count +=
      compare_values(&self->checked, buffer_as_output(buffer, part->roundings), buffer->produced,
                     first, part->count, part->expected, part->scale);
  if (self->observer)
    self->observer->values(self->observer->context, buffer, part);
}

void job_expect_bytes(cls_job *public, const char *name, const void *expected) {
  job *self = job_of(public);
  planned_buffer *buffer = output_part(self, name, 0, 1);
  if (buffer)
    job_compare_bytes(self, buffer, expected);
}

void job_compare_bytes(job *self, planned_buffer *buffer, const void *expected) {
  mark_seen(self, buffer, 0, buffer->count);
  if (expected_array(self, buffer))
    memcpy(buffer->expected, expected, (size_t)buffer->bytes);
  buffer->tally.wrong_count = compare_bytes(&self->checked, buffer_as_output(buffer, 0),
                                            buffer->produced, expected, (size_t)buffer->count);
  if (self->observer)
    self->observer->bytes(self->observer->context, buffer, expected);
}

void job_expect_small(cls_job *public, const cls_measured_error *measured) {
  job *self = job_of(public);
  planned_buffer *buffer = output_part(self, measured->buffer, 0, 1);
  if (!buffer)
    return;
  buffer->tally.has_norm = true;
  if (strcmp(self->method, measured->method) != 0 && strcmp(self->method, "partial") != 0)
    self->method = arena_copy(&self->pool, measured->method);
  compare_error(&self->checked, buffer_as_output(buffer, measured->roundings), measured->method,
                measured->position, measured->error, measured->scale, measured->magnitude);
  if (self->observer)
    self->observer->norm(self->observer->context, buffer, measured);
}

/* cls_allocate never returns NULL, so when memory runs short this jumps out of `verify`. */
void *job_allocate(cls_job *public, uint64_t count, size_t size) {
  job *self = job_of(public);
  jmp_buf *way_out = self->verifying.way_out;
  if (way_out && (self->verifying.needed += (double)count * (double)size) > self->verifying.room)
    longjmp(*way_out, 1);
  return arena_allocate(way_out ? &self->verify_pool : &self->pool,
                        (size_t)cls_min(count, SIZE_MAX), size);
}

static void verify_within(job *self, uint64_t room) {
  jmp_buf way_out;
  self->verifying.way_out = &way_out;
  self->verifying.needed = 0;
  self->verifying.room = (double)room;
  if (setjmp(way_out) == 0)
    self->item->benchmark->verify(&self->public);
  else
    job_within(self, "verifying", (uint64_t)fmin(self->verifying.needed, 0x1p63), room,
               "the host's free memory is");
  self->verifying.way_out = NULL;
  arena_free(&self->verify_pool);
}

static void add_wrong_count(failure *mismatch, const planned_buffer *buffer) {
  size_t used = strlen(mismatch->message);
  snprintf(mismatch->message + used, sizeof mismatch->message - used,
           "; wrong in %s: %" PRIu64 " of %" PRIu64 " elements%s", buffer->spec.name,
           buffer->tally.wrong_count, buffer->tally.seen_count,
           buffer->tally.seen_count < buffer->count ? " compared" : "");
}

static void sum_up(job *self, const planned_buffer *part) {
  if (part->tally.wrong_count)
    add_wrong_count(&self->checked.mismatch, part);
  if (part->tally.seen_count < part->count && !part->tally.has_norm &&
      !self->checked.mismatch.failed && strcmp(self->method, "none") != 0)
    self->method = "partial";
}

void job_verify(job *self, uint64_t room) {
  self->checked.exact = self->public.exact;
  for (planned_buffer *each = self->buffers; each < self->buffers + self->buffer_count; each++)
    for (size_t part = 0; part < buffer_part_count(each); part++)
      memset(&buffer_part(each, part)->tally, 0, sizeof each->tally);
  verify_within(self, room);
  size_t outputs = 0;
  for (size_t at = 0; at < self->buffer_count; at++) {
    const planned_buffer *buffer = &self->buffers[at];
    if (!role_is_checked(buffer->spec.role))
      continue;
    outputs++;
    for (size_t part = 0; part < buffer_part_count(buffer); part++)
      sum_up(self, buffer_part(buffer, part));
    if (!buffer->was_compared)
      fail(&self->stop, "the benchmark never compared its output %s", buffer->spec.name);
  }
  if (outputs == 0)
    fail(&self->stop, "the benchmark has no output to verify");
}
