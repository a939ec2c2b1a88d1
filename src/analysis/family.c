/* Looks a row's benchmark up among the built-in ones. Any other counts as a workload. */
#include "analysis/family.h"

#include "benchmarks/list.h"
#include "results/row_list.h"

static cls_family family_of(const row *record) {
  for (const cls_benchmark *const *each = builtin_benchmarks.benchmarks; *each; each++)
    if (cell_is(record, COLUMN_BENCHMARK, (*each)->name))
      return (*each)->family;
  return CLS_APPLICATION;
}

bool row_is_probe(const row *record) {
  return family_of(record) != CLS_APPLICATION;
}

bool row_is_transfer(const row *record) {
  return family_of(record) == CLS_TRANSFER;
}
