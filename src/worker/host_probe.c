/* The task resembles an iteration on a camera frame: one thread wakes another, and more data passes
   between them than a shared cache holds. Arithmetic, and copies that stay in a cache, were tried
   too, and missed most of the minutes in which benchmarks were slow. */
#include "worker/host_probe.h"

#include "base/clock.h"
#include "base/heap.h"

#include <pthread.h>
#include <string.h>

enum { BYTES = 16 << 20, PASSES = 2 };

/* A neighbour's load lasts for seconds, so a reading is reused for this long. */
static const double lifetime = 0.2;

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
  static double seconds, ended_at;
  if (memory && clock_seconds() < ended_at + lifetime)
    return seconds;
  if (!memory)
    memory = heap_allocate(2, BYTES);
  copy_forth_and_back(memory);
  double start = clock_seconds();
  for (int pass = 0; pass < PASSES; pass++)
    copy_forth_and_back(memory);
  ended_at = clock_seconds();
  seconds = (ended_at - start) / PASSES;
  return seconds;
}
