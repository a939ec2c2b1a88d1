/* Declares a run's options, and collects their values. */
#include "cli/run_options.h"

#include "cli/console.h"
#include "cli/suite_files.h"

const option output_option = {
    "output", 'o', "FILE",
    "The CSV; - is standard output (default: results/SUITE-DEVICE-TIME.csv)"};
const option resume_option = {"resume", 0, NULL,
                              "Continue the -o file, running only what it lacks"};
const option samples_option = {"samples", 0, "FILE", "Write every timed sample, as CSV"};
const option dump_option = {"dump", 0, "DIR", "Write inputs and outputs as DIR/ROW/BUFFER.npy"};
const option explain_option = {"explain", 0, NULL,
                               "Show each launch, the build log, and the ranking of knobs"};
const option shard_option = {"shard", 0, "I/N", "Run share I of N, counted from 1"};
const option side_option = {"side", 0, "NAME[:VAR=VALUE]",
                            "Run each case once for each name, with that environment; repeatable"};
const option tag_option = {"tag", 0, "NAME=VALUE", "Record this in every row; repeatable"};
const option on_option = {"on", 0, "TARGET", "Run on adb, adb:SERIAL or ssh:HOST; repeatable"};
const option remote_binary_option = {
    "remote-binary", 0, "FILE", "A runner for --on to send; repeatable (default: this program)"};

run_options run_options_of(const invocation *call, arena *pool) {
  return (run_options){.suites = suite_request_of(call, pool),
                       .plugins = option_values(call, &plugin_option),
                       .devices = option_values(call, &device_option),
                       .targets = option_values(call, &on_option),
                       .remote_binaries = option_values(call, &remote_binary_option),
                       .sides = option_values(call, &side_option),
                       .tags = option_values(call, &tag_option),
                       .library = option_value(call, &library_option),
                       .shard = option_value(call, &shard_option),
                       .output = option_value(call, &output_option),
                       .samples = option_value(call, &samples_option),
                       .dump = option_value(call, &dump_option),
                       .resume = option_value(call, &resume_option),
                       .force = option_value(call, &force_option),
                       .explain = option_value(call, &explain_option),
                       .on_note = console_note};
}
