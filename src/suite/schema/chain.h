/* The part of the suites' JSON Schema that describes chains. */
#ifndef SUITE_SCHEMA_CHAIN_H
#define SUITE_SCHEMA_CHAIN_H

#include "base/json.h"

/* Defines `stages`, and `chain`: what holds for an entry if it is one. */
void schema_add_chain_definitions(json *out);

#endif
