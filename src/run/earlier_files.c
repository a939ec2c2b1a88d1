/* A file in today's format whose rows all stay only loses a torn last line; others are rewritten.
 */
#include "run/earlier_files.h"

#include "results/csv_write.h"
#include "run/dump_folder.h"
#include "run/resume.h"
#include "run/samples_csv.h"

#include <stdlib.h>

static void keep_current_rows(earlier_files *self, const bool *is_outdated) {
  results *file = self->rows;
  self->read_count = file->count;
  self->new_numbers = heap_allocate(file->count, sizeof *self->new_numbers);
  file->count = 0;
  for (size_t at = 0; at < self->read_count; at++) {
    if (is_outdated[at])
      continue;
    file->rows[file->count++] = file->rows[at];
    self->new_numbers[at] = file->count;
  }
  self->outdated_count = self->read_count - file->count;
}

/* Samples and dumps go by their rows' numbers, which change when a row before them is deleted. */
static bool refuse_misnumbered(const earlier_files *self, const char *path, failure *error) {
  return fail(error,
              "rows were deleted from %s, so the numbers in %s no longer match it; name a new "
              "place for those",
              self->csv->path, path);
}

static bool check_dump(const earlier_files *self, const char *root, failure *error) {
  return !root || !self->has_gap || !dump_has_row(root, self->read_count + 1) ||
         refuse_misnumbered(self, root, error);
}

static bool read_samples(earlier_files *self, failure *error) {
  const journal *file = self->samples;
  if (!file->path || !file->is_regular || !file->length)
    return true;
  samples_add_header(&self->new_samples);
  if (!self->outdated_count && !self->has_gap && journal_begins_as(file, &self->new_samples) &&
      journal_last_number(file) <= self->read_count) {
    text_clear(&self->new_samples);
    return true;
  }
  bool has_later_rows = false;
  return samples_add_renumbered(&self->new_samples, file->path, self->new_numbers, self->read_count,
                                &has_later_rows, error) &&
         (!self->has_gap || !has_later_rows || refuse_misnumbered(self, file->path, error));
}

bool earlier_files_read(earlier_files *self, schedule *work, failure *error) {
  const char *path = self->csv->path;
  if (!self->csv->is_regular)
    return fail(error, "cannot resume %s, which is no regular file", path);
  if (!results_read_interrupted(self->rows, path, error))
    return false;
  if (self->rows->has_added_columns)
    return fail(error,
                "cannot resume %s: columns were added to it, which new rows would lack. runner "
                "merge %s -o NEW.csv makes a copy without them",
                path, path);
  bool *is_outdated = heap_allocate(self->rows->count, sizeof *is_outdated);
  bool matches = schedule_drop_finished(work, self->rows, is_outdated, &self->has_gap, error);
  if (matches)
    keep_current_rows(self, is_outdated);
  free(is_outdated);
  return matches && read_samples(self, error) && check_dump(self, work->options->dump, error);
}

static bool rewrite_rows(earlier_files *self, failure *error) {
  text contents = {0};
  arena pool = {0};
  csv_add_header(&contents);
  for (size_t at = 0; at < self->rows->count; at++) {
    row record = self->rows->rows[at];
    row_set_number(&record, COLUMN_FORMAT, RESULTS_FORMAT, &pool);
    csv_add_row(&contents, &record);
  }
  bool replaced = journal_replace(self->csv, &contents, error);
  text_free(&contents);
  arena_free(&pool);
  return replaced;
}

bool earlier_files_update(earlier_files *self, failure *error) {
  bool can_stay = self->rows->has_own_header && !self->outdated_count;
  if (!(can_stay ? journal_cut(self->csv, (off_t)self->rows->whole_bytes, error)
                 : rewrite_rows(self, error)))
    return false;
  if (self->new_samples.length)
    return journal_replace(self->samples, &self->new_samples, error);
  return !self->samples->path || !self->samples->is_regular ||
         journal_cut_torn_line(self->samples, error);
}

void earlier_files_free(earlier_files *self) {
  free(self->new_numbers);
  text_free(&self->new_samples);
}
