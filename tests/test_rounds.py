"""Rounds: which process runs what and when, how their figures combine, and what survives a kill."""
import math
import statistics
import subprocess
import time

import pytest

from harness import (DOT, RUNNER, VECMUL, assert_ok, column, environment, faults, read_rows,
                     read_trace, wait_for)

TWO_MODES = {**VECMUL, "memory": ["copy", "uma"]}


def sampled(runner, *entries, **settings):
    rows = runner.rows(*entries, options=["--samples", "samples.csv"], **settings)
    return rows, read_rows((runner.folder / "samples.csv").read_text())


def turns(samples):
    """Each turn's round and row, in the order in which they ran."""
    ordered = sorted(samples, key=lambda each: float(each["time_s"]))
    return list(dict.fromkeys((int(each["round"]), each["row"]) for each in ordered))


@pytest.mark.parametrize("iterations, rounds, shares", [
    (1, "auto", [1]), (3, "auto", [1, 1, 1]), (12, "auto", [3, 3, 2, 2, 2]), (3, 2, [3, 3])])
def test_automatic_rounds_share_a_stated_number_of_iterations(runner, iterations, rounds, shares):
    (row,), samples = sampled(runner, VECMUL, iterations=iterations, rounds=rounds)
    assert (int(row["rounds"]), int(row["iterations"])) == (len(shares), sum(shares))
    numbers = column(samples, "round")
    assert [numbers.count(str(at + 1)) for at in range(len(shares))] == shares


def test_by_default_five_to_ten_fresh_workers_measure_a_case(runner):
    trace = runner.write("trace", "")
    runner.write("plain.yaml", "benchmarks: [{benchmark: vecmul, sizes: 20011, max_time: 50ms}]")
    row, = read_rows(runner("plain.yaml", "-o", "-", env=faults(trace=trace)).stdout)
    assert 5 <= int(row["rounds"]) <= 10 and float(row["host_probe_ms"]) > 0
    assert len(read_trace(trace, "build")) == 2 * int(row["rounds"])  # the helpers' and the case's


def test_modes_take_turns_in_shuffled_order_within_each_round(runner):
    rows, samples = sampled(runner, TWO_MODES, DOT, rounds=20)
    order = turns(samples)
    assert [number for number, _ in order] == sorted(list(range(1, 21)) * 3)
    assert {"".join(row for _, row in order[at:at + 3]) for at in range(0, 60, 3)} == {"123", "213"}
    assert len(set(column(rows, "batch"))) == 1


def test_a_row_is_the_geometric_mean_of_its_rounds_medians(runner):
    (row,), samples = sampled(runner, VECMUL, iterations=3, rounds=4)
    medians = [statistics.median(float(each["total_ms"]) for each in samples[at:at + 3])
               for at in range(0, 12, 3)]
    assert list(map(float, row["round_total_ms"].split())) == pytest.approx(medians, 1e-3)
    logs = list(map(math.log, medians))
    middle, reach = statistics.mean(logs), 3.182 * statistics.stdev(logs) / 2
    assert [float(row[name]) for name in ("total_low_ms", "total_ms", "total_high_ms")] == \
        pytest.approx([math.exp(middle + side * reach) for side in (-1, 0, 1)], 1e-3)


def test_all_modes_and_rounds_do_the_work_that_was_calibrated_first(runner):
    rows = runner.rows({"benchmark": "local-bandwidth", "memory": ["copy", "map", "uma"]}, rounds=2)
    assert_ok(rows)
    assert len(set(column(rows, "tuning"))) == 1


def test_a_wrong_output_in_a_later_round_fails_the_case(runner):
    trace = runner.write("trace", "")
    later = runner.before_each_worker("grep -q vecmul trace && FAULTS=launch=skip,kernel=vecmul")
    rows = runner.rows(VECMUL, DOT, rounds=3, env={**faults(trace=trace), **later}, expect=1)
    assert column(rows, "status") == ["mismatch", "ok"] and not rows[0]["value"]


def test_resume_goes_on_from_the_finished_rounds(runner):
    trace = runner.write("trace", "")
    suite = runner.suite(TWO_MODES, DOT, rounds=12)
    with subprocess.Popen([RUNNER, suite, "-o", "out.csv"], cwd=runner.folder,
                          env=environment(faults(trace=trace, delay=0.02)),
                          stderr=subprocess.DEVNULL) as run:
        wait_for(lambda: trace.read_text().count("name=vecmul") > 4 * 6)
        run.kill()
    begun = math.ceil(trace.read_text().count("name=vecmul") / 6)  # 3 launches in each of 2 modes
    trace = runner.write("resumed", "")
    shown = runner(suite, "-o", "out.csv", "--resume", env=faults(trace=trace)).stderr
    assert "go on from their finished rounds" in shown
    assert trace.read_text().count("name=vecmul") <= 6 * (12 - begun + 1)
    rows = read_rows((runner.folder / "out.csv").read_text())
    assert column(rows, "rounds") == ["12"] * 3 and len(set(column(rows, "batch"))) == 1
    assert not (runner.folder / "out.csv.rounds").exists()


def test_the_cooldown_comes_after_compiling_and_verifying(runner):
    trace = runner.write("trace", "")
    with subprocess.Popen([RUNNER, runner.suite(VECMUL, cooldown="3s"), "-o", "out.csv"],
                          cwd=runner.folder, env=environment(faults(trace=trace)),
                          stderr=subprocess.DEVNULL) as run:
        wait_for(lambda: "name=vecmul" in trace.read_text())
        time.sleep(0.5)
        assert trace.read_text().count("name=vecmul") == 1  # verified, and not yet sampled
        assert run.wait() == 0
