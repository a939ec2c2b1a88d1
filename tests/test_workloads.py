"""Every benchmark end to end: against NumPy and SciPy, in every memory mode, and on Oclgrind."""
from harness import assert_ok
from workloads import (all_workloads, assert_agrees_with_oracle, assert_clean_on_oclgrind,
                       each_workload, usual_precision)


def entries(workload, cases, precisions=("fp32",)):
    """Every variant, and `tuned` on both of its paths."""
    for case in cases:
        for variant in workload.variants:
            entry = {"benchmark": workload.name, "variant": variant,
                     "precision": list(precisions), **case}
            if variant == "tuned" and workload.has_paths:
                entry["tuning"] = {"path": ["cpu", "gpu"], **case.get("tuning", {})}
            yield entry


def test_every_benchmark_is_covered(runner):
    listed = {line.split()[0] for line in runner("list").stdout.splitlines()}
    assert listed - {"kernel", "chain"} == {workload.name for workload in all_workloads()}


@each_workload
def test_agrees_with_the_oracle(runner, workload):
    rows = runner.rows(*entries(workload, workload.cases[:1], workload.precisions),
                       *entries(workload, workload.cases[1:], usual_precision(workload)),
                       options=["--dump", "dump"], expect=None)
    assert_ok(rows)
    if workload.oracle:
        assert_agrees_with_oracle(runner, rows)


@each_workload
def test_is_clean_on_oclgrind(runner, workload):
    assert_clean_on_oclgrind(runner, *entries(workload, workload.cases, usual_precision(workload)))


def test_softmax_splits_rows_that_are_too_long_to_sum_accurately(runner):
    softmax = {"benchmark": "softmax", "params": {"axis": "row"}}
    assert_ok(runner.rows({**softmax, "sizes": ["8x40001", "64x50000"], "precision": "fp64"},
                          {**softmax, "sizes": "8x200000"}))


def test_tall_windows_are_right_inside_the_image_and_at_its_edges(runner):
    assert_ok(runner.rows({"benchmark": "lrn", "sizes": "300x127", "params": {"span": 255}},
                          {"benchmark": "conv2d", "sizes": "70x131", "params": {"k": 17},
                           "tuning": {"path": ["cpu", "gpu"]}}))
