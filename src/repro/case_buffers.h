/* The table of buffers in case.h. */
#ifndef REPRO_CASE_BUFFERS_H
#define REPRO_CASE_BUFFERS_H

#include "execute/execution.h"
#include "repro/expectations.h"
#include "repro/folder.h"

/* Also writes each file that the table names. `expected` may be NULL. */
void add_buffer_table(text *code, repro_folder folder, const execution *run,
                      const expectation *expected);

#endif
