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
  bool is_temporary; /* removed on closing if it is empty; starts equal to was_created */
  off_t length;      /* of a regular file */
} journal;

typedef enum { JOURNAL_OPENED, JOURNAL_EXISTS, JOURNAL_BUSY, JOURNAL_FAILED } journal_state;

/* Opens and locks the file, or standard output for "-", and changes nothing in it. A regular file
   that exists is accepted only with `may_exist`. */
journal_state journal_open(journal *file, const char *path, bool may_exist, failure *error);

/* Keeps the first `length` bytes of a regular file. */
bool journal_cut(journal *file, off_t length, failure *error);

/* Whether a regular file starts with `header`, or is a first part of it. */
bool journal_begins_as(const journal *file, const text *header);

/* Drops what follows the last line end. */
bool journal_cut_torn_line(journal *file, failure *error);

/* The number with which the last whole line starts, or 0. */
size_t journal_last_number(const journal *file);

/* Replaces a regular file's contents atomically, and reopens it for appending. */
bool journal_replace(journal *file, const text *contents, failure *error);

/* Appends the text. If that fails, a regular file is cut back to its earlier length. */
bool journal_append(journal *file, const text *records, failure *error);

bool journal_close(journal *file, failure *error);

#endif
