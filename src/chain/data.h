/* The host's data of a chain. Its job holds the arrays, and each stage's job is shown its own. */
#ifndef CHAIN_DATA_H
#define CHAIN_DATA_H

#include "plugin/job.h"

/* Has the stage that a buffer of the chain came from fill it. */
void chain_generate(job *self, planned_buffer *buffer, void *array);

/* Shows the stage the inputs that have been generated for it. */
void chain_share_inputs(planned_stage *stage);

/* While the chain's outputs are open: shows the stage also what it received, and what it wrote. */
void chain_share_run(planned_stage *stage);

/* Makes the stage's error or skip the chain's, under the stage's name. False if there is one. */
bool stage_passes_error_on(const planned_stage *stage);

/* The same for a mismatch too. The chain also keeps the worst error and the weakest method. */
bool stage_passes_checks_on(const planned_stage *stage);

#endif
