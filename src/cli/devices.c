/* runner devices: the devices, and what each can do. */
#include "base/elements.h"
#include "base/table.h"
#include "cli/commands.h"
#include "memory/memory.h"
#include "process/discovery.h"

#include <stdlib.h>

static void add_line(table *grid, const char *title, text *line) {
  table_add(grid, COLOUR_NONE, "%s", title);
  table_add(grid, COLOUR_NONE, "%s", text_string(line));
  text_clear(line);
}

static void print_device(size_t index, const device *each) {
  const cls_device *facts = &each->facts;
  table grid = {.alignment = "ll"};
  text line = {0};
  table_add(&grid, COLOUR_BOLD, "--device %zu", index);
  table_add(&grid, COLOUR_BOLD, "%s", each->name);
  text_format(&line, "%s, %u compute units, ",
              each->is_gpu    ? "gpu"
              : facts->is_cpu ? "cpu"
                              : "other",
              facts->compute_units);
  text_add_byte_count(&line, facts->global_bytes);
  text_add(&line, each->shares_host_memory ? " shared with the host" : " of its own");
  add_line(&grid, "  type", &line);
  text_format(&line, "%s; %s", each->platform, each->version);
  add_line(&grid, "  platform", &line);
  text_add(&line, each->driver);
  add_line(&grid, "  driver", &line);
  for (cls_type type = CLS_FP16; type <= CLS_INT64; type++)
    if (!device_lacks_type(facts, type))
      text_format(&line, "%s%s", line.length ? " " : "", precision_name(type));
  add_line(&grid, "  precisions", &line);
  for (memory_mode mode = 0; mode < MODE_COUNT; mode++)
    if (!memory_mode_missing(mode, each))
      text_format(&line, "%s%s", line.length ? " " : "", mode_names[mode]);
  add_line(&grid, "  memory", &line);
  table_print(&grid, stdout, "");
  text_free(&line);
}

static exit_code devices(const invocation *call, failure *error) {
  device_list found;
  bool listed = devices_discover(option_value(call, &library_option), &found, error);
  for (size_t at = 0; listed && at < found.count; at++) {
    fputs(at ? "\n" : "", stdout);
    print_device(at, &found.items[at]);
  }
  free(found.items);
  return listed ? EXIT_FINE : EXIT_NO_DEVICE;
}

const command devices_command = {"devices",
                                 "",
                                 0,
                                 0,
                                 "List the devices, and what each supports",
                                 OPTIONS(&library_option, &help_option),
                                 devices};
