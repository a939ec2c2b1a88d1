/* The layer's entry points, and its settings. */
#include "layer.h"

#include <stdarg.h>

static struct { const char *name, *value; } settings[32];

static void read_settings(void) {
  static char copy[4096];
  const char *given = getenv("FAULTS");
  snprintf(copy, sizeof copy, "%s", given ? given : "");
  char *rest = copy;
  for (size_t at = 0; rest && at < 31; at++) {
    char *value = strsep(&rest, ",");
    settings[at].name = strsep(&value, "=");
    settings[at].value = value ? value : "";
  }
}

const char *setting(const char *name) {
  for (size_t at = 0; settings[at].name; at++)
    if (strcmp(settings[at].name, name) == 0)
      return settings[at].value;
  return NULL;
}

bool setting_is(const char *name, const char *value) {
  const char *actual = setting(name);
  return actual && strcmp(actual, value) == 0;
}

double setting_number(const char *name, double fallback) {
  const char *value = setting(name);
  return value ? strtod(value, NULL) : fallback;
}

bool is_target(const char *text) {
  const char *wanted = setting("kernel");
  if (wanted)
    return strstr(text, wanted);
  return strcmp(text, "spin") != 0 && strcmp(text, "evict") != 0 && !strstr(text, "helpers.cl");
}

bool has_target_options(const char *options) {
  const char *wanted = setting("built_with"), *unwanted = setting("without");
  return (!wanted || strstr(options, wanted)) && !(unwanted && strstr(options, unwanted));
}

void trace(const char *format, ...) {
  const char *path = setting("trace");
  FILE *file = path ? fopen(path, "a") : NULL;
  if (!file)
    return;
  va_list arguments;
  va_start(arguments, format);
  vfprintf(file, format, arguments);
  va_end(arguments);
  fputc('\n', file);
  fclose(file);
}

cl_int give(reply to, const void *answer, size_t bytes) {
  if (to.value && to.room < bytes)
    return CL_INVALID_VALUE;
  if (to.value)
    memcpy(to.value, answer, bytes);
  if (to.length)
    *to.length = bytes;
  return CL_SUCCESS;
}

cl_int give_text(reply to, const char *text) {
  return give(to, text, strlen(text) + 1);
}

cl_int clGetLayerInfo(cl_layer_info param_name, size_t param_value_size, void *param_value,
                      size_t *param_value_size_ret) {
  const cl_layer_api_version version = CL_LAYER_API_VERSION_100;
  if (param_name != CL_LAYER_API_VERSION || (param_value && param_value_size < sizeof version))
    return CL_INVALID_VALUE;
  if (param_value)
    memcpy(param_value, &version, sizeof version);
  if (param_value_size_ret)
    *param_value_size_ret = sizeof version;
  return CL_SUCCESS;
}

cl_int clInitLayer(cl_uint num_entries, const cl_icd_dispatch *target_dispatch,
                   cl_uint *num_entries_ret, const cl_icd_dispatch **layer_dispatch_ret) {
  static dispatch table;
  const cl_uint known = sizeof table / sizeof(void *);
  *num_entries_ret = num_entries < known ? num_entries : known;
  memcpy(&table, target_dispatch, *num_entries_ret * sizeof(void *));
  read_settings();
  if (setting("strict"))
    install_strict(&table);
  if (setting("pad_images"))
    install_padded_images(&table);
  if (setting("halves"))
    install_half_arithmetic(&table);
  if (setting("profile"))
    install_profile(&table);
  if (setting("imports"))
    install_imports(&table);
  install_argument_tracking(&table);
  install_device_faults(&table);
  install_launch_faults(&table);
  install_data_faults(&table);
  if (setting("fail_call"))
    install_counting(&table);
  *layer_dispatch_ret = &table;
  return CL_SUCCESS;
}
