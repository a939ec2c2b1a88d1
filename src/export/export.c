/* Runs the case as a run would, to see what happens and which knobs it takes. A fresh worker then
   writes the program, since the first may have been damaged, or have died. */
#include "export/export.h"

#include "base/arena_format.h"
#include "base/files.h"
#include "base/statistics.h"
#include "config.h"

#include <errno.h>
#include <stdlib.h>
#include <unistd.h>

enum { CHECKED_ITERATIONS = 10, LONGEST_README = 1 << 20 };

static const char instructions[] =
    "\n"
    "  make\n"
    "  ./repro              takes the device of that name, or else the first\n"
    "  ./repro -l           lists the devices\n"
    "  ./repro -p 1 -d 0    takes device 0 of platform 1\n"
    "  ./repro -n 100       checks 100 iterations, and times as many (default: 10)\n"
    "\n"
    "It exits with 1 if the output is wrong, and with 2 if a call fails.\n"
    "case.h has the buffers, build options and launches, and program-*.cl the kernels.\n"
    "Data files are little-endian arrays; common.h says what each holds.\n";

static bool has_ended_worker(const outcome *result) {
  return result->status == STATUS_CRASHED || result->status == STATUS_TIMEOUT;
}

static void add_line(text *target, const char *heading, const char *string) {
  text_format(target, "%-10s", heading);
  text_add_printable(target, string);
  text_add(target, "\n");
}

static double median_ms(const outcome *seen, series which) {
  double *values = heap_allocate(seen->sample_count, sizeof *values);
  for (size_t at = 0; at < seen->sample_count; at++)
    values[at] = 1e3 * seen->samples[at].figures[which];
  sort_numbers(values, seen->sample_count);
  double middle = quantile(values, seen->sample_count, 0.5);
  free(values);
  return middle;
}

static void add_findings(text *findings, const bench_case *item, const device_summary *device,
                         const outcome *seen) {
  text line = {0};
  case_add_line(&line, item);
  add_line(findings, "Case:", text_string(&line));
  add_line(findings, "Device:", device->name);
  add_line(findings, "Platform:", device->platform);
  add_line(findings, "Version:", device->version);
  add_line(findings, "Driver:", device->driver);
  text_clear(&line);
  text_add(&line, status_names[outcome_row_status(seen)]);
  if (seen->status != STATUS_OK)
    text_format(&line, ": %s", seen->reason);
  else if (seen->sample_count)
    text_format(&line, "; %.4g ms in kernels, %.4g ms in all", median_ms(seen, SERIES_KERNEL),
                median_ms(seen, SERIES_TOTAL));
  add_line(findings, "Seen:", text_string(&line));
  text_free(&line);
}

/* The worker's README says only what the program checks. */
static bool complete_readme(destination *folder, text *findings, failure *error) {
  const char *path = arena_format(&folder->pool, "%s/README", folder->waiting);
  text readme = {0};
  bool is_written = file_read(path, LONGEST_README, findings);
  text_format(&readme, "One OpenCL case as a program of its own, exported by %s.\n\n%s%s",
              PACKAGE_STRING, text_string(findings), instructions);
  is_written = is_written && file_replace(path, readme.bytes, readme.length);
  if (!is_written)
    fail(error, "cannot write the README: %s", strerror(errno));
  text_free(&readme);
  return is_written;
}

static exit_code judge(const outcome *seen, const outcome *written, destination *folder,
                       failure *error) {
  if (written->dump_error.failed) {
    fail(error, "%s: %s", folder->path, written->dump_error.message);
    return EXIT_NOT_WRITTEN;
  }
  /* A user's reference may end the worker as the case did. The program is whole before that. */
  bool is_whole = !status_is_failure(written->status) ||
                  (has_ended_worker(seen) && has_ended_worker(written) &&
                   access(arena_format(&folder->pool, "%s/Makefile", folder->waiting), F_OK) == 0);
  if (!is_whole)
    fail(error, "cannot export this case: %s", written->reason);
  else if (seen->status == STATUS_MISMATCH && strcmp(written->verified.method, "none") == 0)
    fail(error, "cannot export this case: with no reference, the program would not see that %s",
         seen->reason);
  return error->failed ? EXIT_BAD_INPUT : EXIT_FINE;
}

static bool run_in_fresh_worker(const task *which, const case_turn *turn, outcome *result,
                                failure *error) {
  supervisor *workers = &which->owner->workers;
  supervisor_use_device(workers, which->device);
  return supervisor_run(workers, turn, result) ||
         fail(error, "nothing was exported: %s",
              workers->is_lost ? "the connection ended" : "interrupted");
}

static exit_code export_seen(const task *which, case_turn turn, const outcome *seen,
                             destination *folder, text *findings, failure *error) {
  pin_knobs(&turn.item, &seen->knobs);
  turn.exports = true;
  turn.dump_folder = folder->waiting;
  turn.checks_wanted = has_ended_worker(seen) ? 0 : 1;
  outcome written;
  if (!run_in_fresh_worker(which, &turn, &written, error))
    return EXIT_NOT_WRITTEN;
  exit_code code = judge(seen, &written, folder, error);
  if (code == EXIT_FINE) {
    pin_knobs(&turn.item, &written.knobs);
    add_findings(findings, &turn.item, which->device, seen);
    code = complete_readme(folder, findings, error) ? destination_publish(folder, error)
                                                    : EXIT_NOT_WRITTEN;
  }
  outcome_free(&written);
  return code;
}

exit_code export_task(const schedule *work, destination *folder, text *findings, failure *error) {
  const task *which = work->tasks;
  case_turn turn = {.share = 1, .checks_wanted = CHECKED_ITERATIONS, .dump_folder = ""};
  suites_case(work->suites, which->item, &turn.item);
  outcome seen;
  if (!run_in_fresh_worker(which, &turn, &seen, error))
    return EXIT_NOT_WRITTEN;
  exit_code code = EXIT_NO_DEVICE;
  if (seen.status == STATUS_SKIPPED)
    fail(error, "the case is skipped on this device: %s", seen.reason);
  else
    code = export_seen(which, turn, &seen, folder, findings, error);
  outcome_free(&seen);
  return code;
}
