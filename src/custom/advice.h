/* Says when a mismatch with the reference may be rounding that the default bound cannot know of. */
#ifndef CUSTOM_ADVICE_H
#define CUSTOM_ADVICE_H

#include "plugin/job.h"

/* Adds to the job's mismatch, which stays one. The outputs must be open. */
void advise_on_mismatch(job *plan);

#endif
