/* A planned case as a C program that needs nothing but OpenCL. */
#ifndef REPRO_REPRO_H
#define REPRO_REPRO_H

#include "execute/execution.h"
#include "repro/expectations.h"
#include "repro/folder.h"

/* Fails the job, naming the cause, if no such program can repeat its plan. */
bool repro_is_possible(job *plan);

/* Writes the program, its data, and the part of the README that says what it checks. The Makefile
   comes last, so a folder that has one is whole. With NULL for `expected`, the program only times
   the case, and `why_unchecked` says why. */
void repro_write(repro_folder folder, const execution *run, const expectation *expected,
                 const char *why_unchecked);

#endif
