/* Writes files, and finds the templates among the embedded files. */
#include "repro/folder.h"

#include "base/embedded.h"
#include "base/files.h"

#include <errno.h>
#include <string.h>

void repro_write_bytes(repro_folder folder, const char *name, const void *bytes, size_t length) {
  text path = {0};
  text_format(&path, "%s/%s", folder.path, name);
  if (!folder.error->failed &&
      !(folder_create(folder.path) && file_replace(text_string(&path), bytes, length)))
    fail(folder.error, "cannot write %s: %s", name, strerror(errno));
  text_free(&path);
}

void repro_write_text(repro_folder folder, const char *name, text *contents) {
  repro_write_bytes(folder, name, text_string(contents), contents->length);
  text_free(contents);
}

void repro_add_template(text *target, const char *name) {
  text path = {0};
  text_format(&path, "src/repro/templates/%s.txt", name);
  for (const embedded_file *file = embedded_files; file->name; file++)
    if (strcmp(file->name, text_string(&path)) == 0)
      text_add(target, file->contents);
  text_free(&path);
}
