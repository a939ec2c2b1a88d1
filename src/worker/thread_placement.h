/* Keeps the threads of a CPU runtime on processors of their own. */
#ifndef WORKER_THREAD_PLACEMENT_H
#define WORKER_THREAD_PLACEMENT_H

/* Left to Linux, a runtime's threads often share one core for seconds, which halves every figure.
   This deals the allowed processors out among all threads but the caller. It does nothing if the
   user or the driver has placed any of them. */
void place_driver_threads(void);

#endif
