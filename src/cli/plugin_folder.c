/* Finds the plugin folder: $CLSUITE_PLUGINS, or plugins/ beside a program that is not installed, or
   else the installed one. */
#include "cli/plugin_folder.h"

#include "benchmarks/list.h"
#include "plugin/shared.h"

#include <stdlib.h>
#include <unistd.h>

static void add_plugin_folder(text *folder) {
  const char *chosen = getenv("CLSUITE_PLUGINS");
  char *program = chosen ? NULL : realpath("/proc/self/exe", NULL);
  if (program)
    text_format(folder, "%.*s/plugins", (int)(strrchr(program, '/') - program), program);
  if (access(text_string(folder), F_OK) != 0) {
    text_clear(folder);
    text_add(folder, chosen ? chosen : PLUGIN_FOLDER);
  }
  free(program);
}

bool load_benchmarks(const invocation *call, registry *known, failure *error) {
  if (!registry_add(known, &builtin_benchmarks, error))
    return false;
  if (!command_takes(call->chosen, &plugin_option))
    return true;
  text folder = {0};
  add_plugin_folder(&folder);
  registry_load_folder(known, text_string(&folder));
  string_list named = option_values(call, &plugin_option);
  for (size_t at = 0; at < named.count && !error->failed; at++)
    registry_load(known, named.items[at], error);
  registry_defer_reserved(known, text_string(&folder));
  text_free(&folder);
  return !error->failed;
}
