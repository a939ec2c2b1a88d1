/* runner devices: the devices, and what each can do. */
#include "base/elements.h"
#include "base/table.h"
#include "cli/commands.h"
#include "process/bundle.h"
#include "process/supervisor.h"

#include <inttypes.h>
#include <stdlib.h>
#include <unistd.h>

static void add_line(table *grid, const char *title, text *line) {
  table_add(grid, COLOUR_NONE, "%s", title);
  table_add(grid, COLOUR_NONE, "%s", text_string(line));
  text_clear(line);
}

static void print_device(const device_summary *each) {
  table grid = {.alignment = "ll"};
  text line = {0};
  table_add(&grid, COLOUR_BOLD, "--device %zu", each->index);
  table_add(&grid, COLOUR_BOLD, "%s", each->name);
  text_format(&line, "%s, %" PRIu64 " compute units, ",
              each->is_gpu   ? "gpu"
              : each->is_cpu ? "cpu"
                             : "other",
              each->compute_units);
  text_add_byte_count(&line, each->global_bytes);
  text_add(&line, each->shares_host_memory ? " shared with the host" : " of its own");
  add_line(&grid, "  type", &line);
  text_format(&line, "%s; %s", each->platform, each->version);
  add_line(&grid, "  platform", &line);
  text_add(&line, each->driver);
  add_line(&grid, "  driver", &line);
  for (cls_type type = CLS_FP16; type <= CLS_INT64; type++)
    if (each->precisions & CLS_BIT(type))
      text_format(&line, "%s%s", line.length ? " " : "", precision_name(type));
  add_line(&grid, "  precisions", &line);
  if (!(each->precisions & CLS_BIT(CLS_FP16))) {
    text_add(&line, "fp16, computed in fp32; the driver lists no half arithmetic");
    add_line(&grid, "  storage only", &line);
  }
  for (memory_mode mode = 0; mode < MODE_COUNT; mode++)
    if (each->modes >> mode & 1)
      text_format(&line, "%s%s", line.length ? " " : "", mode_names[mode]);
  add_line(&grid, "  memory", &line);
  table_print(&grid, stdout, "");
  text_free(&line);
}

static exit_code devices(const invocation *call, failure *error) {
  int bundle = bundle_create(&(suite_request){0}, &(snapshot){0}, (string_list){0}, error);
  if (bundle < 0)
    return EXIT_NOT_WRITTEN;
  supervisor workers = {option_value(call, &library_option), .local = {.bundle = bundle}};
  device_listing found = supervisor_list_devices(&workers);
  local_worker_close(&workers.local);
  close(bundle);
  for (size_t at = 0; at < found.count; at++) {
    fputs(at ? "\n" : "", stdout);
    print_device(&found.items[at]);
  }
  free(found.items);
  *error = found.error;
  return found.code;
}

const command devices_command = {"devices",
                                 "",
                                 0,
                                 0,
                                 "List the devices, and what each supports",
                                 OPTIONS(&library_option, &help_option),
                                 devices};
