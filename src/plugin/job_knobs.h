/* Implements cls_knob, cls_best_of and cls_calibrate of clsuite.h. */
#ifndef PLUGIN_JOB_KNOBS_H
#define PLUGIN_JOB_KNOBS_H

#include "plugin/job.h"

cls_value job_knob(cls_job *public, const char *name, cls_value chosen);
cls_value job_best_of(cls_job *public, const char *name, const char *const *candidates);
uint64_t job_calibrate(cls_job *public, const char *name, uint64_t start, double seconds);

cls_value job_best_for_kind(cls_job *public, const char *name, const char *kind,
                            const char *const *candidates);

#endif
