/* What kind of benchmark a row is of, as the built-in benchmark's descriptor says. */
#ifndef ANALYSIS_FAMILY_H
#define ANALYSIS_FAMILY_H

#include "results/row.h"

/* Whether the row measures a limit of the device, and no workload. Transfers are probes too. */
bool row_is_probe(const row *record);
bool row_is_transfer(const row *record);

#endif
