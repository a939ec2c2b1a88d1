"""Each benchmark's check must fail on wrong output, and pass in every mode on a strict device."""
import re
import subprocess

import pytest

from harness import CORE_MODES, DOT, IMPORT_MODES, VECMUL, assert_ok, column, faults
from workloads import each_workload, first_entry

SPEED = ("value", "value_low", "value_high", "kernel_ms", "total_ms", "min_ms", "p95_ms")


def assert_mismatch(rows):
    assert rows
    for row in rows:
        assert row["status"] == "mismatch" and row["reason"], row
        assert not any(row[name] for name in SPEED)


@each_workload
def test_every_mode_works_on_a_device_with_its_own_memory(runner, workload):
    modes = CORE_MODES + IMPORT_MODES
    rows = runner.rows(first_entry(workload), memory=modes, iterations=2, expect=None,
                       env=runner.importing("arm-1.1", strict=1, system_svm=1))
    assert_ok([row for row in rows if row["memory"] not in workload.skipped_modes])
    skipped = {row["memory"] for row in rows if row["status"] == "skipped"}
    assert skipped == set(workload.skipped_modes)
    assert set(column(rows, "memory")) == set(modes)


@each_workload
@pytest.mark.parametrize("fault", [
    {"launch": "skip"}, {"launch": "drop_group"}, {"output": "zeros"}, {"output": "nan"},
    {"output": "wrong", "place": 0.37}, {"output": "wrong", "place": 1},
], ids=lambda fault: "-".join(map(str, fault.values())))
def test_wrong_output_is_a_mismatch(runner, workload, fault):
    assert_mismatch(runner.rows(first_entry(workload), expect=1,
                                env=faults(type=workload.output_type, **fault)))


@each_workload
def test_no_double_reaches_a_device_without_fp64(runner, workload):
    entries = [{**first_entry(workload), "variant": variant} for variant in workload.variants]
    if workload.has_paths:
        entries.append({**first_entry(workload), "tuning": {"path": "gpu"}})
    assert_ok(runner.rows(*entries, env=faults(no_fp64=1, sources=runner.folder), expect=None))
    sources = list(runner.folder.glob("*.cl"))
    assert len(sources) > 1
    for source in sources:
        defined = [word for word in source.read_text().split("\n")[0].split() if word[:2] == "-D"]
        code = subprocess.run(["cc", "-E", "-P", "-undef", "-xc", *defined, source], text=True,
                              capture_output=True, check=False).stdout  # trial builds may #error
        assert "kernel" in code or "#error" in source.read_text()
        code = re.sub(r'"(\\.|[^"\\])*"', "", code)
        assert "double" not in code
        for number in re.findall(r"(?<![\w.])\.?\d(?:[eEpP][+-]|[\w.])*", code):
            is_real = re.search(r"[pP]" if number[:2] == "0x" else r"[.eE]", number)
            assert not is_real or number[-1] in "fFhH", f"{number} is a double in {source}"


def test_half_gemm_that_returns_zeros_is_a_mismatch(runner):
    gemm = {"benchmark": "gemm", "sizes": "37x71x19", "precision": "fp16", "variant": "naive"}
    assert_mismatch(runner.rows(gemm, env=faults(output="zeros"), expect=1))


@pytest.mark.parametrize("precision", ["fp16", "fp32"])
def test_projection_finds_one_wrong_element(runner, precision):
    gemm = {"benchmark": "gemm", "sizes": "403x401x407", "precision": precision, "variant": "naive"}
    assert runner.rows(gemm)[0]["check"] == "projection+exact"
    assert_mismatch(runner.rows(gemm, env=faults(output="wrong", place=0.37, type=precision),
                                expect=1))


@pytest.mark.parametrize("precision", ["fp16", "fp32"])
def test_a_long_dot_passes_but_not_without_one_block(runner, precision):
    dot = {**DOT, "sizes": "16M", "precision": precision}
    assert_ok(runner.rows(dot))
    assert_mismatch(runner.rows(dot, env=faults(launch="drop_group", kernel="dot_partitions"),
                                expect=1))


@pytest.mark.parametrize("scope", ["end-to-end", "kernel"])
def test_a_driver_that_stops_after_the_first_run_is_caught(runner, scope):
    assert_mismatch(runner.rows(VECMUL, scope=scope, iterations=4, expect=1,
                                env=faults(launch="skip", after=2)))


@pytest.mark.parametrize("read", [3, 7])
def test_one_wrong_output_between_the_checked_runs_is_caught(runner, read):
    assert_mismatch(runner.rows(VECMUL, warmup=2, iterations=8, expect=1,
                                env=faults(output="wrong", only_read=read)))


def test_one_wrong_launch_in_ten_is_caught_in_kernel_scope(runner):
    # A default run promises 95%, so two runs that both miss would be one chance in 400.
    statuses = (runner.rows(VECMUL, scope="kernel", iterations="auto", warmup="auto", expect=None,
                            env=faults(spoil_argument=2))[0]["status"] for _ in range(2))
    assert "mismatch" in statuses


def test_stale_inputs_do_not_hide_a_lost_upload(runner):
    assert_mismatch(runner.rows(VECMUL, env=faults(lose_writes=4 * VECMUL["sizes"]), expect=1))


def test_an_overrun_is_a_mismatch(runner):
    rows = runner.rows(VECMUL, env=faults(overrun=1), expect=1)
    assert_mismatch(rows)
    assert "past the end of a" in rows[0]["reason"]


@pytest.mark.parametrize("tolerance, status, recorded", [
    (1e-3, "ok", 1e-3), (1e-12, "mismatch", 1e-12), ({"rel": 1e-12, "abs": 1e-6}, "ok", 1e-12),
    ({"abs": 1e-6}, "ok", 1e-6), ({"abs": 1e-12}, "mismatch", 1e-12), (0, "mismatch", 0),
])
def test_the_suites_tolerance_is_honoured_and_recorded(runner, tolerance, status, recorded):
    row, = runner.rows(VECMUL, tolerance=tolerance, expect=None)
    assert row["status"] == status
    assert float(row["tolerance"]) == recorded
    assert (0 < float(row["error"]) <= recorded) == (status == "ok")


def test_no_tolerance_lets_nan_pass(runner):
    assert_mismatch(runner.rows(VECMUL, tolerance=1, env=faults(output="nan"), expect=1))
