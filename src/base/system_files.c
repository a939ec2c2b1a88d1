/* Reads small system files. */
#include "base/system_files.h"

#include "base/files.h"

#include <dirent.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

static const char *root(void) {
  const char *moved = getenv("CLSUITE_SYSTEM_ROOT");
  return moved ? moved : "";
}

const char *system_text(const char *folder, const char *name, arena *pool) {
  text path = {0}, contents = {0};
  text_format(&path, "%s%s/%s", root(), folder, name);
  bool is_read = file_read(text_string(&path), 65536, &contents);
  if (contents.length && contents.bytes[contents.length - 1] == '\n')
    contents.bytes[--contents.length] = '\0';
  const char *kept = is_read ? arena_copy(pool, text_string(&contents)) : "";
  text_free(&path);
  text_free(&contents);
  return kept;
}

/* The number that follows `label` in the file. */
static double labelled_number(const char *folder, const char *name, const char *label) {
  arena pool = {0};
  const char *found = strstr(system_text(folder, name, &pool), label);
  char *end = NULL;
  double number = found ? strtod(found + strlen(label), &end) : NAN;
  if (found && end == found + strlen(label))
    number = NAN;
  arena_free(&pool);
  return number;
}

double system_number(const char *folder, const char *name) {
  return labelled_number(folder, name, "");
}

string_list system_entries(const char *folder, const char *prefix, arena *pool) {
  text path = {0};
  text_format(&path, "%s%s", root(), folder);
  struct dirent **entries = NULL;
  int count = scandir(text_string(&path), &entries, NULL, alphasort);
  string_list found = {arena_allocate(pool, count > 0 ? (size_t)count : 0, sizeof(char *)), 0};
  for (int at = 0; at < count; at++) {
    const char *name = entries[at]->d_name;
    if (name[0] != '.' && strncmp(name, prefix, strlen(prefix)) == 0) {
      text_clear(&path);
      text_format(&path, "%s/%s", folder, name);
      found.items[found.count++] = arena_copy(pool, text_string(&path));
    }
    free(entries[at]);
  }
  free(entries);
  text_free(&path);
  return found;
}

uint64_t system_free_memory(void) {
  double available = 1024 * labelled_number("/proc", "meminfo", "MemAvailable:");
  double limit = system_number("/sys/fs/cgroup", "memory.max");
  if (!isnan(limit)) /* file pages can be reclaimed, so only anonymous ones count as used */
    available = fmin(available, limit - labelled_number("/sys/fs/cgroup", "memory.stat", "anon "));
  return available < (double)SIZE_MAX ? (uint64_t)fmax(available, 0) : SIZE_MAX;
}
