/* The link between two stages: which buffers it joins, and whether they fit. */
#ifndef CHAIN_LINK_H
#define CHAIN_LINK_H

#include "plugin/job.h"

/* The first input or in-out buffer, or NULL. */
planned_buffer *stage_input(const job *plan);

/* The first output, or else the first in-out buffer, or NULL. */
planned_buffer *stage_output(const job *plan);

/* Whether one array can be both buffers. */
bool buffers_fit(const planned_buffer *output, const planned_buffer *input);

/* Adds "conv2d gives y as fp32 64x64". */
void add_stage_output(text *target, const job *plan, const char *name);

/* Whether the second stage can take the first one's output. If not, adds why to `misfit`. */
bool stages_fit(const job *first, const char *first_name, const job *second,
                const char *second_name, text *misfit);

#endif
