/* Finds the installed suites from where the program is, so that a build that is not installed, or
   an installation that was moved, finds its own. */
#include "cli/suite_files.h"

#include "base/arena_format.h"

#include <dirent.h>
#include <stdlib.h>
#include <strings.h>
#include <sys/stat.h>

static const char ending[] = ".yaml";

static const char *suite_folder(arena *pool) {
  const char *found = getenv("CLSUITE_SUITES");
  char *program = found ? NULL : realpath("/proc/self/exe", NULL);
  if (program)
    *strrchr(program, '/') = '\0';
  const char *const *place = CLS_WORDS("../share/clsuite/suites", "suites", "../suites");
  for (; program && *place && !found; place++) {
    char *folder = realpath(arena_format(pool, "%s/%s", program, *place), NULL);
    found = folder ? arena_copy(pool, folder) : NULL;
    free(folder);
  }
  free(program);
  return found ? found : SUITE_FOLDER;
}

static int is_suite(const struct dirent *entry) {
  const char *dot = strrchr(entry->d_name, '.');
  return dot && entry->d_name[0] != '.' && strcmp(dot, ending) == 0;
}

string_list installed_suites(const char **folder, arena *pool) {
  struct dirent **entries = NULL;
  *folder = suite_folder(pool);
  int count = scandir(*folder, &entries, is_suite, alphasort);
  string_list found = {arena_allocate(pool, count > 0 ? (size_t)count : 0, sizeof(char *)), 0};
  for (int at = 0; at < count; at++) {
    found.items[found.count++] = arena_format(pool, "%s/%s", *folder, entries[at]->d_name);
    free(entries[at]);
  }
  free(entries);
  return found;
}

const char *suite_stem(const char *path, arena *pool) {
  char *stem = arena_copy(pool, strrchr(path, '/') + 1);
  stem[strlen(stem) - strlen(ending)] = '\0';
  return stem;
}

static const char *find_suite(const char *operand, arena *pool) {
  struct stat status;
  if (strchr(operand, '/') || (stat(operand, &status) == 0 && !S_ISDIR(status.st_mode)))
    return operand;
  const char *folder = NULL;
  string_list installed = installed_suites(&folder, pool);
  for (size_t at = 0; at < installed.count; at++)
    if (strcasecmp(operand, suite_stem(installed.items[at], pool)) == 0)
      return installed.items[at];
  return operand;
}

suite_request suite_request_of(const invocation *call, arena *pool) {
  string_list paths = {arena_allocate(pool, call->operands.count, sizeof(char *)), 0};
  for (; paths.count < call->operands.count; paths.count++)
    paths.items[paths.count] = find_suite(call->operands.items[paths.count], pool);
  return (suite_request){paths, option_values(call, &set_option),
                         option_values(call, &filter_option), NULL};
}

suite_set *load_suites(const invocation *call, failure *error) {
  arena pool = {0};
  suite_request request = suite_request_of(call, &pool);
  suite_set *set = suites_load(&request, call->known, error);
  arena_free(&pool);
  return set;
}
