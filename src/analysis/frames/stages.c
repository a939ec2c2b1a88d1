/* Reads a chain's stages. */
#include "analysis/frames/stages.h"

#include "analysis/figures.h"
#include "analysis/frames/choice.h"

#include <math.h>
#include <string.h>

stage_list stages_of(const row *record, arena *pool) {
  char *rest = arena_copy(pool, row_text(record, COLUMN_STAGE_MS));
  size_t most = 0;
  for (const char *at = rest; *at; at++)
    most += *at == '=';
  stage_list found = {.items = arena_allocate(pool, most, sizeof *found.items)};
  while (rest && rest[0]) {
    const char *name = strsep(&rest, "=");
    double ms = cell_number(strsep(&rest, " "));
    if (!(ms >= 0 && isfinite(ms)))
      return (stage_list){0};
    found.items[found.count++] = (stage){name, ms};
    found.sum += ms;
  }
  return found.sum > 0 && isfinite(found.sum) ? found : (stage_list){0};
}

static bool has_stages(const row *record) {
  return row_text(record, COLUMN_STAGE_MS)[0] && row_has_figures(record);
}

static bool stands_for_chain(const row *candidate, const row *best) {
  double more = row_number(candidate, COLUMN_IN_FLIGHT) - row_number(best, COLUMN_IN_FLIGHT);
  if (row_is_ok(candidate) != row_is_ok(best))
    return row_is_ok(candidate);
  return more != 0 ? more < 0 : row_total(candidate).middle < row_total(best).middle;
}

row_list rows_for_stages(row_list rows, arena *pool) {
  grouping chains = group_rows(rows_where(rows, has_stages, pool), PIPELINE_SET, pool);
  row_list found = {arena_allocate(pool, chains.count, sizeof *found.items), 0};
  for (const row_list *each = chains.items; each < chains.items + chains.count; each++) {
    const row *best = each->items[0];
    for (size_t at = 1; at < each->count; at++)
      best = stands_for_chain(each->items[at], best) ? each->items[at] : best;
    if (stages_of(best, pool).count)
      found.items[found.count++] = best;
  }
  return found;
}
