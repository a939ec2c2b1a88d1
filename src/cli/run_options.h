/* The options that `run` and `tune` read into a run_options. */
#ifndef CLI_RUN_OPTIONS_H
#define CLI_RUN_OPTIONS_H

#include "cli/command.h"
#include "run/options.h"

extern const option output_option, resume_option, samples_option, dump_option, shard_option,
    side_option, tag_option, on_option, remote_binary_option, explain_option;

/* It points into the call and the pool. Options that the command does not take are left unset. */
run_options run_options_of(const invocation *call, arena *pool);

#endif
