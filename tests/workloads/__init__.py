"""Each benchmark's awkward cases and its independent oracle. The generic tests run them all."""
import importlib
import pkgutil
from dataclasses import dataclass
from typing import Callable, Optional

import numpy as np
import pytest

FLOATS = ("fp16", "fp32", "fp64")
FLOATS_AND_INT = FLOATS + ("int32",)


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
