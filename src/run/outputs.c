/* Opens a run's files without harming earlier results, and adds to them case by case. */
#include "run/outputs.h"

#include "base/arena_format.h"
#include "base/clock.h"
#include "base/files.h"
#include "results/csv_write.h"
#include "run/dump_folder.h"
#include "run/resume.h"
#include "run/samples_csv.h"

#include <ctype.h>
#include <errno.h>
#include <stdio.h>
#include <time.h>

const option output_option = {
    "output", 'o', "FILE",
    "The CSV; - is standard output (default: results/SUITE-DEVICE-TIME.csv)"};
const option resume_option = {"resume", 0, NULL,
                              "Continue the -o file, running only what it lacks"};
const option samples_option = {"samples", 0, "FILE", "Write every timed sample, as CSV"};
const option dump_option = {"dump", 0, "DIR", "Write inputs and outputs as DIR/ROW/BUFFER.npy"};

static bool is_dash(const char *path) {
  return path && strcmp(path, "-") == 0;
}

bool outputs_check(const invocation *call, failure *error) {
  const char *path = option_value(call, &output_option);
  const option *const paths[] = {&output_option, &samples_option, &dump_option};
  for (size_t at = 0; at < CLS_LENGTH(paths); at++) {
    const char *value = option_value(call, paths[at]);
    if (value && !value[0])
      return fail(error, "--%s needs a name that is not empty", paths[at]->name);
  }
  if (option_value(call, &resume_option) && (!path || is_dash(path)))
    return fail(error, "--resume needs the file to continue: -o FILE");
  if (option_value(call, &resume_option) && option_value(call, &force_option))
    return fail(error, "--resume keeps the file and --force replaces it; give one of them");
  if (is_dash(path) && is_dash(option_value(call, &samples_option)))
    return fail(error, "the results and the samples cannot share standard output");
  return true;
}

/* Letters and digits of any script stay; all else becomes single hyphens. */
static void add_file_word(text *path, const char *name) {
  size_t start = path->length;
  for (const unsigned char *at = (const unsigned char *)name; *at; at++) {
    if (path->length - start >= 48 && (*at & 0xc0) != 0x80)
      break;
    if (isalnum(*at) || *at >= 0x80)
      text_format(path, "%c", tolower(*at));
    else if (path->length > start && path->bytes[path->length - 1] != '-')
      text_add(path, "-");
  }
  if (path->length > start && path->bytes[path->length - 1] != '-')
    text_add(path, "-");
}

static journal_state open_new_file(outputs *files, const schedule *work, failure *error) {
  if (!folder_create("results")) {
    fail(error, "cannot create results/ here: %s; name a file with -o", strerror(errno));
    return JOURNAL_FAILED;
  }
  char stamp[32];
  time_t now = time(NULL);
  strftime(stamp, sizeof stamp, "%Y%m%d-%H%M%S", localtime(&now));
  bool has_one_device = work->count && schedule_device_end(work, 0) == work->count;
  journal_state state = JOURNAL_EXISTS;
  for (unsigned attempt = 1; state == JOURNAL_EXISTS; attempt++) {
    text *path = &files->csv_path;
    text_clear(path);
    text_add(path, "results/");
    add_file_word(path, suites_name(work->suites));
    add_file_word(path, has_one_device ? work->devices.items[work->tasks->device].name : "devices");
    text_format(path, attempt > 1 ? "%s-%u.csv" : "%s.csv", stamp, attempt);
    *error = (failure){0};
    state = journal_open(&files->csv, text_string(path), false, error);
  }
  return state;
}

static bool read_earlier(outputs *files, schedule *work, failure *error) {
  const char *path = files->csv.path;
  if (!files->csv.is_regular)
    return fail(error, "cannot resume %s, which is no regular file", path);
  if (!results_read_interrupted(&files->earlier, path, error))
    return false;
  if (!files->earlier.has_own_header)
    return fail(error, "cannot resume %s: its header is not as this runner writes it", path);
  files->rows = files->earlier.count;
  return schedule_drop_finished(work, &files->earlier, error);
}

static bool add_header(journal *file, void (*format_with)(text *), failure *error) {
  text header = {0};
  format_with(&header);
  bool written = file->length > 0 || journal_append(file, &header, error);
  text_free(&header);
  return written;
}

static bool continue_samples(journal *file, failure *error) {
  text header = {0};
  samples_add_header(&header);
  bool continues = !file->path || journal_cut_torn_line(file, &header, error);
  text_free(&header);
  return continues;
}

static bool begin_files(outputs *files, bool resumes, failure *error) {
  if (!journal_cut(&files->csv, (off_t)files->earlier.whole_bytes, error) ||
      !add_header(&files->csv, csv_add_header, error))
    return false;
  return !files->samples.path || ((resumes || journal_cut(&files->samples, 0, error)) &&
                                  add_header(&files->samples, samples_add_header, error));
}

exit_code outputs_open(outputs *files, const invocation *call, schedule *work, failure *error) {
  *files = (outputs){.origin = clock_seconds()};
  const char *path = option_value(call, &output_option), *dump = option_value(call, &dump_option);
  const char *samples = option_value(call, &samples_option);
  bool resumes = option_value(call, &resume_option);
  bool may_exist = resumes || option_value(call, &force_option);
  text_add(&files->csv_path, path ? path : "");
  journal_state state =
      path ? journal_open(&files->csv, path, may_exist, error) : open_new_file(files, work, error);
  /* With no results to continue, any samples or dump are another run's. */
  may_exist &= !(resumes && files->csv.was_created);
  if (state == JOURNAL_OPENED && samples)
    state = journal_open(&files->samples, samples, may_exist, error);
  if (state == JOURNAL_EXISTS && resumes) {
    *error = (failure){0};
    fail(error, "%s exists, but %s does not; remove it, or start again with --force", samples,
         path);
  }
  if (state != JOURNAL_OPENED)
    return state == JOURNAL_FAILED ? EXIT_NOT_WRITTEN : EXIT_BAD_INPUT;
  if (resumes && !(read_earlier(files, work, error) && continue_samples(&files->samples, error)))
    return EXIT_BAD_INPUT;
  exit_code code =
      dump ? dump_folder_prepare(dump, work, files->rows + 1, may_exist, error) : EXIT_FINE;
  if (code != EXIT_FINE)
    return code;
  return begin_files(files, resumes, error) ? EXIT_FINE : EXIT_NOT_WRITTEN;
}

/* The log goes beside the CSV, or to standard error where there is no such place. */
static void keep_log(outputs *files, row *record, const text *log, arena *pool) {
  failure cause = {0};
  if (!files->log_path.length && files->csv.is_regular) {
    text_format(&files->log_path, "%s.log", files->csv.path);
    journal_open(&files->log, text_string(&files->log_path), true, &cause);
  }
  text entry = {0};
  text_format(&entry, "Row %zu, %s:\n", files->rows, row_text(record, COLUMN_BENCHMARK));
  char *rest = arena_copy(pool, text_string(log));
  for (char *line = strsep(&rest, "\n"); line; line = strsep(&rest, "\n")) {
    text_add_printable(&entry, line);
    text_add(&entry, "\n");
  }
  if (files->log.path && journal_append(&files->log, &entry, &cause))
    record->cells[COLUMN_REASON] =
        arena_format(pool, "%s (full log: %s)", row_text(record, COLUMN_REASON), files->log.path);
  else
    fputs(text_string(&entry), stderr);
  text_free(&entry);
}

bool outputs_add(outputs *files, row *record, const outcome *rounds, size_t count, arena *pool,
                 failure *error) {
  const outcome *last = &rounds[count - 1];
  files->rows++;
  if (last->log.length)
    keep_log(files, record, &last->log, pool);
  text lines = {0};
  csv_add_row(&lines, record);
  bool written = journal_append(&files->csv, &lines, error);
  for (size_t at = 0;
       written && files->samples.path && last->found.status == STATUS_OK && at < count; at++) {
    text_clear(&lines);
    samples_add_round(&lines, record, files->rows, at + 1, &rounds[at], files->origin);
    written = journal_append(&files->samples, &lines, error);
  }
  text_free(&lines);
  const failure *dumping = &last->found.dump_error;
  return written && (!dumping->failed || fail(error, "%s", dumping->message));
}

bool outputs_close(outputs *files, failure *error) {
  journal_close(&files->log, &(failure){0});
  bool closed = journal_close(&files->samples, error);
  closed = journal_close(&files->csv, error) && closed;
  results_free(&files->earlier);
  text_free(&files->csv_path);
  text_free(&files->log_path);
  return closed;
}
