/* Whole files and folders. On failure, errno tells why. */
#ifndef BASE_FILES_H
#define BASE_FILES_H

#include "base/text.h"

/* Appends the file to `contents`. A file longer than `limit` fails with EFBIG. */
bool file_read(const char *path, size_t limit, text *contents);

/* Readers see the old file or the new one, never a part, whoever else writes it. */
bool file_replace(const char *path, const void *bytes, size_t length);

bool descriptor_write(int descriptor, const void *bytes, size_t length);

/* Creates the folder and its parents. */
bool folder_create(const char *path);

/* Opens an empty file that has no name, and so vanishes with its last descriptor; -1 on failure. It
   is in memory, unless it is to hold many `bytes` and there is a temporary folder. */
int anonymous_file(uint64_t bytes);

#endif
