/* Lays out the report's page, and names its devices. */
#include "analysis/report/report.h"

#include "analysis/compare/verdict.h"
#include "analysis/report/parts.h"

#include "base/embedded.h"

#include <string.h>

const char report_opening[] =
    "<!DOCTYPE html>\n<html lang=\"en\">\n<head>\n<meta charset=\"utf-8\">\n"
    "<meta name=\"generator\" content=\"clsuite\">\n";

/* A section with a question answers it at the top of the page. */
static const struct {
  const char *anchor, *title, *question, *introduction;
  void (*add)(report *self);
} sections[] = {
    {"frames", "Frames", "What should a pipeline ship?",
     "The first bar is the choice. A frame's latency runs from when it is due until its output has "
     "been read, and it is late past its deadline. “In flight” is how many frames overlap.",
     add_frames},
    {"stages", "Stages", NULL, "The time of each stage of a chain, on the device.", add_stages},
    {"models", "Models", "How fast does each model run?",
     "A model's time is the sum of its cases' times, each multiplied by how often it runs.",
     add_models},
    {"memory", "Memory modes", "Which memory mode should a program use?",
     "Where an iteration's time goes. A mode pays (✓) where it beats copy by more than 5% and the "
     "noise.",
     add_memory_modes},
    {"speedups", "Comparisons", "Which is faster?",
     "Geometric means over the cases that both ran, each in its best memory mode. “End to end” "
     "includes moving the data. Whiskers are 95% intervals.",
     add_device_speedups},
    {"history", "History", "Has anything got slower?",
     "Each case in each run, regressions first. Once a case has five runs, the other sections show "
     "only the latest results.",
     add_histories},
    {"devices", "Devices", NULL, "Each benchmark's best figure at its largest size.",
     add_device_summaries},
    {"throughput", "Throughput", NULL,
     "From kernel time, or for transfer from the transfer. Bands and whiskers are 95% intervals. A "
     "hollow marker has a warning, or is unverified.",
     add_throughput},
    {"roofline", "Roofline", NULL,
     "Each workload at its largest size, under the limits that the probes measured. Data that "
     "fits a cache can beat the sloping roof.",
     add_rooflines},
    {"caches", "Cache levels", NULL, "Each plateau in the latency of dependent loads is a level.",
     add_cache_levels},
    {"time", "Over time", NULL,
     "The median of neighbouring samples, in a band that holds 90% of them.", add_traces},
    {"problems", "Problems", "Can the figures be trusted?",
     "A failed case has no figures: its output was wrong, or it did not finish. An unverified case "
     "has figures, but nothing checked its output. A warning means that the output was not at "
     "fault, "
     "but the speed may be off. A skipped case needs something that the device lacks.",
     add_problems},
    {"results", "All results", NULL, "Choose a heading to sort by it.", add_results_table},
};

/* The parts of the page that every section adds to. */
typedef struct {
  text links, answers, body;
  text trust; /* the one answer that comes before all others */
} page_parts;

static void add_embedded(text *page, const char *tag, const char *name) {
  for (const embedded_file *each = embedded_files; each->name; each++)
    if (strcmp(each->name, name) == 0)
      text_format(page, "<%s>\n%s</%s>\n", tag, each->contents, tag);
}

static void add_heading(text *page, const report *self) {
  const char *suite = self->rows.count && !self->has_several_suites
                          ? row_text(self->rows.items[0], COLUMN_SUITE)
                          : "";
  const char *title = suite[0] ? suite : "OpenCL benchmarks", *latest = "";
  size_t verified = 0, unverified = 0, warned = 0, skipped = 0, failed = self->failed.count;
  for (size_t at = 0; at < self->rows.count; at++) {
    const char *time = row_text(self->rows.items[at], COLUMN_TIMESTAMP);
    latest = strcmp(time, latest) > 0 ? time : latest;
    row_status status = row_status_of(self->rows.items[at]);
    verified += status == STATUS_OK;
    unverified += status == STATUS_UNVERIFIED;
    skipped += status == STATUS_SKIPPED;
    warned += row_is_warned(self->rows.items[at]);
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
  if (warned)
    markup_format(page, " · <a href=\"#problems\">%zu with a warning</a>", warned);
  if (skipped)
    markup_format(page, " · %zu skipped", skipped);
  markup_format(page, "%s%s</p></header>\n", latest[0] ? " · " : "", latest);
}

static void add_question(text *card, const report *section, size_t which) {
  markup_format(card, "<div class=\"card question\"><h2><a href=\"#%s\">%s</a></h2><ul>\n",
                section->page->length ? sections[which].anchor : "results",
                sections[which].question);
  text_add(card, section->answers->bytes);
  if (section->answer_count > MOST_ANSWERS)
    markup_format(card, "<li>and %zu more</li>", section->answer_count - MOST_ANSWERS);
  text_add(card, section->answer_count > SHOWN_ANSWERS ? "</ul></details>" : "</ul>");
  if (section->footnote)
    markup_format(card, "<p class=\"more\">%s</p>", section->footnote);
  text_add(card, "</div>\n");
}

static void add_section(report *self, size_t which, page_parts *parts) {
  text contents = {0}, answers = {0}, *links = &parts->links, *body = &parts->body;
  arena pool = {0};
  report part = *self;
  part.page = &contents;
  part.answers = &answers;
  part.pool = &pool;
  sections[which].add(&part);
  if (answers.length)
    add_question(sections[which].add == add_problems ? &parts->trust : &parts->answers, &part,
                 which);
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
  text_free(&answers);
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
  page_parts parts = {0};
  /* Rows without timestamps have no history, but all else can still be drawn. */
  find_trends(&self.trends, input->files, input->file_count, DEFAULT_THRESHOLD, &pool,
              &(failure){0});
  self.rows = self.trends.judged ? latest_rows(&self.trends, &pool)
                                 : rows_with_device_names(input->files, input->file_count, &pool);
  self.rows = rows_with_kernels_apart(self.rows, &pool);
  self.devices = name_groups(self.rows, ONLY(DEVICE), &pool);
  self.failed = rows_where(self.rows, row_has_failed, &pool);
  self.has_several_suites = varying_columns(self.rows, ONLY(SUITE));
  self.shortens_chains = !chains_need_params(self.rows, &pool);
  self.frames = choose_frames(self.rows, &pool);
  add_heading(page, &self);
  for (size_t at = 0; at < CLS_LENGTH(sections); at++)
    add_section(&self, at, &parts);
  text_format(page, "<nav>%s</nav>\n<main>\n<div id=\"answers\">\n%s%s</div>\n",
              text_string(&parts.links), text_string(&parts.trust), text_string(&parts.answers));
  text_add(page, text_string(&parts.body));
  text_add(page, "</main>\n");
  add_embedded(page, "script", "src/analysis/report/report.js");
  text_add(page, "</body>\n</html>\n");
  text_free(&parts.links);
  text_free(&parts.trust);
  text_free(&parts.answers);
  text_free(&parts.body);
  arena_free(&pool);
}
