/* temp */
#ifndef WORKER_HOST_PROBE_H
#define WORKER_HOST_PROBE_H

#include "process/protocol.h"
double time_host_probe(const case_turn *turn);

#endif
