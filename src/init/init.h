/* Makes a first suite for a user's kernel. */
#ifndef INIT_INIT_H
#define INIT_INIT_H

#include "run/schedule.h"

typedef struct {
  const char *source;
  const char *entry;         /* empty for the source's only kernel */
  const char *build_options; /* may be empty */
  string_list defines;       /* NAME or NAME=VALUE */
  const char *home;          /* the file that the suite will be saved as; NULL if not known */
} init_request;

/* `options` choose the device. */
exit_code init_suite(const init_request *request, run_options options, const registry *known,
                     text *suite, failure *error);

#endif
