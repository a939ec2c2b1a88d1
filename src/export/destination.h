/* The folder that an export goes to. The files wait in a hidden folder until all are written, so an
   export that fails leaves nothing behind, and spares the one that it was to replace. */
#ifndef EXPORT_DESTINATION_H
#define EXPORT_DESTINATION_H

#include "base/exit_code.h"
#include "base/failure.h"
#include "base/heap.h"

/* Set the first two, and leave the rest zero. */
typedef struct {
  const char *path;
  bool may_replace; /* an earlier export's files, and no others */

  const char *waiting;
  arena pool;
} destination;

/* Refuses what can be refused before the work starts, and creates the hidden folder. */
exit_code destination_open(destination *self, failure *error);

/* Moves the waiting files into place, with a list of them for a later export. */
exit_code destination_publish(destination *self, failure *error);

/* Removes the hidden folder, and whatever is left in it. */
void destination_close(destination *self);

#endif
