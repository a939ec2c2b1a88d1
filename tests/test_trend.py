"""runner trend, and the report's history, on simulated nights."""
import datetime

import numpy
import pytest

from harness import column, read_rows
from result_files import (CASE, as_cells, as_text, failed, ok, save, save_format_1, unverified)
from test_report import HOSTILE, plain, section


def stamp(night, seconds=0):
    time = datetime.datetime(2027, 1, 1, 2) + datetime.timedelta(night, seconds)
    return time.strftime("%Y-%m-%dT%H:%M:%SZ")


def at_speed(speed, **cells):
    return ok(100.0 * speed, 2.0 / speed, **cells)


def save_nights(runner, rows_of, nights=20, saver=save):
    """The names sort against the order of time."""
    return sorted(saver(runner, f"{999 - night}.csv",
                        [{**row, "timestamp": stamp(night, at)}
                         for at, row in enumerate(rows_of(night))]) for night in range(nights))


def trend(runner, files, gate=None):
    return read_rows(runner("trend", *files, "--format=csv", "--fail-on-regression",
                            expect=gate).stdout)


def simulate(runner, speed_of, cases=200, cells_of=lambda night, case: {}):
    """40 nights with 3% noise, which value and total_ms share."""
    noise = numpy.exp(numpy.random.default_rng(1).normal(0, 0.03, (40, cases)))
    return trend(runner, save_nights(runner, lambda night: [
        at_speed(float(speed_of(night, case) * noise[night, case]), size=case + 1,
                 **cells_of(night, case)) for case in range(cases)], 40))


def share(flags):
    return numpy.mean(list(flags))


def test_steady_cases_are_seldom_flagged_even_with_a_bad_night(runner):
    rows = simulate(runner, lambda night, case: 0.6 if night == case % 80 else 1, 400)
    assert share(row["finding"] != "steady" for row in rows) <= 0.02


def test_a_drift_is_found(runner):
    rows = simulate(runner, lambda night, case: 0.995 ** night)
    assert share(row["finding"] == "drift" for row in rows) >= 0.95
    assert numpy.median([float(row["change"]) for row in rows]) == pytest.approx(0.82, abs=0.01)


@pytest.mark.parametrize("evidence, least", [("none", 0.85), ("driver", 0.95), ("others", 0.95)])
def test_a_step_is_dated(runner, evidence, least):
    """With no other evidence, no estimator gets the night right more than about 91% of the time."""
    def start(case):
        return 23 if evidence == "others" else 8 + case % 25

    def cells(night, case):
        return {"device": f"phone {case // 4 if evidence == 'others' else case}",
                "driver": "r39" if evidence == "driver" and night >= start(case) else "r38"}

    rows = simulate(runner, lambda night, case: 0.9 if night >= start(case) else 1, 400, cells)
    assert len(rows) == 400
    assert share(row["since"][:10] == stamp(start(int(row["size"]) - 1))[:10]
                 for row in rows) >= least


@pytest.mark.parametrize("saver", [save, save_format_1])
def test_a_step_names_its_run_across_a_driver_update(runner, saver):
    files = save_nights(runner, lambda night: [
        ok(size=1), at_speed(0.8 if night >= 12 else 1, driver=f"r{night // 12}",
                             tags=f"build={night}", host=f"container{night}")], saver=saver)
    steady, step = trend(runner, files, gate=1)
    assert list(step)[:len(CASE) + 6] == CASE + "device finding change since driver tags".split()
    assert (steady["finding"], steady["since"]) == ("steady", "")
    assert (step["finding"], step["since"], step["driver"]) == ("step", stamp(12), "r1")
    assert step["tags"] == ("build=12" if saver is save else "")
    assert float(step["change"]) == pytest.approx(0.8)
    assert "| **step** |" in runner("trend", *files, "--format=markdown").stdout
    runner("trend", *files, "--threshold=30%", "--fail-on-regression")


@pytest.mark.parametrize("row_of, finding, gate", [
    (lambda night: at_speed(0.5 if night == 19 else 1), "steady", 0),
    (lambda night: at_speed(0.5 if night >= 18 else 1), "step", 1),
    (lambda night: at_speed(0.8 if 6 <= night < 14 else 1), "step", 0),
    (lambda night: at_speed(1 if night < 6 else 0.7 if night < 14 else 0.85), "step", 1),
    (lambda night: at_speed(1 if night < 6 else 1.5 if night < 14 else 1.2), "step", 1),
    (lambda night: ok(total=3.0 if night > 9 else 2.0), "step", 1),
    (lambda night: ok(120 if night > 9 else 100, unit="us"), "step", 1),
    (lambda night: ok(100 / (1 + night // 10), work=2 - night // 10, benchmark="kernel"),
     "steady", 0),
    (lambda night: ok(7, unit="frames/s") if night > 9 else ok(), "steady", 0),
    (lambda night: at_speed(0.8, host_probe_ms=1.3) if night > 14 else ok(host_probe_ms=1),
     "steady", 0),
    (lambda night: at_speed(0.5, host_probe_ms=1.3) if night > 14 else ok(host_probe_ms=1),
     "step", 1),
    (lambda night: at_speed(0.8 if night > 14 else 1, host_probe_ms=1 + night // 15,
                            value_on_host=0), "step", 1),
    (lambda night: failed("mismatch") if night == 19 else ok(), "steady", 1),
    (lambda night: unverified(900) if night > 15 else ok(), "steady", 1),
    (lambda night: unverified(900) if night < 8 else ok(), "steady", 0),
    (lambda night: failed("crashed") if night == 18 else ok(), "steady", 0),
])
def test_findings_and_the_gate(runner, row_of, finding, gate):
    files = save_nights(runner, lambda night: [row_of(night)])
    assert column(trend(runner, files, gate), "finding") == [finding]


def test_cases_that_come_and_go(runner):
    def rows_of(night):
        return ([ok(size=1), failed("error", size=2)] + [ok(5, size=3)] * (night > 17)
                + [at_speed(0.5 if night > 6 else 1, size=4)] * (night < 14))
    rows = {row["size"]: row for row in trend(runner, save_nights(runner, rows_of), gate=0)}
    assert [rows[size]["finding"] for size in "1234"] == ["steady", "", "", "step"]
    assert "too few runs: 2" in rows["3"]["note"] and "last run at" in rows["4"]["note"]


def test_shards_joined_files_and_copies_give_the_same_runs(runner):
    def rows_of(hour):
        return [at_speed(0.8 if hour >= 7 else 1, size=size, host=f"rig{size % 2}",
                         timestamp=stamp(0, 3600 * hour + size)) for size in range(1, 5)]
    shards = [save(runner, f"{hour}-{shard}.csv", rows_of(hour)[shard::2])
              for hour in range(12) for shard in range(2)]
    runner.write("all.csv", "".join(as_text(as_cells(rows_of(hour))) for hour in range(12)))
    rows = trend(runner, shards)
    assert {(row["runs"], row["since"]) for row in rows} == {("12", stamp(0, 7 * 3600 + 1))}
    assert rows == trend(runner, ["all.csv"]) == trend(runner, ["all.csv", *shards])


@pytest.mark.parametrize("name, shown", [("host", "device"), ("side", "device"),
                                         ("tuning", "settings")])
def test_hosts_sides_and_swept_knobs_have_their_own_histories(runner, name, shown):
    rows = trend(runner, save_nights(runner, lambda night: [
        ok(**{name: "x=1"}), at_speed(0.4 if night > 9 else 0.5, **{name: "x=2"})]), gate=1)
    assert column(rows, "finding") == ["steady", "step"] and "x=2" in rows[1][shown]


def test_too_few_runs_and_bad_timestamps(runner):
    files = save_nights(runner, lambda night: [ok()], 3)
    assert "too few runs" in runner("trend", *files).stderr
    runner("trend", *files, "--fail-on-regression", expect=5)
    bad = save(runner, "bad.csv", [ok(timestamp="01/02/27 02:00")])
    assert "bad.csv:2: " in runner("trend", bad, expect=2).stderr
    runner("report", bad)


def test_the_report_draws_the_history_and_then_the_latest_run(runner):
    files = save_nights(runner, lambda night: [
        ok(size=1), at_speed(0.8 if night >= 12 else 1, driver=f"r{night // 12}", tags=HOSTILE)])
    page = runner("report", *files, "-o", "-").stdout
    words = plain(section(page, "history"))
    assert f"step down to 0.800× the speed, since {stamp(12)} Driver r0 → r1 Tags" in words
    assert words.index("step") < words.index("steady") and "<img" not in page
    assert "2 of 2 cases verified" in page
