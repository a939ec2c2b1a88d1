/* Lays out the report's page, and names its devices. */
#include "analysis/report/report.h"

#include "analysis/compare/verdict.h"
#include "analysis/report/parts.h"

#include "base/embedded.h"

#include <string.h>

const char report_opening[] =
    "<!DOCTYPE html>\n<html lang=\"en\">\n<head>\n<meta charset=\"utf-8\">\n"
    "<meta name=\"generator\" content=\"clsuite\">\n";

static const struct {
  const char *anchor, *title, *introduction;
  void (*add)(report *self);
} sections[] = {
    {"devices", "Devices", "The best figures of each device.", add_device_summaries},
    {"history", "History",
     "Each case in each run, regressions first. Once a case has five runs, the other sections show "
     "only the latest results.",
     add_histories},
    {"memory", "Memory modes",
     "Where an iteration's time goes. A mode pays (✓) where it beats copy by more than 5% and the "
     "noise.",
     add_memory_modes},
    {"throughput", "Throughput",
     "From kernel time, or for transfer from the transfer. Bands and whiskers are 95% intervals.",
     add_throughput},
    {"speedups", "Speed-ups",
     "Geometric means over the cases that both devices ran, with 95% intervals. Above 1 is faster.",
     add_device_speedups},
    {"roofline", "Roofline",
     "Each workload at its largest size, under the limits that the probes measured. Data that "
     "fits a cache can beat the sloping roof.",
     add_rooflines},
    {"caches", "Cache levels", "Each plateau in the latency of dependent loads is a level.",
     add_cache_levels},
    {"time", "Over time", "The median of neighbouring samples, in a band that holds 90% of them.",
     add_traces},
    {"problems", "Failures and skips",
     "Cases without a figure, and figures that are unverified or have a warning.", add_problems},
    {"results", "All results", "Choose a heading to sort by it.", add_results_table},
};

static void add_embedded(text *page, const char *tag, const char *name) {
  for (const embedded_file *each = embedded_files; each->name; each++)
    if (strcmp(each->name, name) == 0)
      text_format(page, "<%s>\n%s</%s>\n", tag, each->contents, tag);
}

static void add_heading(text *page, const report *self) {
  grouping suites = group_rows(self->rows, ONLY(SUITE), self->pool);
  const char *suite = suites.count == 1 ? row_text(self->rows.items[0], COLUMN_SUITE) : "";
  const char *title = suite[0] ? suite : "OpenCL benchmarks", *latest = "";
  size_t verified = 0, unverified = 0, failed = 0;
  for (size_t at = 0; at < self->rows.count; at++) {
    const char *time = row_text(self->rows.items[at], COLUMN_TIMESTAMP);
    latest = strcmp(time, latest) > 0 ? time : latest;
    row_status status = row_status_of(self->rows.items[at]);
    verified += status == STATUS_OK;
    unverified += status == STATUS_UNVERIFIED;
    failed += status_is_failure(status);
  }
  text_add(page, report_opening);
  text_add(page, "<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n"
                 "<meta http-equiv=\"Content-Security-Policy\" content=\"default-src 'none'; "
                 "style-src 'unsafe-inline'; script-src 'unsafe-inline'\">\n");
  markup_format(page, "<title>%s · clsuite</title>\n", title);
  add_embedded(page, "style", "src/analysis/report/report.css");
  markup_format(page, "</head>\n<body>\n<header><h1>%s</h1><p>clsuite report", title);
  if (self->rows.count || !self->input->traces->count)
    markup_format(page, " · %zu of %zu cases verified", verified, self->rows.count);
  if (unverified)
    markup_format(page, " · <a href=\"#problems\">%zu unverified</a>", unverified);
  if (failed)
    markup_format(page, " · <a href=\"#problems\">%zu failed</a>", failed);
  markup_format(page, "%s%s</p></header>\n", latest[0] ? " · " : "", latest);
}

static void add_section(report *self, size_t which, text *links, text *body) {
  text contents = {0};
  arena pool = {0};
  report part = *self;
  part.page = &contents;
  part.pool = &pool;
  sections[which].add(&part);
  if (contents.length) {
    markup_format(links, "<a href=\"#%s\">%s</a>", sections[which].anchor, sections[which].title);
    markup_format(body, "<section id=\"%s\"><h2>%s</h2><p>%s</p>\n<div class=\"cards\">\n",
                  sections[which].anchor, sections[which].title, sections[which].introduction);
    text_add(body, contents.bytes);
    text_add(body, "</div>");
    if (part.figures > MOST_FIGURES)
      markup_format(body,
                    "<p class=\"more\">%zu more are not drawn. To see them, report fewer rows.</p>",
                    part.figures - MOST_FIGURES);
    text_add(body, "</section>\n");
  }
  arena_free(&pool);
  text_free(&contents);
}

/* Copies of the latest row of each case that is still run, under its device's full name. */
static row_list latest_rows(const findings *trends, arena *pool) {
  row_list rows = {arena_allocate(pool, trends->count, sizeof *rows.items), 0};
  row *copies = arena_allocate(pool, trends->count, sizeof *copies);
  for (size_t at = 0; at < trends->count; at++) {
    copies[at] = *trends->items[at].latest;
    copies[at].cells[COLUMN_DEVICE] = trends->items[at].device->name;
    if (trends->items[at].is_current)
      rows.items[rows.count++] = &copies[at];
  }
  return rows;
}

void report_add_page(text *page, const report_input *input) {
  arena pool = {0};
  report self = {input, .pool = &pool};
  text links = {0}, body = {0};
  /* Rows without timestamps have no history, but all else can still be drawn. */
  find_trends(&self.trends, input->files, input->file_count, DEFAULT_THRESHOLD, &pool,
              &(failure){0});
  self.rows = self.trends.judged ? latest_rows(&self.trends, &pool)
                                 : rows_with_device_names(input->files, input->file_count, &pool);
  self.rows = rows_with_kernels_apart(self.rows, &pool);
  self.devices = name_groups(self.rows, ONLY(DEVICE), &pool);
  add_heading(page, &self);
  for (size_t at = 0; at < CLS_LENGTH(sections); at++)
    add_section(&self, at, &links, &body);
  text_format(page, "<nav>%s</nav>\n<main>\n", text_string(&links));
  text_add(page, text_string(&body));
  text_add(page, "</main>\n");
  add_embedded(page, "script", "src/analysis/report/report.js");
  text_add(page, "</body>\n</html>\n");
  text_free(&links);
  text_free(&body);
  arena_free(&pool);
}
