"""Frames in flight, and on a schedule. Delays give lower bounds only: no test needs speed."""
import numpy as np
import pytest
import yaml

from harness import BUILD, RELU, VECMUL, assert_ok, column, faults, read_rows, read_trace
from own_kernels import SCALE, SOURCE_TEXT

OUTPUT_BYTES = 4 * VECMUL["sizes"]


def sampled(runner, **settings):
    row, = runner.rows(VECMUL, options=["--samples", "samples.csv"], **settings)
    return row, read_rows((runner.folder / "samples.csv").read_text())


def numbers(rows, name):
    return [float(cell) for cell in column(rows, name)]


def test_frames_overlap_in_every_mode_and_round(runner):
    rows = runner.rows(VECMUL, memory="all", in_flight=[1, 3], iterations=7, rounds=2)
    ran = [row for row in rows if row["status"] != "skipped"]
    assert_ok(ran)
    assert column(ran, "in_flight").count("3") == column(ran, "in_flight").count("1") >= 5
    for row in ran:
        assert row["iterations"] == "14" and float(row["frames_per_s"]) > 0
        assert float(row["max_ms"]) >= float(row["p95_ms"]) and float(row["host_cpu_ms"]) >= 0
        assert not any(row[name] for name in ("p99_ms", "wait_ms", "late", "deadline_ms"))


def test_slots_wait_for_the_device_at_the_same_time(runner):
    row, samples = sampled(runner, in_flight=4, iterations=8, rounds=1, env=faults(delay=0.1))
    ends, latencies = numbers(samples, "time_s"), numbers(samples, "total_ms")
    starts = [end - latency / 1e3 for end, latency in zip(ends, latencies)]
    assert 2 <= max(sum(s <= end - 0.05 < e for s, e in zip(starts, ends)) for end in ends) <= 4
    assert float(row["frames_per_s"]) <= 40


def test_frames_are_due_on_a_fixed_schedule(runner):
    row, samples = sampled(runner, rate=50, in_flight=2, iterations=10, rounds=1, clock="host")
    assert (row["rate"], row["deadline_ms"]) == ("50", "40")
    due = sorted(float(each["time_s"]) - float(each["total_ms"]) / 1e3 for each in samples)
    gaps = sorted(later - earlier for earlier, later in zip(due, due[1:]))
    assert gaps[len(gaps) // 2] == pytest.approx(0.02, 0.05)
    for each in samples:
        parts = [each[f"{name}_ms"] for name in "wait fill upload kernel download read".split()]
        assert sum(map(float, parts)) == pytest.approx(float(each["total_ms"]), 1e-4)


def test_overload_shows_as_latency_and_late_frames(runner):
    row, samples = sampled(runner, rate=1000, iterations=20, rounds=1, env=faults(delay=0.01))
    waits = numbers(samples, "wait_ms")
    assert row["status"] == "ok" and row["late"] == "1" and float(row["frames_per_s"]) <= 100
    assert waits == sorted(waits) and waits[-1] >= 19 * 9 and float(row["max_ms"]) > waits[-1]


@pytest.mark.parametrize("rate", [40, "none"])
def test_short_rounds_give_true_rates_and_processor_times(runner, rate):
    row, = runner.rows(VECMUL, rate=rate, in_flight=8, iterations=10, env=faults(burn=0.005))
    assert 3.5 < float(row["host_cpu_ms"]) < 8
    rates = [float(each) for each in row["round_frames_per_s"].split()]
    assert len(rates) == 5 and 0.999 * min(rates) < float(row["frames_per_s"]) < 1.001 * max(rates)
    assert rate == "none" or max(rates) <= rate


def test_late_is_the_share_of_frames_past_the_deadline(runner):
    row, samples = sampled(runner, deadline="100ms", iterations=8, rounds=1,
                           env=faults(delay=0.1, kernel="vecmul", after=7))
    late = sum(each > 100 for each in numbers(samples, "total_ms"))
    assert late >= 2 and float(row["late"]) == late / 8 and row["deadline_ms"] == "100"


def test_a_deadline_alone_shows_late_frames(runner):
    lines = runner(runner.suite(VECMUL, deadline="1us"), "-o", "a.csv").stderr.splitlines()
    assert lines[1].endswith(" late") and lines[2].endswith(" 100%")


def test_a_paced_run_takes_enough_frames_for_its_percentile(runner):
    row, samples = sampled(runner, rate=2000, iterations="auto", max_time="1ms")
    assert int(row["iterations"]) >= 200 and int(row["rounds"]) >= 5
    totals = sorted(numbers(samples, "total_ms"))
    assert totals[-4] <= float(row["p99_ms"]) <= totals[-1] == float(row["max_ms"])


def test_an_idle_device_is_no_stall_but_a_hung_slot_is(runner):
    assert_ok(runner.rows(VECMUL))  # compiles, which could take longer than the timeout
    assert_ok(runner.rows(VECMUL, rate=0.4, timeout="2s"))
    row, = runner.rows(VECMUL, in_flight=2, iterations=9, rounds=1, timeout="2s", expect=1,
                       env=faults(launch="hang", kernel="vecmul", after=7))
    assert row["status"] == "timeout"


def test_mixing_up_two_frames_is_a_mismatch(runner):
    one, two = runner.rows(VECMUL, in_flight=[1, 2], env=faults(swap_reads=OUTPUT_BYTES), expect=1)
    assert (one["status"], two["status"]) == ("ok", "mismatch")
    assert "in slot 2, whose seed is 2" in two["reason"] and not two["frames_per_s"]


def test_frames_from_a_file_differ_between_slots(runner):
    np.save(runner.folder / "x.npy", np.random.default_rng(1).normal(size=(131, 157)))
    entry = {**RELU, "inputs": {"x": "x.npy"}, "in_flight": 8}
    row, = runner.rows(entry, options=["--dump", "dump"])
    assert (row["status"], row["warnings"]) == ("ok", "")
    given = np.load(runner.folder / "x.npy").astype(np.float32)
    np.testing.assert_array_equal(np.load(runner.folder / "dump/1/x.npy"), given)
    row, = runner.rows(entry, env=faults(swap_reads=4 * 131 * 157), expect=1,
                       options=["--dump", "dump", "--force"])
    assert row["status"] == "mismatch" and "in slot 2" in row["reason"]
    # The dump is of the slot that failed.
    x, expected = (np.load(runner.folder / f"dump/1/{name}.npy") for name in ("x", "y.expected"))
    np.testing.assert_array_equal(x, given[[0, 0, *range(63), 65, *range(68, 131), 130, 130]])
    np.testing.assert_array_equal(expected, np.maximum(x, 0))


@pytest.mark.parametrize("frames", [{"rate": 500}, {"in_flight": 2}])
def test_one_frame_that_was_not_computed_is_a_mismatch(runner, frames):
    row, = runner.rows(VECMUL, **frames, iterations=20, rounds=1, expect=1,
                       env=faults(launch="skip", kernel="vecmul", after=12, hits=1))
    assert row["reason"].startswith("a frame gave the output of the frame before it; ")


def test_one_wrong_frame_among_many_is_a_mismatch(runner):
    row, = runner.rows(VECMUL, in_flight=3, iterations=30, rounds=1, expect=1,
                       env=faults(output="wrong", only_read=25))
    assert row["status"] == "mismatch"


def test_outputs_that_vary_and_are_right_still_give_every_frame(runner):
    runner.write("vary.cl", """kernel void vary(global float *y, global int *turns) {
                                 y[0] = 1 + (turns[0]++ & 1023) * FLT_EPSILON; }
                               kernel void one(global float *y) { y[0] = 1; }""")
    entry = {"benchmark": "kernel", "source": "vary.cl", "entry": "vary", "global": 1,
             "args": [{"name": "y", "role": "output", "type": "float", "count": 1},
                      {"name": "turns", "role": "scratch", "type": "int", "count": 1}],
             "reference": {"entry": "one"}, "tolerance": 0.001}
    row, = runner.rows(entry, in_flight=2, iterations=12, rounds=1)
    assert (row["status"], row["iterations"]) == ("ok", "12")
    assert "a lost frame could go unseen" in row["warnings"]


def test_kernels_that_stop_writing_are_found_in_any_slot(runner):
    row, = runner.rows(VECMUL, in_flight=2, iterations=9, rounds=1, expect=1,
                       env=faults(launch="skip", kernel="vecmul", after=6))
    assert row["status"] == "mismatch"


def test_any_failing_call_ends_the_frames_and_leaks_nothing(runner):
    def run(number):
        trace = runner.write("trace", "")
        rows = runner.rows(VECMUL, in_flight=2, expect=None, env=faults(fail_call=number,
                                                                        trace=trace))
        return rows, read_trace(trace, "exit")[-1]

    calls = int(run(10 ** 6)[1]["calls"])
    for number in range(calls - 1, calls // 2, -9):
        (row,), counted = run(number)
        assert row["status"] in ("ok", "error") and counted["live"] == "0", number


@pytest.mark.parametrize("line, message", [
    ("in_flight: 9", "in_flight must be a whole number from 1 to 8"),
    ("in_flight: [2, 0]", "in_flight must be a whole number from 1 to 8"),
    ("rate: 0", "rate must be a number from 0.1 to 100000, or none"),
    ("rate: 29,97", "has a comma"),
    ("deadline: soon", "deadline must be a time"),
    ("deadline: 33", "deadline needs a unit, as in 33ms"),
    ("weight: -1", "weight must be a number"),
    ("rate: 30\n    scope: kernel", "in_flight and rate need scope: end-to-end"),
    ("in_flight: [1, 2]\n    cache: cold", "and cache: warm")])
def test_bad_values_get_a_located_error(runner, line, message):
    suite = runner.write("bad.yaml", f"benchmarks:\n  - benchmark: relu\n    {line}\n")
    error = runner("check", suite, expect=2).stderr
    assert "bad.yaml:3:" in error and message in error


def test_inherited_frames_skip_the_cases_that_cannot_have_them(runner):
    row, = runner.rows({**VECMUL, "scope": "kernel"}, rate=30, expect=3)
    assert row["status"] == "skipped" and "scope: end-to-end" in row["reason"]


def test_frames_can_be_selected(runner):
    suite = runner.suite({**VECMUL, "exclude": {"rate": 60, "in_flight": 1}},
                         rate=["none", "29.97Hz", "60fps"],
                         in_flight={"from": 1, "to": 2, "plus": 1})
    listed = runner("check", suite, "--filter", "rate=none,60").stdout.splitlines()
    assert [line.split("warm")[1] for line in listed if "warm" in line] == [
        "", " in_flight=2", " in_flight=2 rate=60"]


def test_a_parameter_called_rate_is_still_excluded_by_its_bare_name(runner):
    runner.write("own.cl", SOURCE_TEXT)
    suite = runner.suite({**SCALE, "params": {"rate": [1, 2]}, "exclude": {"rate": 2}})
    listed = runner("check", suite).stdout
    assert "rate=1" in listed and "rate=2" not in listed


def test_tune_keeps_the_frames_and_the_weight(runner):
    frames = {"rate": 0.1, "in_flight": 2, "deadline": "0.02s", "weight": 0.5}
    suite = runner.suite({**VECMUL, **frames})
    done = runner("tune", suite, "--budget", "0.1s", "-o", "tuned.yaml")
    assert "copy 2 in flight 0.1 a second: " in done.stderr
    entry, = yaml.safe_load((runner.folder / "tuned.yaml").read_text())["benchmarks"]
    assert {name: entry[name] for name in frames} == frames


def test_clfft_serves_several_frames_in_flight(runner):
    plugin = BUILD / "plugins/clfft.so"
    if not plugin.exists():
        pytest.skip("clFFT is not installed")
    assert_ok(runner.rows({"benchmark": "fft", "sizes": 16, "variant": "clfft"}, in_flight=[2, 1],
                          options=["--plugin", plugin]))
