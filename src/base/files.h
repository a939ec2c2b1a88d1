/* Whole files and folders. On failure, errno tells why. */
#ifndef BASE_FILES_H
#define BASE_FILES_H

#include "base/heap.h"
#include "base/names.h"
#include "base/text.h"

/* Appends the file to `contents`. A file longer than `limit` fails with EFBIG. */
bool file_read(const char *path, size_t limit, text *contents);

/* Writes a temporary file and renames it, so that readers see the old contents or the new, never a
   part. The file keeps its permissions, and a failure leaves nothing behind. */
bool file_replace(const char *path, const void *bytes, size_t length);

bool descriptor_write(int descriptor, const void *bytes, size_t length);

/* Makes a write past the limit of `ulimit -f` fail with EFBIG. By default it kills the process. */
void ignore_file_size_signal(void);

/* Creates the folder and its parents. */
bool folder_create(const char *path);

/* Opens an empty file that has no name, and so vanishes with its last descriptor; -1 on failure. It
   is in memory, unless it is to hold many `bytes` and there is a temporary folder. */
int anonymous_file(uint64_t bytes);

/* The names in a folder, without . and ..; none if it cannot be read. The names are in the pool,
   and the caller frees `items`. */
string_list folder_names(const char *path, arena *pool);

#endif
