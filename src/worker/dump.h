/* A case's inputs and outputs as NumPy files. */
#ifndef WORKER_DUMP_H
#define WORKER_DUMP_H

#include "plugin/job.h"

/* Writes FOLDER/BUFFER.npy. An in-out buffer's result is BUFFER.out.npy. */
/* With a stage, each file's name starts with that and a dot. */
bool dump_buffers(const job *plan, const char *folder, const char *stage, failure *error);

#endif
