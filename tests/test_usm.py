"""Intel's unified shared memory, on a real runtime that has it."""
import os
from pathlib import Path

import pytest

from exports import assert_passes, export
from harness import DOT, SOURCE, USM_MODES, VECMUL, assert_ok, column, faults

VENDORS = Path(os.environ.get("CLSUITE_USM_VENDORS", SOURCE / "build/pocl-7/etc/OpenCL/vendors"))
RUNTIME = {"OCL_ICD_VENDORS": VENDORS}
COPY = {"benchmark": "buffer-copy", "sizes": 100003, "variant": "naive"}

needs_runtime = pytest.mark.skipif(
    not VENDORS.is_dir(), reason="no runtime with USM: run ./bootstrap usm, or set "
                                 "CLSUITE_USM_VENDORS to the folder of one's .icd file")


@needs_runtime
def test_kernels_frames_transfers_and_copies(runner):
    transfer = {"benchmark": "transfer", "sizes": 70001,
                "params": {"direction": ["to-device", "from-device"], "blocking": [0, 1]}}
    rows = runner.rows(DOT, {**DOT, "scope": "kernel"}, {**DOT, "in_flight": 3, "iterations": 12},
                       transfer, COPY, memory=USM_MODES, iterations=3, rounds=1, env=RUNTIME)
    assert_ok(rows)
    assert column(rows, "memory")[:3] == USM_MODES
    assert set(USM_MODES) <= set(runner("devices", env=RUNTIME).stdout.split())


@needs_runtime
def test_a_skipped_launch_is_a_mismatch(runner):
    rows = runner.rows(DOT, memory=USM_MODES, expect=1, env={**RUNTIME, **faults(launch="skip")})
    assert column(rows, "status") == ["mismatch"] * 3


@needs_runtime
def test_an_image_is_skipped(runner):
    row, = runner.rows({"benchmark": "image-bandwidth", "sizes": "67x131", "memory": "usm-shared"},
                       env=RUNTIME, expect=3)
    assert "cannot be in usm-shared" in row["reason"]


@needs_runtime
@pytest.mark.parametrize("entry, mode", [(DOT, "usm-host"), (COPY, "usm-shared"),
                                         (DOT, "usm-device")])
def test_export(runner, entry, mode):
    export(runner, {**entry, "memory": mode}, env=RUNTIME)
    assert_passes(runner, RUNTIME)


def test_a_skipped_row_names_the_extension(runner):
    rows = runner.rows(VECMUL, memory=USM_MODES, env=faults(profile="mali"), expect=3)
    assert set(column(rows, "reason")) == {"the device lacks cl_intel_unified_shared_memory"}
