/* The files that a run needs, on their way to another machine. */
#ifndef REMOTE_BUNDLE_H
#define REMOTE_BUNDLE_H

#include "base/failure.h"
#include "base/message.h"

/* Adds the current folder's path, and each file once. */
bool bundle_pack(text *body, string_list paths, failure *error);

/* Lays the files out under the absolute path `root` as they lay under /, and enters the copy of the
   current folder, so that every relative path means what it meant. */
bool bundle_unpack(message *source, const char *root, failure *error);

#endif
