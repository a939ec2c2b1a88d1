/* An output file that grows by whole records, so that it is valid whenever the run ends. */
#ifndef RESULTS_JOURNAL_H
#define RESULTS_JOURNAL_H

#include "base/failure.h"
#include "base/text.h"

#include <sys/types.h>

typedef struct {
  const char *path; /* NULL while closed */
  int descriptor;
  bool is_regular, was_created;
  off_t length; /* of a regular file */
} journal;

typedef enum { JOURNAL_OPENED, JOURNAL_EXISTS, JOURNAL_BUSY, JOURNAL_FAILED } journal_state;

/* Opens and locks the file, or standard output for "-", and changes nothing in it. A regular file
   that exists is accepted only with `may_exist`. */
journal_state journal_open(journal *file, const char *path, bool may_exist, failure *error);

/* Keeps the first `length` bytes of a regular file. */
bool journal_cut(journal *file, off_t length, failure *error);

/* Drops what follows the last line end, but fails if the file does not begin as `header` does. */
bool journal_cut_torn_line(journal *file, const text *header, failure *error);

/* Adds all of the text, or as far as possible none of it. */
bool journal_append(journal *file, const text *records, failure *error);

/* A file that this run created and left empty is removed. */
bool journal_close(journal *file, failure *error);

#endif
