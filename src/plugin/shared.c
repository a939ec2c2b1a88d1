/* Opens a plugin, and registers what its one entry point lists. */
#include "plugin/shared.h"

#include "base/text.h"

#include <dirent.h>
#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>

bool registry_load(registry *known, const char *path, failure *error) {
  text exact = {0}; /* dlopen would search the system's folders for a bare name */
  text_format(&exact, "%s%s", strchr(path, '/') ? "" : "./", path);
  bool was_loaded = dlopen(text_string(&exact), RTLD_NOW | RTLD_NOLOAD) != NULL;
  void *library = dlopen(text_string(&exact), RTLD_NOW | RTLD_LOCAL);
  text_free(&exact);
  if (!library)
    return fail(error, "cannot load a plugin: %s", dlerror());
  const cls_plugin *plugin = dlsym(library, "cls_plugin_entry");
  if (!plugin)
    return fail(error, "%s is no plugin: it does not export cls_plugin_entry", path);
  failure cause = {0};
  return was_loaded || registry_add(known, plugin, &cause) ||
         fail(error, "cannot use the plugin %s: %s", path, cause.message);
}

static int is_library(const struct dirent *entry) {
  const char *ending = strrchr(entry->d_name, '.');
  return ending && strcmp(ending, ".so") == 0;
}

void registry_load_folder(registry *known, const char *folder) {
  struct dirent **entries = NULL;
  int count = scandir(folder, &entries, is_library, alphasort);
  for (int at = 0; at < count; at++) {
    text path = {0};
    failure error = {0};
    text_format(&path, "%s/%s", folder, entries[at]->d_name);
    if (!registry_load(known, text_string(&path), &error))
      fprintf(stderr, "runner: warning: %s\n", error.message);
    text_free(&path);
    free(entries[at]);
  }
  free(entries);
}
