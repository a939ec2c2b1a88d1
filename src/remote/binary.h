/* Which machine a program is for. */
#ifndef REMOTE_BINARY_H
#define REMOTE_BINARY_H

#include "base/failure.h"
#include "base/text.h"

typedef struct {
  const char *path;
  text contents;
  unsigned processor; /* ELF's number for it */
  bool is_64_bit, is_for_android;
} binary;

/* Reads an ELF program or library. Free its contents even after a failure. */
bool binary_read(binary *file, const char *path, failure *error);

/* Adds its system and processor: "Android arm64-v8a", "Linux x86_64". */
void binary_describe(text *target, const binary *file);

/* The one that suits best, or NULL. `abis` is Android's list of them, and empty elsewhere; there
   `machine`, as uname gives it, decides. */
const binary *binary_choose(const binary *files, size_t count, const char *machine,
                            const char *abis);

#endif
