/* Opens a run's files without harming earlier results, and adds to them case by case. */
#include "run/outputs.h"

#include "base/arena_format.h"
#include "base/clock.h"
#include "base/files.h"
#include "results/csv_write.h"
#include "run/dump_folder.h"
#include "run/earlier_files.h"
#include "run/samples_csv.h"

#include <ctype.h>
#include <errno.h>
#include <stdio.h>
#include <time.h>

static bool is_dash(const char *path) {
  return path && strcmp(path, "-") == 0;
}

bool outputs_check(const run_options *options, failure *error) {
  const char *paths[] = {options->output, options->samples, options->dump};
  const char *names[] = {"output", "samples", "dump"};
  for (size_t at = 0; at < CLS_LENGTH(paths); at++)
    if (paths[at] && !paths[at][0])
      return fail(error, "--%s needs a name that is not empty", names[at]);
  if (options->resume && (!options->output || is_dash(options->output)))
    return fail(error, "--resume needs the file to continue: -o FILE");
  if (options->resume && options->force)
    return fail(error, "--resume keeps the file and --force replaces it; give one of them");
  if (is_dash(options->output) && is_dash(options->samples))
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
    add_file_word(path, has_one_device ? work->tasks->device->name : "devices");
    text_format(path, attempt > 1 ? "%s-%u.csv" : "%s.csv", stamp, attempt);
    *error = (failure){0};
    state = journal_open(&files->csv, text_string(path), false, error);
  }
  return state;
}

static bool add_header(journal *file, void (*add_titles)(text *), failure *error) {
  text header = {0};
  add_titles(&header);
  bool written = file->length > 0 || journal_append(file, &header, error);
  text_free(&header);
  return written;
}

/* Makes every check that could refuse the run before it changes any file. */
static exit_code begin_files(outputs *files, earlier_files *earlier, schedule *work, bool may_exist,
                             failure *error) {
  bool resumes = work->options->resume;
  if (resumes && !earlier_files_read(earlier, work, error))
    return EXIT_BAD_INPUT;
  files->rows = files->earlier.count;
  files->outdated_rows = earlier->outdated_count;
  dump_plan dump = {files->dump_root, earlier->new_numbers, earlier->read_count, files->rows + 1,
                    .may_replace = may_exist};
  if (dump.root && !dump_folder_check(&dump, work, error))
    return EXIT_BAD_INPUT;
  /* A pipe or a device, such as /dev/null, cannot be resumed, and so needs no checkpoint. */
  if (files->csv.is_regular &&
      !checkpoint_open(&files->rounds, files->csv.path, work, resumes && !files->csv.was_created,
                       files->origin, error))
    return EXIT_BAD_INPUT;
  bool is_ready =
      (!dump.root || dump_folder_prepare(&dump, work, error)) &&
      (resumes ? earlier_files_update(earlier, error)
               : journal_cut(&files->csv, 0, error) && journal_cut(&files->samples, 0, error)) &&
      add_header(&files->csv, csv_add_header, error) &&
      (!files->samples.path || add_header(&files->samples, samples_add_header, error));
  return is_ready ? EXIT_FINE : EXIT_NOT_WRITTEN;
}

exit_code outputs_open(outputs *files, schedule *work, failure *error) {
  const run_options *options = work->options;
  const char *path = options->output, *samples = options->samples;
  bool resumes = options->resume, may_exist = resumes || options->force;
  *files = (outputs){.dump_root = options->dump, .origin = clock_seconds()};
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
  earlier_files earlier = {&files->csv, &files->samples, .rows = &files->earlier};
  exit_code code = begin_files(files, &earlier, work, may_exist, error);
  earlier_files_free(&earlier);
  return code;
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

bool outputs_add(outputs *files, row *record, const member *source, arena *pool, failure *error) {
  const outcome *rounds = source->rounds, *last = &rounds[source->round_count - 1];
  files->rows++;
  if (last->log.length)
    keep_log(files, record, &last->log, pool);
  text lines = {0};
  csv_add_row(&lines, record);
  off_t rows_before = files->csv.length, samples_before = files->samples.length;
  bool written = journal_append(&files->csv, &lines, error);
  for (size_t at = 0;
       written && files->samples.path && last->status == STATUS_OK && at < source->round_count;
       at++) {
    text_clear(&lines);
    samples_add_round(&lines, record, files->rows, at + 1, &rounds[at], files->origin);
    written = journal_append(&files->samples, &lines, error);
  }
  text_free(&lines);
  /* --resume takes a row for finished, so none may stay without its samples. */
  if (!written && journal_cut(&files->csv, rows_before, error))
    journal_cut(&files->samples, samples_before, error);
  for (size_t at = 0; written && files->dump_root && at < source->round_count; at++)
    written = !rounds[at].dump_error.failed || fail(error, "%s", rounds[at].dump_error.message);
  return written &&
         (!files->dump_root ||
          dump_publish(text_string(&source->dump_folder), files->dump_root, files->rows, error)) &&
         checkpoint_forget(&files->rounds, source->task, error);
}

bool outputs_close(outputs *files, failure *error) {
  checkpoint_close(&files->rounds);
  journal_close(&files->log, &(failure){0});
  bool closed = journal_close(&files->samples, error);
  closed = journal_close(&files->csv, error) && closed;
  results_free(&files->earlier);
  text_free(&files->csv_path);
  text_free(&files->log_path);
  return closed;
}
