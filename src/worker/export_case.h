/* The turn that writes a case as a program of its own. */
#ifndef WORKER_EXPORT_CASE_H
#define WORKER_EXPORT_CASE_H

#include "opencl/device.h"
#include "process/protocol.h"

/* Writes into the turn's `dump_folder`. If `checks_wanted` is 0, the case's kernels are neither
   built nor run, which suits a case that crashes the driver. The outcome has no figures, so success
   is STATUS_SKIPPED. Its method is "none" if the program checks nothing. */
outcome export_case(const device *target, const case_turn *turn);

#endif
