/* Allocates, loads, poisons and guards buffers, as their roles say. */
#include "execute/buffers.h"

#include "base/pixels.h"
#include "base/progress.h"
#include "plugin/job_data.h"
#include "verify/generate.h"

#include <stdlib.h>

/* Totals are multiples of 64 bytes, which Intel's drivers need for zero-copy. */
enum { GUARD_BYTES = 256, GRANULE = 64 };

/* The host never sees scratch, so a real program would keep it in a plain buffer too. */
memory_mode buffer_mode(const execution *run, const planned_buffer *buffer) {
  return role_stays_on_device(buffer->spec.role) || buffer->stays_on_device ? MODE_MAP
                                                                            : run->item->memory;
}

image_spec buffer_image_spec(const planned_buffer *buffer) {
  cls_role role = buffer->spec.role;
  image_spec image = {buffer->image,
                      buffer->spec.type,
                      {1, 1, 1},
                      role_is_generated(role) && !role_is_restored(role)};
  size_t rank = buffer->spec.is_image ? image_rank(buffer->image.kind) : 0;
  for (size_t axis = 0; axis < rank; axis++)
    image.extents[axis] = buffer->spec.shape[rank - 1 - axis];
  return image;
}

static bool are_alike_images(const planned_buffer *a, const planned_buffer *b) {
  return a->image.kind == b->image.kind && a->image.channels == b->image.channels &&
         a->image.is_normalized == b->image.is_normalized &&
         (!a->image.kind || memcmp(a->spec.shape, b->spec.shape, sizeof a->spec.shape) == 0);
}

static bool are_alike(const planned_buffer *a, const planned_buffer *b) {
  const cls_buffer *x = &a->spec, *y = &b->spec;
  return strcmp(x->name, y->name) == 0 && x->role == y->role && x->type == y->type &&
         a->bytes == b->bytes && x->low == y->low && x->high == y->high &&
         x->generate == y->generate && a->is_refilled == b->is_refilled && are_alike_images(a, b);
}

void buffers_take_over(execution *run, execution *former) {
  job *plan = run->job;
  run->buffers = heap_allocate(plan->buffer_count, sizeof *run->buffers);
  for (size_t at = 0; former->buffers && at < plan->buffer_count; at++) {
    if (at >= former->job->buffer_count || former->job->stop.failed ||
        !are_alike(&plan->buffers[at], &former->job->buffers[at]))
      continue;
    run->buffers[at] = former->buffers[at];
    former->buffers[at] = (live_buffer){0};
    /* A variant's tables and scratch may follow the knobs, which the problem's own data cannot. */
    live_buffer *live = &run->buffers[at];
    live->is_generated &= role_is_public(plan->buffers[at].spec.role) && !former->job->public.exact;
    live->is_loaded &= live->is_generated;
    plan->buffers[at].generated = run->buffers[at].master;
  }
}

/* A tool such as Oclgrind finds even stray reads, but only past the true end of a buffer. */
bool guards_are_on(void) {
  const char *refusal = getenv("CLSUITE_NO_GUARDS");
  return !refusal || !refusal[0];
}

size_t guarded_length(const execution *run, uint64_t bytes) {
  if (!guards_are_on())
    return (size_t)bytes;
  return (size_t)cls_min(cls_round_up(bytes + GUARD_BYTES, GRANULE),
                         run->session->device->facts.max_buffer_bytes);
}

static bool allocate(execution *run, const planned_buffer *wanted, device_buffer *memory) {
  image_spec image = buffer_image_spec(wanted);
  size_t bytes =
      image_is_opaque(&image) ? (size_t)wanted->bytes : guarded_length(run, wanted->bytes);
  return buffer_allocate(memory, buffer_mode(run, wanted), run->session, bytes, &image,
                         &run->job->stop);
}

bool buffers_allocate(execution *run) {
  job *plan = run->job;
  for (size_t at = 0; at < plan->buffer_count && !plan->stop.failed; at++) {
    const planned_buffer *wanted = &plan->buffers[at];
    live_buffer *live = &run->buffers[at];
    progress(STAGE_TRANSFERRING);
    if (!live->memory.strategy && allocate(run, wanted, &live->memory) &&
        buffer_is_generated(wanted) && !live->master)
      live->master = host_allocate((size_t)wanted->bytes, &plan->stop);
  }
  return !plan->stop.failed;
}

/* Writes the data, or with NULL poison, and then the guard bytes. */
static bool overwrite(execution *run, size_t index, const void *data) {
  device_buffer *memory = &run->buffers[index].memory;
  size_t bytes = (size_t)run->job->buffers[index].bytes;
  progress(STAGE_TRANSFERRING);
  char *view =
      buffer_open(memory, (region){.writes = true, .bytes = memory->bytes}, &run->job->stop);
  if (!view)
    return false;
  if (data) {
    memcpy(view, data, bytes);
  } else {
    run->job->buffers[index].poison_pattern = run->poisonings + (unsigned)index + 1;
    poison(view, bytes, run->job->buffers[index].poison_pattern);
  }
  poison(view + bytes, memory->bytes - bytes, (unsigned)index);
  return buffer_close(memory, &run->job->stop);
}

bool buffers_load(execution *run) {
  job *plan = run->job;
  for (size_t at = 0; at < plan->buffer_count && !plan->stop.failed; at++) {
    live_buffer *live = &run->buffers[at];
    if (live->is_loaded || !live->master)
      continue;
    progress(STAGE_HOST);
    if (!live->is_generated)
      job_generate(plan, &plan->buffers[at], live->master);
    live->is_generated = !plan->stop.failed;
    live->is_loaded = !plan->stop.failed && overwrite(run, at, live->master);
  }
  return !plan->stop.failed;
}

bool buffers_reset_packed(execution *run) {
  bool was_stale = false;
  for (size_t at = 0; at < run->job->buffer_count; at++) {
    if (run->job->buffers[at].spec.role == CLS_PACKED && !run->buffers[at].is_loaded) {
      run->buffers[at].is_loaded = overwrite(run, at, NULL);
      was_stale = true;
    }
  }
  return was_stale && !run->job->stop.failed;
}

bool buffers_refill(execution *run) {
  for (size_t at = 0; at < run->job->buffer_count; at++)
    if (run->job->buffers[at].is_refilled && !overwrite(run, at, run->buffers[at].master))
      return false;
  return true;
}

bool buffers_poison(execution *run) {
  const job *plan = run->job;
  /* Where every iteration uploads the inputs, stale ones must not stand in for a lost upload. */
  bool uploads = run->item->settings.scope == SCOPE_END_TO_END;
  run->poisonings++;
  run->is_freshly_poisoned = true;
  for (size_t at = 0; at < plan->buffer_count; at++) {
    cls_role role = plan->buffers[at].spec.role;
    bool is_kept = buffer_is_generated(&plan->buffers[at]) || role == CLS_PACKED;
    if ((!is_kept || (uploads && role_is_uploaded(role))) && !overwrite(run, at, NULL))
      return false;
  }
  return true;
}

bool buffer_is_intact(execution *run, size_t index) {
  const planned_buffer *buffer = &run->job->buffers[index];
  device_buffer *memory = &run->buffers[index].memory;
  progress(STAGE_TRANSFERRING);
  const void *view = buffer_open(memory, (region){.bytes = (size_t)buffer->bytes}, &run->job->stop);
  if (!view)
    return true;
  bool is_intact = memcmp(view, buffer->generated, (size_t)buffer->bytes) == 0;
  buffer_close(memory, &run->job->stop);
  return is_intact;
}

bool buffers_check_guards(execution *run) {
  job *plan = run->job;
  for (size_t at = 0; at < plan->buffer_count; at++) {
    device_buffer *memory = &run->buffers[at].memory;
    size_t bytes = (size_t)plan->buffers[at].bytes;
    region guard = {.offset = bytes, .bytes = memory->bytes - bytes};
    if (guard.bytes == 0)
      continue;
    progress(STAGE_TRANSFERRING);
    const void *view = buffer_open(memory, guard, &plan->stop);
    if (!view)
      return false;
    char intact[GUARD_BYTES + GRANULE];
    poison(intact, guard.bytes, (unsigned)at);
    if (memcmp(view, intact, guard.bytes) != 0)
      fail(&plan->checked.mismatch, "a kernel wrote past the end of %s",
           plan->buffers[at].spec.name);
    if (!buffer_close(memory, &plan->stop))
      return false;
  }
  return true;
}

void buffers_release_device_memory(execution *run) {
  for (size_t at = 0; run->buffers && at < run->job->buffer_count; at++) {
    live_buffer *live = &run->buffers[at];
    progress(STAGE_RELEASING);
    buffer_release(&live->memory);
    if (live->with_red_zones)
      cl.ReleaseMemObject(live->with_red_zones);
    *live = (live_buffer){.master = live->master,
                          .other_master = live->other_master,
                          .is_generated = live->is_generated};
  }
}

void buffers_release(execution *run) {
  buffers_release_device_memory(run);
  for (size_t at = 0; run->buffers && at < run->job->buffer_count; at++) {
    free(run->buffers[at].master);
    free(run->buffers[at].other_master);
  }
  free(run->buffers);
  run->buffers = NULL;
}
