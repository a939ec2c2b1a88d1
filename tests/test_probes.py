"""What the probes promise beyond the generic tests: honest counts, skips, the summary, clpeak."""
import os
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

from harness import RUNNER, SOURCE, assert_ok, column, faults, read_rows
from workloads.probes import SHORT

PEAK = SOURCE / "suites/peak.yaml"


def compute(precision, op, width, **others):
    return {"benchmark": "compute", "precision": precision, "params": {"op": op, "width": width},
            "tuning": SHORT, **others}


def pairs(cell):
    return dict(pair.split("=") for pair in cell.split())


def counted(row):
    """The work that the row's figure stands for. With one sample, it is exact to six digits."""
    return float(row["value"]) * float(row["kernel_ms"]) * 1e6


@pytest.mark.parametrize("precision, op, width",
                         [("fp32", "mad", 4), ("int8", "best", 1), ("fp16", "mixed", 8)])
def test_halving_the_kernels_loop_is_a_mismatch(runner, precision, op, width):
    """At the default length, too, where a recurrence of bytes could be back at its start."""
    entry = compute(precision, op, width, tuning={"unroll": 2, "waves": 2})
    halved = {**entry, "build_options": f"-DUNROLL_{width}=1"}
    assert column(runner.rows(entry, halved, expect=1), "status") == ["ok", "mismatch"]


def test_halving_the_reads_of_local_memory_is_a_mismatch(runner):
    entry = {"benchmark": "local-bandwidth", "params": {"width": 16}, "tuning": {"waves": 2},
             "build_options": "-DUNROLL=16"}
    assert column(runner.rows(entry, expect=1), "status") == ["mismatch"]


def test_compute_counts_the_steps_that_its_output_shows(runner):
    """Every two steps add 1 to a lane, and each step is two operations."""
    row, = runner.rows(compute("fp32", "mad", 4), options=["--dump", "dump"])
    seeds, sums = (np.load(runner.folder / f"dump/1/{name}.npy") for name in ("seeds", "sums"))
    lanes = 4 * int(pairs(row["tuning"])["chains"])
    gains = sums - np.resize(seeds[:, :lanes].sum(axis=1), sums.shape)
    assert counted(row) == pytest.approx(4 * gains.sum(), rel=1e-4)


def test_roofline_counts_the_steps_that_its_output_shows(runner):
    entry = {"benchmark": "roofline", "params": {"intensity": 8}, "tuning": {"kibibytes": 30}}
    row, = runner.rows(entry, options=["--dump", "dump"])
    x, y = (np.load(runner.folder / f"dump/1/{name}.npy").astype(float) for name in "xy")
    assert counted(row) == pytest.approx(4 * (y - x).sum() * 2**22, rel=1e-4)
    assert counted(row) == pytest.approx(8 * 4 * (x.size + y.size), rel=1e-4)


def test_an_intensity_needs_whole_steps(runner):
    suite = runner.suite({"benchmark": "roofline", "params": {"intensity": 0.3}})
    assert "multiple of 0.25" in runner("check", suite, expect=2).stderr


def test_bandwidth_counts_each_array_and_pass(runner):
    entry = {"benchmark": "global-bandwidth", "sizes": 140004, "tuning": {"passes": 5},
             "params": {"op": ["write", "copy", "triad", "read"], "width": 4}}
    arrays = [counted(row) / 140004 for row in runner.rows(entry)]
    assert arrays == pytest.approx([1, 2, 3, 5], 1e-4)


def test_a_tile_too_large_to_count_is_skipped(runner):
    entry = {"benchmark": "global-bandwidth", "sizes": 70, "params": {"width": 16},
             "tuning": {"group": 1024, "unroll": "512K"}}
    assert "at most" in runner.rows(entry, expect=3)[0]["reason"]


def test_the_links_are_one_shuffled_cycle(runner):
    runner.rows({"benchmark": "memory-latency", "sizes": "64KiB", "tuning": {"loads": 100}},
                scope="end-to-end", options=["--dump", "dump"])  # that scope batches no launches
    following = np.load(runner.folder / "dump/1/links.npy")[:, 0] // 16
    walk = [0]
    for _ in following:
        walk.append(int(following[walk[-1]]))
    assert sorted(walk[1:]) == list(range(1024))
    assert len(set(np.diff(walk))) > 500
    start = np.load(runner.folder / "dump/1/trail.npy")[0] // 16
    assert start == walk[200], "each launch carries on from the last"


def test_what_is_chosen_and_calibrated_goes_under_tuning(runner):
    row, = runner.rows({"benchmark": "local-bandwidth", "tuning": {"loops": 64}})
    tuning = pairs(row["tuning"])
    assert row["params"] == "width=best" and row["size"] == ""
    assert tuning["width"] in ("1", "2", "4", "8", "16") and int(tuning["waves"]) >= 1


def test_what_a_device_lacks_is_skipped_quietly(runner):
    suite = runner.suite(compute("fp16", "best", 2), compute("int8", "dot4", 1),
                         compute("fp16", "mma", 1), compute("int32", "fma", 1),
                         {"benchmark": "image-bandwidth", "sizes": "1x1M"})
    done = runner(suite, "-o", "-", expect=None)
    rows = read_rows(done.stdout)
    assert "error" not in done.stderr
    for row, lack in zip(rows, ["fp16 arithmetic", "dot product", "matrix units"]):
        assert row["status"] == "ok" or row["status"] == "skipped" and lack in row["reason"]
    assert column(rows[3:], "status") == ["skipped"] * 2
    assert "needs precision" in rows[3]["reason"] and "largest image" in rows[4]["reason"]


def test_dispatch_needs_event_stamps(runner):
    entry = {"benchmark": "launch-latency", "params": {"kind": ["dispatch", "roundtrip"]}}
    assert_ok(runner.rows(entry))
    assert column(runner.rows(entry, env=faults(stamps="unset")), "status") == ["skipped", "ok"]


@pytest.mark.parametrize("name", ["peak", "transfer", "cache-levels", "roofline"])
def test_the_shipped_suites_are_valid(runner, name):
    assert runner("check", SOURCE / f"suites/{name}.yaml").stdout


@pytest.mark.parametrize("direction", ["to-device", "from-device"])
@pytest.mark.parametrize("memory, blocking", [("copy", 1), ("copy", 0), ("uma", 1)])
def test_each_of_clpeaks_transfers_can_be_picked_alone(runner, direction, memory, blocking):
    row, = read_rows(runner(PEAK, "-o", "-", "--set", "sizes=64KiB", "--set", "iterations=1",
                            "--filter", f"memory={memory}", "--filter",
                            f"params=direction={direction} blocking={blocking}").stdout)
    phases = ("fill_ms", "upload_ms") if direction == "to-device" else ("download_ms", "read_ms")
    assert all(float(row[name]) > 0 for name in ("value", *phases))


def test_a_run_of_probes_ends_with_the_devices_peaks(runner):
    suite = runner.suite(
        compute("fp32", "mad", 4), compute("int32", "fma", 1),
        {"benchmark": "global-bandwidth", "sizes": [70, "1MiB"],
         "params": {"op": "copy", "width": 4}},
        {"benchmark": "transfer", "sizes": "1MiB", "memory": "uma"})
    done = runner(suite, "-o", "-")
    rows = read_rows(done.stdout)
    lines = [line.split() for line in done.stderr.split(f"Peaks of {rows[0]['device']}:\n")[1]
             .split("\n\n")[0].splitlines()]
    assert [line[0] for line in lines] == ["probe", "compute", "global-bandwidth", "transfer,",
                                           "uma", "No"]
    assert lines[2][1:4] == ["copy", "1", "MiB"] and lines[5][2:] == ["compute", "int32", "fma"]
    shown = [lines[1][3], lines[1][5], lines[2][4], *lines[4][3:]]
    assert list(map(float, shown)) == pytest.approx(
        [*(float(rows[at]["value"]) for at in (0, 0, 3, 4)),
         2**20 / float(rows[4]["fill_ms"]) / 1e6, float(rows[4]["upload_ms"])], rel=0.01)


CLPEAK = """#!/bin/sh
echo "Platform: Any
  Device: {device}
    Clock frequency : 2445 MHz

    Single-precision compute (GFLOPS)
      float   : 1.00
      float2  : 2.50

    No half precision support! Skipped

    Kernel launch latency : 16.50 us"
"""


def test_the_comparison_with_clpeak_prints_ratios(runner):
    suite = runner.suite({**compute("fp32", "best", 4), "tuning": {**SHORT, "op": "mad"}})
    device = read_rows(runner(suite, "-o", "-").stdout)[0]["device"]
    clpeak = runner.write("clpeak", CLPEAK.format(device=device))
    clpeak.chmod(0o755)
    printed = subprocess.run([sys.executable, SOURCE / "build-aux/compare-clpeak",
                              "--clpeak", clpeak, "--runner", RUNNER, "--suite", suite],
                             capture_output=True, text=True, check=True).stdout
    lines = {line[:32].strip(): line[32:].split() for line in printed.splitlines()}
    theirs, ours, unit, ratio = lines["Single-precision compute"]
    assert (theirs, unit) == ("2.50", "GFLOP/s")
    assert float(ratio[:-1]) == pytest.approx(float(ours) / 2.5, abs=0.01)
    assert lines["Kernel launch latency"] == ["16.50", "-"] and "Whole run" in lines


def other_runtimes():
    """$CLSUITE_TEST_RUNTIMES lists the prefixes of conda environments, as $PATH does folders."""
    prefixes = os.environ.get("CLSUITE_TEST_RUNTIMES", "").split(":")
    return [Path(prefix) for prefix in prefixes if prefix]


@pytest.mark.parametrize("prefix", other_runtimes(), ids=lambda prefix: prefix.name)
def test_optional_features_on_newer_runtimes(runner, prefix):
    read = {"benchmark": "global-bandwidth", "sizes": 140005, "memory": "svm-system",
            "params": {"width": 4}, "tuning": {"path": "gpu", "passes": 2}}
    rows = runner.rows(read, compute("fp16", "fma", [1, 16], tuning={"waves": 1}),
                       compute("int8", "dot4", [1, 16]),
                       env={"OCL_ICD_VENDORS": prefix / "etc/OpenCL/vendors"})
    assert_ok(rows[:1])
    assert pairs(rows[0]["tuning"])["sub_groups"] == "1"
    assert_ok([row for row in rows if row["status"] != "skipped" or "Intel" in row["platform"]])
