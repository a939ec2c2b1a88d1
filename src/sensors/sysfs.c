/* Sensors under /sys. The files are found once; any of them may be unreadable. */
#include "base/paths.h"
#include "base/system_files.h"
#include "sensors/reading.h"

#include <clsuite.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

typedef struct {
  const char *folder, *name;
  double range, last; /* in microjoules; the range is NaN where the counter does not wrap */
} energy_counter;

struct sysfs_sensors {
  string_list zones, coolers, clocks, policies;
  energy_counter *counters;
  size_t counter_count;
  double joules;
  arena pool;
};

static const char *const gpu_words[] = {"gpu", "mali", "kgsl-3d", "g3d", "pvr", NULL};
static const char *const cpu_words[] = {"cpu", "pkg", "soc", "core", NULL};
/* The cooling devices that slow a processor or its memory. Many others are not 0 even when idle:
   fans, chargers, "TCC Offset", "PCIe_Port_Link_Speed". */
static const char *const throttle_words[] = {"gpu",     "mali",      "kgsl",       "g3d",
                                             "pvr",     "cpu",       "cluster",    "ddr",
                                             "devfreq", "processor", "powerclamp", NULL};

static bool mentions(const char *name, const char *const *words) {
  for (; *words; words++)
    if (strcasestr(name, *words))
      return true;
  return false;
}

/* The folders whose `type` mentions one of the words. */
static string_list of_type(string_list all, const char *const *words, arena *pool) {
  string_list kept = {arena_allocate(pool, all.count, sizeof(char *)), 0};
  for (size_t at = 0; at < all.count; at++)
    if (mentions(system_text(all.items[at], "type", pool), words))
      kept.items[kept.count++] = all.items[at];
  return kept;
}

static void add_counter(sysfs_sensors *files, const char *folder, const char *name, double range) {
  double now = system_number(folder, name);
  if (!isnan(now))
    *APPEND(files->counters, files->counter_count) = (energy_counter){folder, name, range, now};
}

/* Power zones overlap: NAME:0:1 is part of NAME:0, "mmio" repeats a package, "psys" holds all. */
static void find_counters(sysfs_sensors *files) {
  string_list zones = system_entries("/sys/class/powercap", "", &files->pool);
  for (size_t at = 0; at < zones.count; at++) {
    const char *zone = zones.items[at];
    if (strchr(zone, ':') == strrchr(zone, ':') && !strstr(zone, "mmio") &&
        strcmp(system_text(zone, "name", &files->pool), "psys") != 0)
      add_counter(files, zone, "energy_uj", system_number(zone, "max_energy_range_uj"));
  }
  if (files->counter_count)
    return;
  string_list monitors = system_entries("/sys/class/hwmon", "hwmon", &files->pool);
  for (size_t monitor = 0; monitor < monitors.count; monitor++) {
    string_list inputs = system_entries(monitors.items[monitor], "energy", &files->pool);
    for (size_t at = 0; at < inputs.count; at++)
      if (strstr(path_name(inputs.items[at]), "_input"))
        add_counter(files, monitors.items[monitor], path_name(inputs.items[at]), NAN);
  }
}

sysfs_sensors *sysfs_open(const device *target) {
  sysfs_sensors *files = heap_allocate(1, sizeof *files);
  arena *pool = &files->pool;
  string_list zones = system_entries("/sys/class/thermal", "thermal_zone", pool);
  files->zones = of_type(zones, target->facts.is_cpu ? cpu_words : gpu_words, pool);
  /* A card with its own memory has its own heat and power too, which these files do not show. */
  if (files->zones.count == 0 && target->shares_host_memory)
    files->zones = zones;
  if (target->shares_host_memory)
    find_counters(files);
  files->coolers =
      of_type(system_entries("/sys/class/thermal", "cooling_device", pool), throttle_words, pool);
  files->clocks = system_entries("/sys/class/devfreq", "", pool);
  files->policies = system_entries("/sys/devices/system/cpu/cpufreq", "policy", pool);
  return files;
}

/* Most drivers give hertz, and some, such as Xclipse's, kilohertz. Every GPU runs between 10 MHz
   and 10 GHz, so the number's size tells which. */
static double read_megahertz(const char *folder, const char *name) {
  double number = system_number(folder, name);
  return number / (number < 1e7 ? 1e3 : 1e6);
}

sensor_reading sysfs_read(const sysfs_sensors *files) {
  sensor_reading now = {NAN, NAN, ""};
  for (size_t at = 0; at < files->zones.count; at++) {
    double celsius = system_number(files->zones.items[at], "temp") / 1000;
    if (celsius > -40 && celsius < 150) /* sensors that are off report extremes */
      now.celsius = fmax(now.celsius, celsius);
  }
  for (size_t at = 0; at < files->clocks.count && isnan(now.megahertz); at++) {
    const char *name = path_name(files->clocks.items[at]);
    if (mentions(name, gpu_words) && !mentions(name, CLS_WORDS("bw", "bus")))
      now.megahertz = read_megahertz(files->clocks.items[at], "cur_freq");
  }
  if (isnan(now.megahertz))
    now.megahertz = read_megahertz("/sys/class/kgsl/kgsl-3d0", "gpuclk");
  for (size_t at = 0; at < files->coolers.count && !now.throttled_by[0]; at++) {
    if (system_number(files->coolers.items[at], "cur_state") > 0) {
      arena pool = {0};
      const char *type = system_text(files->coolers.items[at], "type", &pool);
      snprintf(now.throttled_by, sizeof now.throttled_by, "%s", type);
      arena_free(&pool);
    }
  }
  return now;
}

double sysfs_energy(sysfs_sensors *files) {
  for (size_t at = 0; at < files->counter_count; at++) {
    energy_counter *counter = &files->counters[at];
    double now = system_number(counter->folder, counter->name);
    double used = now - counter->last + (now < counter->last ? counter->range : 0);
    if (!isnan(used))
      files->joules += used * 1e-6;
    if (!isnan(now))
      counter->last = now;
  }
  return files->counter_count ? files->joules : NAN;
}

void sysfs_add_governors(const sysfs_sensors *files, text *pairs) {
  arena pool = {0};
  text pair = {0};
  size_t total = files->clocks.count + files->policies.count;
  string_list found = {arena_allocate(&pool, total, sizeof(char *)), 0};
  const char *previous = "";
  for (size_t at = 0; at < total; at++) {
    bool is_cpu = at >= files->clocks.count;
    const char *folder =
        is_cpu ? files->policies.items[at - files->clocks.count] : files->clocks.items[at];
    const char *governor = system_text(folder, is_cpu ? "scaling_governor" : "governor", &pool);
    /* Servers have a policy for each core, nearly always alike. */
    if (!governor[0] || (is_cpu && strcmp(governor, previous) == 0))
      continue;
    previous = is_cpu ? governor : "";
    text_clear(&pair);
    text_format(&pair, "%s%s=%s", is_cpu ? "cpu-" : "", path_name(folder), governor);
    found.items[found.count++] = arena_copy(&pool, text_string(&pair));
  }
  string_list_sort(found);
  for (size_t at = 0; at < found.count; at++)
    text_format(pairs, "%s%s", at ? " " : "", found.items[at]);
  text_free(&pair);
  arena_free(&pool);
}

void sysfs_close(sysfs_sensors *files) {
  free(files->counters);
  arena_free(&files->pool);
  free(files);
}
