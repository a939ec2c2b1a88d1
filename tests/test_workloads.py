"""Every benchmark end to end: against NumPy and SciPy, in every memory mode, and on Oclgrind."""
import os

import numpy as np
import pytest

from harness import assert_ok
from workloads import all_workloads, each_workload, usual_precision, widen

# Of the largest expected value. The runner's own bounds are tighter; these catch a wrong formula.
AGREEMENT = {"fp16": 4e-3, "fp32": 2e-5, "fp64": 1e-11}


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
    for number, row in enumerate(rows if workload.oracle else [], 1):
        data = {path.stem: widen(np.load(path))
                for path in (runner.folder / "dump" / str(number)).iterdir()}
        params = dict(pair.split("=") for pair in row["params"].split())
        for name, expected in workload.oracle(data, params).items():
            assert data[name].shape == expected.shape
            allowed = AGREEMENT.get(row["precision"], 0) * np.abs(expected).max()
            if data[name].dtype.kind == "i":
                allowed = 0
            assert np.abs(data[name] - expected).max() <= allowed, (name, row)


@each_workload
def test_is_clean_on_oclgrind(runner, workload):
    """A small device too: groups of 32, 16 KiB of local memory, and OpenCL 1.2."""
    log = runner.folder / "oclgrind.log"
    simulator = {"OCL_ICD_VENDORS": "/usr/lib/oclgrind/liboclgrind-rt-icd.so",
                 "OCLGRIND_DATA_RACES": 1, "OCLGRIND_UNIFORM_WRITES": 1,
                 "OCLGRIND_CHECK_API": 1, "OCLGRIND_LOG": log,
                 "OCLGRIND_MAX_WGSIZE": 32, "OCLGRIND_LOCAL_MEM_SIZE": 16384,
                 "OCLGRIND_NUM_THREADS": 1, "CLSUITE_NO_GUARDS": 1}
    if not os.path.exists(simulator["OCL_ICD_VENDORS"]):
        pytest.skip("Oclgrind is not installed")
    rows = runner.rows(*entries(workload, workload.cases, usual_precision(workload)),
                       env=simulator, expect=None, timeout="10min")
    assert_ok(rows)
    assert "Oclgrind" in rows[0]["device"]
    assert not log.exists() or log.read_text() == ""


def test_softmax_splits_rows_that_are_too_long_to_sum_accurately(runner):
    softmax = {"benchmark": "softmax", "params": {"axis": "row"}}
    assert_ok(runner.rows({**softmax, "sizes": ["8x40001", "64x50000"], "precision": "fp64"},
                          {**softmax, "sizes": "8x200000"}))


def test_tall_windows_are_right_inside_the_image_and_at_its_edges(runner):
    assert_ok(runner.rows({"benchmark": "lrn", "sizes": "300x127", "params": {"span": 255}},
                          {"benchmark": "conv2d", "sizes": "70x131", "params": {"k": 17},
                           "tuning": {"path": ["cpu", "gpu"]}}))
