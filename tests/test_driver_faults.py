"""What drivers in the field have done to other tools, and what must happen here."""
import os
import subprocess
import zlib

import numpy as np
import pytest

from harness import DOT, RELU, VECMUL, assert_ok, column, faults, read_rows, read_trace


def test_a_map_is_never_a_bandwidth(runner):
    transfer = {"benchmark": "transfer", "sizes": 70001, "memory": ["copy", "uma", "svm"],
                "params": {"direction": ["to-device", "from-device"]}}
    for row in runner.rows(transfer):
        phases = ["upload_ms"] if "to-device" in row["params"] else ["download_ms"]
        if row["memory"] != "copy":
            phases.append("fill_ms" if "to-device" in row["params"] else "read_ms")
        covered = 70001e-6 / float(row["value"])
        assert covered >= 0.9999 * sum(float(row[phase]) for phase in phases)
        assert covered <= 1.0001 * float(row["total_ms"])


@pytest.mark.parametrize("mode, placements, grains, commands", [
    ("copy", {"plain"}, set(), True), ("pinned", {"plain", "alloc"}, set(), True),
    ("map", {"plain"}, set(), False), ("uma", {"alloc"}, set(), False),
    ("hostptr", {"use"}, set(), False), ("svm", set(), {"coarse"}, False),
    ("svm-fine", set(), {"fine"}, False), ("svm-system", set(), set(), False),
])
def test_each_mode_is_what_it_says(runner, mode, placements, grains, commands):
    trace = runner.folder / "trace"
    assert_ok(runner.rows(VECMUL, memory=mode, env=faults(trace=trace, system_svm=1)))
    buffers = [each for each in read_trace(trace, "buffer") if int(each["bytes"]) > 4096]
    assert set(column(buffers, "placement")) == placements
    assert all(each["misalignment"] == "0" and int(each["bytes"]) % 64 == 0 for each in buffers)
    assert set(column(read_trace(trace, "svm"), "grain")) == grains
    reads = [each for each in read_trace(trace, "read") if each["offset"] == "0"]
    assert bool(reads) == commands
    if mode == "copy":
        assert set(column(reads + read_trace(trace, "write"), "misalignment")) == {"0"}
    if mode in ("map", "uma", "hostptr"):
        assert set(column(read_trace(trace, "map"), "flags")) == {"1", "4"}  # read; invalidate


def test_transferred_data_does_not_compress(runner):
    runner.rows({"benchmark": "transfer", "sizes": 70001}, options=["--dump", "dump"])
    data = np.load(runner.folder / "dump/1/x.npy").tobytes()
    assert len(zlib.compress(data, 9)) >= len(data)


@pytest.mark.parametrize("fault", [{"stamps": "unset"}, {"stamps": "reversed"},
                                   {"stamps": "per_event"},
                                   {"stamp_scale": 20}, {"stamp_scale": 0.05}], ids=str)
@pytest.mark.parametrize("clock", ["auto", "event"])
def test_the_host_takes_over_from_wrong_stamps(runner, fault, clock):
    row, = runner.rows({**VECMUL, "sizes": "4M"}, clock=clock, iterations=5, env=faults(**fault))
    assert row["clock"] == "host" and "host's clock" in row["warnings"]
    assert 0 < float(row["kernel_ms"]) < float(row["total_ms"])


def test_launches_fit_the_kernels_own_limit(runner):
    gpu = {"path": "gpu"}
    chosen, naive, pinned = runner.rows({**DOT, "tuning": gpu}, {**VECMUL, "variant": "naive"},
                                        {**DOT, "tuning": {**gpu, "group": 256}},
                                        env=faults(kernel_limit=48))
    assert_ok([chosen, naive])
    assert "group=32" in chosen["tuning"]
    assert pinned["status"] == "skipped" and "48" in pinned["reason"]


def test_stamps_from_separate_origins_do_not_shorten_a_batch(runner):
    row, = runner.rows(VECMUL, scope="kernel", iterations=5, env=faults(stamps="per_event"))
    assert row["clock"] == "host" and "host's clock" in row["warnings"]


@pytest.mark.parametrize("fault, status, reason", [
    ({"launch": "watchdog"}, "error", "CL_OUT_OF_RESOURCES"),
    ({"launch": "hang"}, "timeout", "no progress for 6s while running kernels"),
    ({"launch": "crash"}, "crashed", "signal 9"),
    ({"compiler": "crash"}, "crashed", "while compiling"),
    ({"compiler": "reject"}, "error", "no_such_name"),
], ids=lambda value: "-".join(value.values()) if isinstance(value, dict) else "")
def test_one_bad_case_spares_the_others(runner, fault, status, reason):
    runner.rows(RELU)  # compiles it, which a short timeout would not wait for
    timeout = "6s" if status == "timeout" else "60s"
    rows = runner.rows(VECMUL, {**RELU, "timeout": timeout}, VECMUL, expect=1,
                       env=faults(kernel="relu", **fault))
    assert column(rows, "status") == ["ok", status, "ok"]
    assert reason in rows[1]["reason"] and not rows[1]["value"]


def test_the_compilers_whole_log_is_kept(runner):
    runner(runner.suite(RELU), "-o", "out.csv", env=faults(compiler="reject"), expect=1)
    reason = read_rows((runner.folder / "out.csv").read_text())[0]["reason"]
    assert "stream/relu.cl does not compile" in reason and "common/tile_walk.cl:" in reason
    assert "out.csv.log" in reason and "\n" not in reason
    assert (runner.folder / "out.csv.log").read_text().count("no_such_name") > 1


@pytest.mark.parametrize("fault", ["hang", "watchdog", "crash"])
def test_a_dead_device_ends_the_run_early(runner, fault):
    suite = runner.suite({**VECMUL, "sizes": {"from": 1, "to": 50, "plus": 1}},
                         timeout="1s" if fault == "hang" else "60s")
    done = runner(suite, "-o", "-", env=faults(launch=fault, kernel=""), expect=1)
    assert len(read_rows(done.stdout)) == 3
    assert "keeps failing" in done.stderr


def test_a_device_that_dies_before_the_last_round_leaves_its_cause(runner):
    done = runner(runner.suite({**VECMUL, "sizes": [1, 2, 3, 4]}, rounds=2), "-o", "-",
                  env=faults(launch="watchdog", kernel=""), expect=1)
    assert "keeps failing" in done.stderr and "CL_OUT_OF_RESOURCES" in done.stderr


def test_a_slow_case_that_progresses_is_no_timeout(runner):
    runner.rows(VECMUL)
    assert_ok(runner.rows(VECMUL, iterations=21, timeout="6s", env=faults(delay=0.3)))


def test_a_short_timeout_lets_the_device_wake(runner):
    trace = runner.write("trace", "")
    row, = runner.rows(VECMUL, timeout="1s", env=faults(waking=2, trace=trace), expect=None)
    assert "opening" not in row["reason"] and read_trace(trace, "build")


def test_a_driver_that_crashes_while_listing_gets_a_message(runner):
    assert "cannot list" in runner("devices", env=faults(listing="crash"), expect=3).stderr


def test_host_and_device_needs_are_added_up(runner):
    runner.write("root/proc/meminfo", "MemTotal: 999999 kB\nMemAvailable:   102400 kB\n")
    large = {**VECMUL, "sizes": "4M", "memory": ["copy", "uma"]}
    copy, uma = runner.rows(large, env={"CLSUITE_SYSTEM_ROOT": runner.folder / "root"})
    assert uma["status"] == "ok" and copy["status"] == "skipped"
    assert all(part in copy["reason"] for part in ("80 MiB", "48 MiB", "128 MiB", "100 MiB"))


def test_limits_of_zero_give_no_figures(runner):
    row, = runner.rows(VECMUL, env=faults(limits="zero"), expect=3)
    assert row["status"] == "skipped" and "zero" in row["reason"] and not row["value"]


def test_sizes_past_the_device_are_skipped(runner):
    rows = runner.rows({**VECMUL, "sizes": ["4096G", 20011]}, {**RELU, "sizes": "1G"},
                       {"benchmark": "gemm", "sizes": "1M"})
    assert column(rows, "status") == ["skipped", "ok", "skipped", "skipped"]
    assert "16 TiB" in rows[0]["reason"]


def test_large_buffers_get_wide_indices(runner):
    row, = runner.rows({"benchmark": "transfer", "sizes": 2**30 + 5, "memory": "uma"},
                       env=faults(sources=runner.folder), expect=None)
    if row["status"] == "skipped":
        pytest.skip(row["reason"])
    assert_ok([row])
    assert any("-DWIDE_INDEX" in path.read_text() for path in runner.folder.glob("*.cl"))


def test_fp64_is_skipped_on_a_device_without_it(runner):
    rows = runner.rows(VECMUL, precision=["fp32", "fp64"], env=faults(no_fp64=1))
    assert column(rows, "status") == ["ok", "skipped"] and "fp64" in rows[1]["reason"]


def test_a_drivers_locale_changes_nothing(runner):
    if not os.path.exists("/usr/share/i18n/locales/de_DE"):
        pytest.skip("the locales package is not installed")
    subprocess.run(["localedef", "-i", "de_DE", "-f", "ISO-8859-1", runner.folder / "comma"],
                   check=True)
    env = {"LOCPATH": runner.folder, "LC_ALL": "comma", **faults(locale="comma", output="wrong")}
    row, = runner.rows(VECMUL, env=env, expect=1)
    assert "expected 0." in row["reason"].replace("-", "") and float(row["error"]) > 0


@pytest.mark.parametrize("mode", ["pinned", "svm"])
def test_any_one_call_may_fail(runner, mode):
    trace = runner.folder / "trace"
    suite = runner.suite(VECMUL, memory=mode)
    number, outcomes = 1 if mode == "pinned" else 50, set()  # earlier calls are alike in all modes
    while True:
        trace.write_text("")
        done = runner(suite, "-o", "-", env=faults(fail_call=number, trace=trace), expect=None)
        failed = column(read_trace(trace, "failed"), "name")
        if not failed:
            break
        assert set(column(read_trace(trace, "exit"), "live")) == {"0"}, (number, failed)
        if done.returncode == 3 and not done.stdout:
            assert "runner: " in done.stderr
            outcomes.add("message")
        else:
            row, = read_rows(done.stdout)
            outcomes.add(row["status"])
            assert done.returncode == {"ok": 0, "error": 1, "skipped": 3}[row["status"]], row
            assert bool(row["value"]) == (row["status"] == "ok")
            assert row["status"] != "error" or failed[-1] in row["reason"], (number, row)
        number += 1
    assert number > 100 and {"ok", "error"} <= outcomes
