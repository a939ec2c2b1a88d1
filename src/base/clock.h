/* The host's clock. */
#ifndef BASE_CLOCK_H
#define BASE_CLOCK_H

/* Monotonic, from an arbitrary origin that all processes share. */
double clock_seconds(void);

/* The processor time that all of this process's threads have used. */
double processor_seconds(void);

/* Returns at once if clock_seconds is already past the moment. */
void sleep_until(double moment);

#endif
