/* The host's clock. */
#ifndef BASE_CLOCK_H
#define BASE_CLOCK_H

/* Monotonic, from an arbitrary origin that all processes share. */
double clock_seconds(void);

#endif
