/* Opens a plugin, and registers what its one entry point lists. */
#include "plugin/shared.h"

#include "base/arena_format.h"
#include "plugin/job.h"

#include <dirent.h>
#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

/* $CLSUITE_PLUGINS, or plugins/ beside a program that is not installed, or the installed folder. */
static const char *plugin_folder(arena *pool) {
  const char *chosen = getenv("CLSUITE_PLUGINS");
  char *program = chosen ? NULL : realpath("/proc/self/exe", NULL);
  const char *beside =
      program ? arena_format(pool, "%.*s/plugins", (int)(strrchr(program, '/') - program), program)
              : "";
  free(program);
  return chosen ? chosen : access(beside, F_OK) == 0 ? beside : PLUGIN_FOLDER;
}

static const cls_plugin *open_plugin(const char *path, bool *was_loaded, failure *error) {
  text exact = {0}; /* dlopen would search the system's folders for a bare name */
  text_format(&exact, "%s%s", strchr(path, '/') ? "" : "./", path);
  *was_loaded = dlopen(text_string(&exact), RTLD_NOW | RTLD_NOLOAD) != NULL;
  void *library = dlopen(text_string(&exact), RTLD_NOW | RTLD_LOCAL);
  text_free(&exact);
  const cls_plugin *plugin = library ? dlsym(library, "cls_plugin_entry") : NULL;
  if (!library)
    fail(error, "cannot load a plugin: %s", dlerror());
  else if (!plugin)
    fail(error, "%s is no plugin: it does not export cls_plugin_entry", path);
  return plugin;
}

bool registry_load(registry *known, const char *path, failure *error) {
  bool was_loaded = false;
  const cls_plugin *plugin = open_plugin(path, &was_loaded, error);
  failure cause = {0};
  if (!plugin || was_loaded)
    return plugin != NULL;
  if (!registry_add(known, plugin, &cause))
    return fail(error, "cannot use the plugin %s: %s", path, cause.message);
  *APPEND(known->libraries.items, known->libraries.count) = arena_copy(&known->pool, path);
  return true;
}

static int is_library(const struct dirent *entry) {
  const char *ending = strrchr(entry->d_name, '.');
  return ending && strcmp(ending, ".so") == 0;
}

static bool is_reserved(const registry *known, const char *file, arena *pool) {
  const char *name = arena_format(pool, "%.*s", (int)(strrchr(file, '.') - file), file);
  for (size_t at = 0; at < known->count; at++) {
    const cls_variant *variant = benchmark_variant(&known->benchmarks[at], name);
    if (variant && !variant->plan)
      return true;
  }
  return false;
}

void registry_load_folder(registry *known) {
  arena pool = {0};
  const char *folder = plugin_folder(&pool);
  struct dirent **entries = NULL;
  int count = scandir(folder, &entries, is_library, alphasort);
  for (int at = 0; at < count; at++) {
    const char *file = entries[at]->d_name;
    failure error = {0};
    if (!is_reserved(known, file, &pool) &&
        !registry_load(known, arena_format(&pool, "%s/%s", folder, file), &error))
      fprintf(stderr, "runner: warning: %s\n", error.message);
    free(entries[at]);
  }
  free(entries);
  arena_free(&pool);
}

static void plan_from_plugin(cls_job *public) {
  job *self = job_of(public);
  const char *benchmark = self->item->benchmark->name, *variant = self->item->variant;
  const char *path = arena_format(&self->pool, "%s/%s.so", plugin_folder(&self->pool), variant);
  failure error = {0};
  const cls_plugin *plugin = open_plugin(path, &(bool){false}, &error);
  if (plugin && plugin->interface_version == CLS_INTERFACE_VERSION) {
    for (const cls_added_variant *each = plugin->variants; each && each->benchmark; each++) {
      if (strcmp(each->benchmark, benchmark) == 0 && strcmp(each->variant.name, variant) == 0) {
        each->variant.plan(public);
        return;
      }
    }
  }
  fail(&error, "%s has no such variant for this runner; build it again", path);
  job_skip(self, "%s", error.message);
}

void registry_defer_reserved(registry *known) {
  const char *folder = plugin_folder(&known->pool);
  for (const cls_benchmark *each = known->benchmarks; each < known->benchmarks + known->count;
       each++) {
    for (size_t at = 0; each->variants[at].name; at++) {
      const char *name = each->variants[at].name;
      if (each->variants[at].plan ||
          access(arena_format(&known->pool, "%s/%s.so", folder, name), F_OK) != 0)
        continue;
      const char *summary =
          arena_format(&known->pool, "The library, through the plugin %s.so", name);
      const cls_added_variant added[] = {{each->name, {name, summary, plan_from_plugin}}, {0}};
      registry_add(known, &(cls_plugin){CLS_INTERFACE_VERSION, NULL, added}, &(failure){0});
    }
  }
}
