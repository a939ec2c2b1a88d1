"""Each benchmark's awkward cases and its independent oracle. The generic tests run them all."""
import importlib
import os
import pkgutil
from dataclasses import dataclass
from typing import Callable, Optional

import numpy as np
import pytest

from harness import assert_ok

FLOATS = ("fp16", "fp32", "fp64")
FLOATS_AND_INT = FLOATS + ("int32",)

# Of the largest expected value. The runner's own bounds are tighter; these catch a wrong formula.
AGREEMENT = {"fp16": 4e-3, "fp32": 2e-5, "fp64": 1e-11}


@dataclass
class Workload:
    name: str
    # Entries without their `benchmark`, run in fp32 with every variant and path, and on Oclgrind.
    # The first alone serves the other precisions, the memory modes and the injected faults, so it
    # should be ragged and fill several work-groups.
    cases: list
    # (buffers, params) -> {output: expected}. Buffers come from --dump, widened; params are text.
    oracle: Optional[Callable]
    precisions: tuple = FLOATS
    variants: tuple = ("naive", "tuned")
    # Whether `tuned` has the `path` knob, so that a CPU can run the GPU's kernels too.
    has_paths: bool = True
    # How the fault layer is to spoil the first case's output: as fp32, or as any byte.
    output_type: str = "fp32"
    # Memory modes in which every case is a skipped row.
    skipped_modes: tuple = ()


def widen(array):
    return array.astype({"f": np.float64, "c": np.complex128}.get(array.dtype.kind, np.int64))


def all_workloads():
    modules = [importlib.import_module(f"{__name__}.{module.name}")
               for module in pkgutil.iter_modules(__path__)]
    return [workload for module in modules for workload in module.WORKLOADS]


def each_workload(test):
    return pytest.mark.parametrize("workload", all_workloads(), ids=lambda each: each.name)(test)


def usual_precision(workload):
    return ("fp32",) if "fp32" in workload.precisions else workload.precisions[:1]


def first_entry(workload):
    return {"benchmark": workload.name, "precision": usual_precision(workload)[0],
            **workload.cases[0]}


def assert_agrees_with_oracle(runner, rows):
    """The rows come from a run with `--dump dump`."""
    oracles = {workload.name: workload.oracle for workload in all_workloads()}
    for number, row in enumerate(rows, 1):
        data = {path.stem: widen(np.load(path))
                for path in (runner.folder / "dump" / str(number)).iterdir()}
        params = dict(pair.split("=") for pair in row["params"].split())
        for name, expected in oracles[row["benchmark"]](data, params).items():
            assert data[name].shape == expected.shape
            allowed = AGREEMENT.get(row["precision"], 0) * np.abs(expected).max()
            if data[name].dtype.kind == "i":
                allowed = 0
            assert np.abs(data[name] - expected).max() <= allowed, (name, row)


def assert_clean_on_oclgrind(runner, *entries, options=()):
    """A small device too: groups of 32, 16 KiB of local memory, OpenCL 1.2. Returns the rows."""
    log = runner.folder / "oclgrind.log"
    simulator = {"OCL_ICD_VENDORS": "/usr/lib/oclgrind/liboclgrind-rt-icd.so",
                 "OCLGRIND_DATA_RACES": 1, "OCLGRIND_UNIFORM_WRITES": 1,
                 "OCLGRIND_CHECK_API": 1, "OCLGRIND_LOG": log,
                 "OCLGRIND_MAX_WGSIZE": 32, "OCLGRIND_LOCAL_MEM_SIZE": 16384,
                 "OCLGRIND_NUM_THREADS": 1, "CLSUITE_NO_GUARDS": 1}
    if not os.path.exists(simulator["OCL_ICD_VENDORS"]):
        pytest.skip("Oclgrind is not installed")
    rows = runner.rows(*entries, options=options, env=simulator, expect=None, timeout="10min")
    assert_ok(rows)
    assert "Oclgrind" in rows[0]["device"]
    assert not log.exists() or log.read_text() == ""
    return rows
