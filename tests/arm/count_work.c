/* Prints the operations and bytes of every case in the suites, to compare between processors. */
#include "benchmarks/list.h"
#include "plugin/plan.h"
#include "suite/suite.h"

#include <stdio.h>

static void print_work(const bench_case *item) {
  text line = {0};
  text_format(&line, "%s ", item->benchmark->name);
  case_add_size(&line, item);
  text_add(&line, " ");
  case_add_params(&line, item);
  job *plan = job_plan_problem(item);
  printf("%s: %.17g operations, %.17g bytes\n", text_string(&line), plan->work.operations,
         plan->work.bytes);
  job_free(plan);
  text_free(&line);
}

int main(int count, const char **arguments) {
  registry known = {0};
  failure error = {0};
  registry_add(&known, &builtin_benchmarks, &error);
  suite_set *set =
      suites_load(&(suite_request){.paths = {arguments + 1, (size_t)count - 1}}, &known, &error);
  for (size_t at = 0; set && at < suites_count(set); at++) {
    bench_case item;
    suites_case(set, at, &item);
    if (!item.skip_reason[0])
      print_work(&item);
  }
  fputs(error.message, stderr);
  suites_free(set);
  registry_free(&known);
  return error.failed;
}
