/* The `timestamp` cell as a number. */
#ifndef RESULTS_TIMESTAMP_H
#define RESULTS_TIMESTAMP_H

#include <stdbool.h>
#include <stdint.h>

/* Reads a time as in RFC 3339 into seconds since 1970. Without a zone, it is in UTC. */
bool timestamp_parse(const char *cell, int64_t *seconds);

#endif
