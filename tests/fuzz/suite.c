/* Fuzzes suites. A line of %% splits the input into a suite, the file other.yaml that it may
   include or take for a kernel's source, a --set and a --filter. */
#include "suite/suite.h"

#include "base/keys.h"
#include "benchmarks/list.h"
#include "suite/expand/arrays.h"

#include <stdlib.h>

enum { SUITE, OTHER, OVERRIDE, FILTER, PARTS };

static text parts[PARTS];

/* Every entry that asks for arrays gets one that needs no file. */
bool arrays_read(const reader *input, const key_source *top, entry_key key,
                 supplied_arrays *result) {
  static const array_file file = {"x.npy",
                                  .header = {CLS_FP32, .rank = 2, .shape = {4, 8}, .count = 32}};
  supplied_array *item = arena_allocate(&input->store->pool, 1, sizeof *item);
  *item = (supplied_array){key == KEY_INPUTS ? "x" : "y", file.path, "here", .file = &file};
  *result = (supplied_arrays){item, key_source_find(top, key, NULL) != NULL, NULL};
  return true;
}

bool arrays_keep_used(const reader *input, supplied_arrays *arrays, const char *what,
                      const char *const *valid_names) {
  (void)input, (void)arrays, (void)what, (void)valid_names;
  return true;
}

static void split(const char *data, size_t size) {
  static const char separator[] = "\n%%\n";
  for (size_t part = 0; part < PARTS; part++) {
    const char *end = memmem(data, size, separator, strlen(separator));
    size_t length = end ? (size_t)(end - data) : size;
    text_clear(&parts[part]);
    text_add_bytes(&parts[part], data, length);
    length += end ? strlen(separator) : 0;
    data += length;
    size -= length;
  }
}

/* A case that is not skipped holds only what its benchmark offers. */
static bool is_sound(const bench_case *item) {
  const cls_benchmark *benchmark = item->benchmark;
  cls_job job = case_job(item);
  double elements = (double)item->size[0] * (double)item->size[1] * (double)item->size[2];
  return item->skip_reason[0] ||
         (elements >= 1 && elements <= 0x1p60 && item->memory < MODE_COUNT &&
          (benchmark->precisions & CLS_BIT(item->precision)) &&
          benchmark_variant(benchmark, item->variant) &&
          !(benchmark->broken_rule && benchmark->broken_rule(&job)));
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  static registry known;
  failure error = {0};
  if (!known.count && !registry_add(&known, &builtin_benchmarks, &error))
    abort();
  split((const char *)data, size);
  const char *path = "suite.yaml", *override = text_string(&parts[OVERRIDE]),
             *filter = text_string(&parts[FILTER]);
  snapshot files = {.is_sealed = true}; /* so that no input can make the fuzzer read a real file */
  snapshot_add(&files, path, text_string(&parts[SUITE]), parts[SUITE].length);
  snapshot_add(&files, "other.yaml", text_string(&parts[OTHER]), parts[OTHER].length);
  suite_request request = {
      {&path, 1}, {&override, *override != 0}, {&filter, *filter != 0}, &files};
  suite_set *set = suites_load(&request, &known, &error);
  if (!set != error.failed)
    abort();
  for (size_t at = 0; set && at < suites_count(set); at += 1 + at / 8) {
    bench_case item;
    suites_case(set, at, &item);
    if (!is_sound(&item))
      abort();
  }
  suites_free(set);
  snapshot_free(&files);
  return 0;
}
