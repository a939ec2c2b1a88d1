/* Joins the plans of a chain's stages into one. */
#ifndef CHAIN_MERGE_H
#define CHAIN_MERGE_H

#include "plugin/job.h"

/* Adds the buffers, programs and launches of the stage that was planned last. */
bool merge_last_stage(job *self);

/* After the last stage: decides where each buffer lies, and what crosses to the host. */
void merge_finish(job *self);

#endif
