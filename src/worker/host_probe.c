/* The task resembles the host's part in an iteration: threads wake up, move a few megabytes, and
   are waited for. Of the tasks tried, that one followed the benchmarks' times most closely. */
#include "worker/host_probe.h"

#include "base/clock.h"
#include "base/heap.h"

#include <pthread.h>
#include <stdbool.h>
#include <string.h>

enum { BYTES_EACH = 2 << 20, COPIES = 2, TIMED_PASSES = 3 };

static void *copy_back_and_forth(void *memory) {
  char *first = memory, *second = first + BYTES_EACH;
  for (int copy = 0; copy < COPIES; copy++)
    memcpy(copy % 2 ? first : second, copy % 2 ? second : first, BYTES_EACH);
  return NULL;
}

static void copy_on_two_threads(char *memory) {
  pthread_t other;
  bool has_other = pthread_create(&other, NULL, copy_back_and_forth, memory) == 0;
  copy_back_and_forth(memory + (size_t)2 * BYTES_EACH);
  if (has_other)
    pthread_join(other, NULL);
}

double time_host_probe(void) {
  static char *memory; /* kept, since fresh pages would have to be faulted in each time */
  if (!memory)
    memory = heap_allocate(4, BYTES_EACH);
  copy_on_two_threads(memory);
  double start = clock_seconds();
  for (int pass = 0; pass < TIMED_PASSES; pass++)
    copy_on_two_threads(memory);
  return (clock_seconds() - start) / TIMED_PASSES;
}
