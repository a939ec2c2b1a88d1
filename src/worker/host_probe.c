/* The task resembles an iteration: one thread wakes another, and a few megabytes pass between their
   caches. Plain arithmetic, or copying within one thread, hardly followed the benchmarks' times. */
#include "worker/host_probe.h"

#include "base/clock.h"
#include "base/heap.h"

#include <pthread.h>
#include <string.h>

enum { BYTES = 4 << 20, PASSES = 3 };

static void *copy_forth(void *memory) {
  return memcpy((char *)memory + BYTES, memory, BYTES);
}

static void copy_forth_and_back(char *memory) {
  pthread_t other;
  if (pthread_create(&other, NULL, copy_forth, memory) == 0)
    pthread_join(other, NULL);
  memcpy(memory, memory + BYTES, BYTES);
}

double time_host_probe(void) {
  static char *memory; /* kept, since fresh pages would have to be faulted in each time */
  if (!memory)
    memory = heap_allocate(2, BYTES);
  copy_forth_and_back(memory);
  double start = clock_seconds();
  for (int pass = 0; pass < PASSES; pass++)
    copy_forth_and_back(memory);
  return (clock_seconds() - start) / PASSES;
}
