/* case.h: the tables from which an exported program learns its buffers, programs and launches. */
#ifndef REPRO_CASE_HEADER_H
#define REPRO_CASE_HEADER_H

#include "execute/execution.h"
#include "repro/expectations.h"
#include "repro/folder.h"

/* Whether the program needs images.h, for an image or a sampler. */
bool case_uses_images(const job *plan);

/* Also writes each file that the tables name. `verdict` is what the program prints if it passes. */
void write_case_header(repro_folder folder, const execution *run, const expectation *expected,
                       const char *verdict);

#endif
