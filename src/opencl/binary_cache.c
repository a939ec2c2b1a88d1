/* One file a program: the binary, then a hash of it and its key. Drivers crash on damaged binaries,
   so they never see one. */
#include "opencl/binary_cache.h"

#include "base/files.h"
#include "base/random.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

enum { LARGEST_ENTRY = 256 << 20 };

static bool add_folder(text *path) {
  const char *own = getenv("CLSUITE_CACHE"), *caches = getenv("XDG_CACHE_HOME");
  const char *home = getenv("HOME");
  if (own)
    text_add(path, own);
  else if (caches && caches[0] == '/')
    text_format(path, "%s/clsuite", caches);
  else if (home && home[0] == '/' && home[1])
    text_format(path, "%s/.cache/clsuite", home);
  return path->length > 0;
}

static const char *add_entry_name(text *folder, uint64_t key) {
  text_format(folder, "/%016" PRIx64 ".bin", key);
  return text_string(folder);
}

bool binary_cache_is_on(void) {
  text path = {0};
  bool is_on = add_folder(&path);
  text_free(&path);
  return is_on;
}

bool binary_cache_load(uint64_t key, text *binary) {
  text path = {0};
  uint64_t seal = 0;
  bool whole = add_folder(&path) && file_read(add_entry_name(&path, key), LARGEST_ENTRY, binary) &&
               binary->length > sizeof seal;
  if (whole) {
    binary->length -= sizeof seal;
    memcpy(&seal, binary->bytes + binary->length, sizeof seal);
    whole = seal == hash_bytes(key, binary->bytes, binary->length);
  }
  if (!whole)
    text_clear(binary);
  text_free(&path);
  return whole;
}

void binary_cache_store(uint64_t key, const void *binary, size_t length) {
  text path = {0}, entry = {0};
  if (add_folder(&path) && folder_create(text_string(&path))) {
    uint64_t seal = hash_bytes(key, binary, length);
    text_add_bytes(&entry, binary, length);
    text_add_bytes(&entry, &seal, sizeof seal);
    file_replace(add_entry_name(&path, key), entry.bytes, entry.length);
  }
  text_free(&entry);
  text_free(&path);
}
