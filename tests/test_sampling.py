"""Phases, scopes, clocks and stopping rules, within one round."""
import itertools
import statistics

import pytest

from harness import VECMUL, column, faults, read_rows, read_trace

TRANSFERS = ["fill_ms", "upload_ms", "download_ms", "read_ms"]


def sampled(runner, *entries, **settings):
    rows = runner.rows(*entries, options=["--samples", "samples.csv"], **settings)
    return rows, read_rows((runner.folder / "samples.csv").read_text())


def numbers(rows, name):
    return [float(cell) for cell in column(rows, name)]


def launches(runner, **settings):
    trace = runner.write("trace", "")
    runner.rows(VECMUL, env=faults(trace=trace), rounds=1, **settings)
    return column(read_trace(trace, "launch"), "name")


def test_the_row_sums_up_its_samples(runner):
    (row,), samples = sampled(runner, VECMUL, iterations=21, rounds=1, clock="host")
    assert row["iterations"] == "21" and len(samples) == 21 and row["clock"] == "host"
    for name in TRANSFERS + ["kernel_ms", "total_ms", "value"]:
        assert float(row[name]) == pytest.approx(statistics.median(numbers(samples, name)), 1e-5)
    totals = sorted(numbers(samples, "total_ms"))
    assert [float(row[name]) for name in ("min_ms", "total_low_ms", "total_high_ms", "p95_ms")] == \
        pytest.approx([totals[0], totals[5], totals[15], totals[19]], 1e-5)
    assert float(row["value"]) == pytest.approx(12e-6 * 20011 / float(row["kernel_ms"]), 1e-4)
    for each in samples:
        phases = sum(float(each[name]) for name in TRANSFERS + ["kernel_ms"])
        assert phases == pytest.approx(float(each["total_ms"]), 1e-4)


def test_kernel_scope_moves_no_data(runner):
    trace = runner.folder / "trace"
    row, = runner.rows(VECMUL, scope="kernel", iterations=30, rounds=1, env=faults(trace=trace))
    assert not any(row[name] for name in TRANSFERS)
    assert 0 < float(row["kernel_ms"]) <= 1.1 * float(row["total_ms"]) + 0.002
    # The clock's check writes a few bytes, as often as the machine's speed makes it try.
    writes = [each for each in read_trace(trace, "write") if int(each["bytes"]) > 4096]
    assert len(writes) == 2 + 2  # the inputs, and the output's poison for each checked run


def test_warmup_is_untimed_and_counted(runner):
    assert launches(runner, iterations=3, warmup=0).count("vecmul") == 1 + 3 + 1
    assert launches(runner, iterations=3, warmup=5).count("vecmul") == 1 + 5 + 3 + 1


def test_a_cold_cache_is_evicted_before_each_sample(runner):
    names = launches(runner, iterations=3, cache="cold", scope="kernel")
    assert names[-7:] == ["evict", "vecmul"] * 3 + ["vecmul"]


@pytest.mark.parametrize("entry, device, has_lead_in", [
    (VECMUL, {"gpu": 1}, True),
    (VECMUL, {}, False),
    ({**VECMUL, "scope": "end-to-end"}, {"gpu": 1}, True),
    ({"benchmark": "launch-latency", "params": {"kind": "back-to-back"}}, {"gpu": 1}, False)])
def test_a_gpu_is_kept_busy_while_a_slow_host_queues_a_batch(runner, entry, device, has_lead_in):
    trace = runner.folder / "trace"
    row, = runner.rows(entry, scope="kernel", clock="event",
                       env=faults(trace=trace, queueing=0.002, **device))
    names = column(read_trace(trace, "launch"), "name")
    turns = [name for name, _ in itertools.groupby(names)]
    assert row["status"] == "ok" and row["clock"] == "event"
    assert turns[-4:] == ["spin", names[-1]] * (2 if has_lead_in else 1)
    assert float(row["total_ms"]) >= 2  # the host's cost stays in the total


def test_automatic_iterations_stop_on_noise_or_time(runner):
    calm, = runner.rows(VECMUL, iterations="auto", noise="50%", max_time="60s", rounds=1,
                        env=faults(delay=0.02))
    assert 10 <= int(calm["iterations"]) < 1000
    slow, = runner.rows(VECMUL, iterations="auto", max_time="10ms", rounds=1,
                        env=faults(delay=0.05))
    assert slow["iterations"] == "3"


def test_drift_is_flagged(runner):
    row, = runner.rows(VECMUL, iterations=45, rounds=1, clock="host",
                       env=faults(delay=0.05, after=30))
    assert "drift" in row["warnings"]
