/* Spells samples, each beside its case so that the file stands alone. */
#include "run/samples_csv.h"

#include "results/csv_write.h"

#include <math.h>

void samples_add_header(text *target) {
  text_add(target, "row");
  FOR_EACH_COLUMN (each, CASE_SET | ONLY(DEVICE))
    text_format(target, ",%s", columns[each].name);
  text_add(target, ",round,iteration,time_s,value,unit");
  for (series phase = SERIES_FILL; phase <= SERIES_TOTAL; phase++)
    text_format(target, ",%s", columns[series_columns[phase]].name);
  text_add(target, "\n");
}

void samples_add_round(text *target, const row *record, size_t row_number, size_t round,
                       const outcome *result, double origin) {
  text opening = {0};
  text_format(&opening, "%zu", row_number);
  FOR_EACH_COLUMN (each, CASE_SET | ONLY(DEVICE)) {
    text_add(&opening, ",");
    csv_add_text(&opening, row_text(record, each));
  }
  for (size_t at = 0; at < result->found.sample_count; at++) {
    const sample *each = &result->samples[at];
    text_format(target, "%s,%zu,%zu,%.6f,%.6g,%s", text_string(&opening), round, at + 1,
                each->ended_at - origin, each->figures[SERIES_VALUE],
                row_text(record, COLUMN_UNIT));
    for (series phase = SERIES_FILL; phase <= SERIES_TOTAL; phase++)
      if (isnan(each->figures[phase]))
        text_add(target, ",");
      else
        text_format(target, ",%.6g", 1e3 * each->figures[phase]);
    text_add(target, "\n");
  }
  text_free(&opening);
}
