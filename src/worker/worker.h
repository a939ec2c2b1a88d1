/* The worker: the only process that touches OpenCL. */
#ifndef WORKER_WORKER_H
#define WORKER_WORKER_H

#include "base/exit_code.h"

#include <clsuite.h>

/* Answers a supervisor's requests until it has no more. The process must have been started by
   subprocess_start_worker. */
exit_code worker_main(const cls_plugin *built_in);

#endif
