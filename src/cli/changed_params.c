/* Shortens the params column, so that a run's lines fit a terminal. */
#include "cli/changed_params.h"

#include "base/keys.h"
#include "chain/chain.h"

static bool has(string_list changed, const char *benchmark, const char *name, size_t length) {
  for (size_t at = 0; at < changed.count; at += 2)
    if (strcmp(changed.items[at], benchmark) == 0 && strlen(changed.items[at + 1]) == length &&
        strncmp(changed.items[at + 1], name, length) == 0)
      return true;
  return false;
}

string_list changed_params(const suite_set *suites) {
  string_list changed = {0};
  for (size_t at = 0; at < suites_count(suites); at++) {
    bench_case item;
    suites_case(suites, at, &item);
    const cls_key *keys = item.benchmark->params;
    for (size_t key = 0; key < keys_count(keys); key++) {
      if (!key_is_default(&keys[key], item.params[key]) &&
          !has(changed, item.benchmark->name, keys[key].name, strlen(keys[key].name))) {
        *APPEND(changed.items, changed.count) = item.benchmark->name;
        *APPEND(changed.items, changed.count) = keys[key].name;
      }
    }
  }
  return changed;
}

row row_with_changed_params(string_list changed, const row *record, arena *pool) {
  text kept = {0};
  /* A chain's params leave defaults out already. */
  bool is_chain = strcmp(row_text(record, COLUMN_BENCHMARK), chain_benchmark.name) == 0;
  for (const char *pair = row_text(record, COLUMN_PARAMS); *pair; pair += strspn(pair, " ")) {
    size_t length = strcspn(pair, " ");
    if (is_chain || has(changed, row_text(record, COLUMN_BENCHMARK), pair, strcspn(pair, "="))) {
      text_separate(&kept, " ");
      text_add_bytes(&kept, pair, length);
    }
    pair += length;
  }
  row shortened = *record;
  shortened.cells[COLUMN_PARAMS] = arena_copy(pool, text_string(&kept));
  text_free(&kept);
  return shortened;
}
