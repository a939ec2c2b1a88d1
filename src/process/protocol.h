/* What the desk (fleet.c) and a target (serve.c) must spell alike. */
#ifndef PROCESS_PROTOCOL_H
#define PROCESS_PROTOCOL_H

#include "base/message.h"
#include "run/tasks.h"

/* The conversation: the desk sends the files, then the operands and these options' values; the
   target answers with an exit code and an error, its fingerprint and its devices; the desk sends
   the patience, whether it wants samples and dumps, and the tasks; the target sends events, and
   last RELAY_END. */
#define RELAYED_OPTIONS OPTIONS(&set_option, &filter_option, &plugin_option, &library_option)
enum { RELAY_END = EVENT_ABANDONED + 1 };

/* Equal where two runners are of one version, and expand the suites to the same cases. */
double cases_fingerprint(const suite_set *suites);

/* Only what selects a device and names it in a row travels. The caller frees the items. */
void put_devices(text *body, const device_list *devices);
device_list take_devices(message *source);

/* A row's samples go with it if they are wanted, and so do the files in `dump_folder`, or NULL,
   which are removed. */
void put_event(text *body, const run_event *event, bool with_samples, const char *dump_folder);

/* Fills in an event whose kind has been taken. For a row, `event` must point at a record and a
   pool, and the caller frees `history`. Dumped files go to `dump_folder`. */
void take_event(message *source, run_event *event, size_t task_count, case_history *history,
                const char *dump_folder);

#endif
