/* The host's clock. */
#ifndef BASE_CLOCK_H
#define BASE_CLOCK_H

#include <pthread.h>
#include <time.h>

/* Monotonic, from an arbitrary origin that all processes share. */
double clock_seconds(void);

/* The processor time that all of this process's threads have used. */
double processor_seconds(void);

/* The same for one thread. */
double thread_seconds(pthread_t thread);

/* A moment of clock_seconds, as the system's waits take it. */
struct timespec moment_as_timespec(double moment);

/* Returns at once if clock_seconds is already past the moment. */
void sleep_until(double moment);

#endif
