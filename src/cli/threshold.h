/* The --threshold of diff and trend. */
#ifndef CLI_THRESHOLD_H
#define CLI_THRESHOLD_H

#include "cli/command.h"

extern const option threshold_option;

/* Sets `threshold` to the option's value (0.05 for 5%), or to the default. */
bool option_threshold(const invocation *call, double *threshold, failure *error);

#endif
