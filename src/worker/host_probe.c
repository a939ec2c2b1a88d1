/* Two threads each copy 8 MiB at the same time, and swap buffers after each pass. Like a benchmark,
   the task thus slows down when another program takes a core, the shared cache or memory bandwidth.
 */
#include "worker/host_probe.h"

#include "base/clock.h"
#include "base/heap.h"

#include <pthread.h>
#include <stdbool.h>
#include <string.h>

enum { BYTES_EACH = 8 << 20, WARM_UPS = 2, PASSES = 4 };

/* A neighbour's load lasts for seconds, so a reading is reused for this long. */
static const double lifetime = 0.2;

typedef struct {
  char *from, *to;
} copy_job;

static void *copy(void *context) {
  const copy_job *job = context;
  return memcpy(job->to, job->from, BYTES_EACH);
}

/* Afterwards each thread's job is to copy back what the other one wrote. */
static void copy_on_two_threads(copy_job jobs[2]) {
  pthread_t other;
  bool has_other = pthread_create(&other, NULL, copy, &jobs[1]) == 0;
  copy(&jobs[0]);
  if (has_other)
    pthread_join(other, NULL);
  copy_job own = jobs[0];
  jobs[0] = (copy_job){jobs[1].to, jobs[1].from};
  jobs[1] = (copy_job){own.to, own.from};
}

double time_host_probe(void) {
  static copy_job jobs[2]; /* kept, since fresh pages would have to be faulted in each time */
  static double seconds, ended_at;
  if (clock_seconds() < ended_at + lifetime)
    return seconds;
  for (copy_job *each = jobs; each < jobs + 2 && !each->from; each++)
    *each = (copy_job){heap_allocate(BYTES_EACH, 1), heap_allocate(BYTES_EACH, 1)};
  double start = 0;
  for (int pass = 0; pass < WARM_UPS + PASSES; pass++) {
    start = pass == WARM_UPS ? clock_seconds() : start;
    copy_on_two_threads(jobs);
  }
  ended_at = clock_seconds();
  seconds = (ended_at - start) / PASSES;
  return seconds;
}
