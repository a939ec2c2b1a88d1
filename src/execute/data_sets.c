/* Only the host's copies change places. The device gets them with the next upload. */
#include "execute/data_sets.h"

#include "base/progress.h"
#include "plugin/job_data.h"

#include <stdlib.h>

void data_sets_switch(execution *run, bench_case *item) {
  job *plan = run->job;
  item->data_set ^= 1;
  for (size_t at = 0; at < plan->stage_count; at++)
    plan->stages[at].item.data_set = item->data_set;
  for (size_t at = 0; at < plan->buffer_count; at++) {
    live_buffer *live = &run->buffers[at];
    if (!role_is_uploaded(plan->buffers[at].spec.role))
      continue;
    void *former = live->master;
    plan->buffers[at].generated = live->master = live->other_master;
    live->other_master = former;
  }
}

static void *generate_anew(job *plan, planned_buffer *buffer) {
  void *array = host_allocate((size_t)buffer->bytes, &plan->stop);
  if (array)
    job_generate(plan, buffer, array);
  return array;
}

/* A benchmark's generator may read the buffers that were declared before its own. */
static bool follows_inputs(job *plan, planned_buffer *buffer) {
  const void *loaded = buffer->generated;
  void *again = generate_anew(plan, buffer);
  bool differs = again && memcmp(again, loaded, (size_t)buffer->bytes) != 0;
  buffer->generated = loaded;
  free(again);
  return differs;
}

bool data_sets_add_second(execution *run, bench_case *item) {
  job *plan = run->job;
  bool has_new_inputs = false, differs = false, is_usable = true;
  data_sets_switch(run, item);
  for (size_t at = 0; at < plan->buffer_count && is_usable; at++) {
    planned_buffer *buffer = &plan->buffers[at];
    live_buffer *live = &run->buffers[at];
    progress(STAGE_HOST);
    if (role_is_uploaded(buffer->spec.role)) {
      has_new_inputs |= !live->master;
      live->master = live->master ? live->master : generate_anew(plan, buffer);
      differs |=
          live->master && memcmp(live->master, live->other_master, (size_t)buffer->bytes) != 0;
    } else if (has_new_inputs && buffer->spec.generate && live->master) {
      is_usable = !follows_inputs(plan, buffer);
    }
    is_usable &= !plan->stop.failed;
  }
  if (is_usable && differs)
    return true;
  data_sets_switch(run, item);
  for (size_t at = 0; at < plan->buffer_count; at++) {
    free(run->buffers[at].other_master);
    run->buffers[at].other_master = NULL;
  }
  return false;
}
