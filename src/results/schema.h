/* The JSON Schema of results. */
#ifndef RESULTS_SCHEMA_H
#define RESULTS_SCHEMA_H

#include "base/text.h"

/* Adds the schema of one CSV row, read as an object of strings. */
void results_add_schema(text *target);

#endif
