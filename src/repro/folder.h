/* The folder into which an exported program's files are written. */
#ifndef REPRO_FOLDER_H
#define REPRO_FOLDER_H

#include "base/failure.h"
#include "base/text.h"

/* After an error, further writes do nothing. */
typedef struct {
  const char *path;
  failure *error;
} repro_folder;

void repro_write_bytes(repro_folder folder, const char *name, const void *bytes, size_t length);

/* Writes the text, and frees it. */
void repro_write_text(repro_folder folder, const char *name, text *contents);

/* Adds the file NAME.txt of repro/templates/. */
void repro_add_template(text *target, const char *name);

#endif
