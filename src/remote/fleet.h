/* The targets of --on. This machine, the controller, schedules and records; they only run turns. */
#ifndef REMOTE_FLEET_H
#define REMOTE_FLEET_H

#include "base/exit_code.h"
#include "remote/target.h"

/* A zeroed fleet is empty: the run is local. */
typedef struct {
  target *targets;
  size_t count;
  double link_timeout;
  arena pool;
} fleet;

/* Checks the names, and reaches no target. Close the fleet even after a failure. */
bool fleet_parse(fleet *self, string_list names, void (*on_note)(const char *line), failure *error);

/* Starts `runner serve` on every target, and sends it the bundle. `programs` are the runners to
   choose from; with none, this one is sent. `plugins` are those in the bundle. */
exit_code fleet_launch(fleet *self, string_list programs, string_list plugins, int bundle,
                       failure *error);

/* From now on, either end gives up a link that stays silent, so both must keep polling. */
void fleet_start_heartbeats(fleet *self);

void fleet_close(fleet *self);

#endif
