/* Plans a row's case again, without a device, to learn its count of work. */
#include "analysis/report/work.h"

#include "base/elements.h"
#include "base/keys.h"
#include "base/names.h"
#include "plugin/job.h"
#include "plugin/plan.h"
#include "suite/size.h"

static bool read_size(bench_case *item, const char *string) {
  double extents[MAX_RANK] = {0};
  cls_size_kind kind = item->benchmark->size_kind;
  if (kind != CLS_SIZE_NONE && !(size_read(string, extents) && size_fit(kind, extents)))
    return false;
  for (size_t axis = 0; axis < MAX_RANK; axis++)
    item->size[axis] = cls_max(1, (uint64_t)extents[axis]);
  return true;
}

static bool read_params(bench_case *item, const char *pairs) {
  const cls_key *keys = item->benchmark->params;
  failure error = {0};
  for (size_t at = 0; at < keys_count(keys); at++)
    key_parse(&keys[at], keys[at].fallback, &item->params[at], &error);
  arena pool = {0};
  char *rest = arena_copy(&pool, pairs);
  for (char *pair = strsep(&rest, " "); pair && pair[0]; pair = strsep(&rest, " ")) {
    int at = keys_find(keys, strsep(&pair, "="));
    if (at < 0 || !pair || !key_parse(&keys[at], pair, &item->params[at], &error))
      error.failed = true;
  }
  arena_free(&pool);
  return !error.failed;
}

bool case_work(const registry *known, const row *record, double *operations, double *bytes) {
  int precision = names_find(precision_names, row_text(record, COLUMN_PRECISION));
  bench_case item = {.benchmark = registry_find(known, row_text(record, COLUMN_BENCHMARK)),
                     .precision = (cls_type)(CLS_FP16 + precision)};
  if (!item.benchmark || precision < 0 || !(item.benchmark->precisions & CLS_BIT(item.precision)) ||
      !read_size(&item, row_text(record, COLUMN_SIZE)) ||
      !read_params(&item, row_text(record, COLUMN_PARAMS)))
    return false;
  if (case_broken_rule(&item))
    return false;
  job *plan = job_plan_problem(&item);
  *operations = plan->work.operations;
  *bytes = plan->work.bytes;
  bool is_known = !plan->stop.failed;
  job_free(plan);
  return is_known;
}
