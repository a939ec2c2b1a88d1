"""runner diff: verdicts, settings, means, formats and the gate."""
import math
import re
from xml.etree import ElementTree

import numpy
import pytest
from scipy import stats

from harness import read_rows
from result_files import CASE, failed, ok, save, save_format_1, unverified


def diff(runner, base, other, *options, expect=0):
    return runner("diff", save(runner, "a.csv", base), save(runner, "b.csv", other), *options,
                  expect=expect)


def pairs(runner, base, other, *options):
    return read_rows(diff(runner, base, other, "--format", "csv", *options).stdout)


def within(runner, rows, *options):
    return read_rows(runner("diff", save(runner, "a.csv", rows), "--format=csv", *options).stdout)


def picked(rows, *names):
    return [tuple(row[name] for name in names) for row in rows]


def assert_gate(runner, base, other, code):
    """Checks the exit code, and that the JUnit file agrees with it. Returns the message."""
    done = diff(runner, base, other, "--fail-on-regression", "--junit", "gate.xml", expect=code)
    suite = ElementTree.parse(runner.folder / "gate.xml").find("testsuite")
    failures, errors = suite.findall("*/failure"), suite.findall("*/error")
    assert code == (1 if failures else 5 if errors else 0)
    assert [int(suite.get(name)) for name in ("tests", "failures", "errors")] == [
        len(suite), len(failures), len(errors)]
    assert all(each.text and each.text == each.get("message") for each in failures + errors)
    return done.stderr


def words(text):
    return [" ".join(line.split()) for line in text.splitlines()]


@pytest.mark.parametrize("base, other, verdict, gate", [
    (ok(), ok(103), "same", 0),
    (ok(), ok(110), "faster", 0),
    (ok(), ok(90), "slower", 1),
    (ok(), ok(total=2.4), "slower", 1),
    (ok(), ok(150, total=2.4), "slower", 1),
    (ok(), ok(total=1.5), "faster", 0),
    (ok(noise=0.2), ok(90, noise=0.2), "unclear", 5),
    (ok(noise=0.2), ok(101, noise=0.2), "unclear", 5),
    (ok(noise=0.2), ok(noise=0.2), "same", 0),
    (ok(noise=0.2), ok(50, noise=0.2), "slower", 1),
    (ok(value_high=160), ok(80, value_low=50), "slower", 1),
    (ok(unit="us"), ok(90, unit="us"), "faster", 0),
    (ok(unit="ns"), ok(120, unit="ns"), "slower", 1),
    (ok(value_low="", value_high=""), ok(90, value_low="", value_high=""), "slower", 1),
    (ok(), failed("ok"), "unclear", 5),
    (ok(), failed("mismatch"), "broken", 1),
    (ok(), failed("skipped"), "broken", 1),
    (failed("crashed"), ok(), "fixed", 0),
    (failed("skipped"), failed("skipped"), "same", 1),
    (failed("skipped"), failed("error"), "broken", 1),
    (failed("crashed"), failed("mismatch"), "failing", 0),
    (failed("crashed"), failed("skipped"), "same", 0),
    (ok(), unverified(9000, 0.1), "broken", 1),
    (failed("mismatch"), unverified(), "unclear", 5),
    (unverified(9000, 0.1), ok(), "fixed", 0),
    (unverified(), unverified(50), "slower", 1),
    (unverified(), failed("error"), "broken", 1),
    (ok(iterations=1, rounds=1, noise=0), ok(20, 10.0, 0, iterations=1, rounds=1), "unclear", 5),
])
def test_verdict_and_gate(runner, base, other, verdict, gate):
    assert picked(pairs(runner, [base], [other]), "verdict") == [(verdict,)]
    assert_gate(runner, [base], [other], gate)


def test_rows_match_on_the_case_whatever_the_device_or_order(runner):
    base = [ok(size=1), ok(size=2), ok(size=2, label="x"), ok(size=3)]
    other = [ok(200, 0.5, size=2, device="Adreno"), ok(size=1, benchmark="VecMul", device="Adreno"),
             ok(size=2, label="X", device="Adreno")]
    rows = pairs(runner, base, other)
    assert list(rows[0])[:len(CASE) + 3] == CASE + ["speedup", "total_speedup", "verdict"]
    assert picked(rows, "size", "speedup", "total_speedup", "verdict") == [
        ("1", "1", "1", "same"), ("2", "2", "4", "faster"), ("2", "", "", "missing"),
        ("3", "", "", "missing"), ("2", "", "", "new")]
    diff(runner, base, other, "--fail-on-regression", expect=1)
    diff(runner, base[:1], base, "--fail-on-regression", expect=0)


@pytest.mark.parametrize("other", [[], [ok()]])
def test_a_gate_with_nothing_to_compare_fails(runner, other):
    assert "No row matched" in diff(runner, [], other).stdout
    assert "no row matched" in diff(runner, [], other, "--fail-on-regression", expect=1).stderr


def test_a_new_row_that_failed_fails_the_gate(runner):
    other = [ok(), failed("mismatch", size=2)]
    assert picked(pairs(runner, [ok()], other), "verdict", "note")[1] == (
        "broken", "new, mismatch: it went wrong")
    assert_gate(runner, [ok()], other, 1)
    assert_gate(runner, [ok()], [ok(), failed("skipped", size=2), unverified(size=3)], 0)


def test_a_slower_mean_fails_the_gate_although_no_row_is_slower(runner):
    base = [ok(noise=0.4, size=at) for at in range(100)]
    other = [ok(77, noise=0.4, size=at) for at in range(100)]
    assert set(picked(pairs(runner, base, other), "verdict")) == {("unclear",)}
    assert "the overall mean is 29.9% slower" in assert_gate(runner, base, other, 1)
    assert_gate(runner, [ok(size=at) for at in range(100)], [ok(98, size=at) for at in range(100)],
                0)


@pytest.mark.parametrize("unclear, code", [(2, 0), (3, 5)])
def test_over_half_of_the_rows_that_ran_must_not_be_unclear(runner, unclear, code):
    skips = [failed("skipped", size=at) for at in range(4, 9)]
    base = [ok(size=at) for at in range(4)]
    other = [ok(101, size=at, noise=0.3 if at < unclear else 0.01) for at in range(4)]
    assert_gate(runner, base + skips, other + skips, code)
    diff(runner, base, other)


def test_an_unclear_verdict_says_what_it_cannot_rule_out(runner):
    base, other = [ok(noise=0.2)], [ok(90, noise=0.2)]
    row, = pairs(runner, base, other)
    slower, faster = map(int, re.fullmatch(r"may be (\d+)% slower to (\d+)% faster",
                                           row["note"]).groups())
    assert 1 + slower / 100 == pytest.approx(1 / float(row["speedup_low"]), abs=0.011)
    assert 1 + faster / 100 == pytest.approx(float(row["total_speedup_high"]), abs=0.011)
    assert row["note"] in diff(runner, base, other, "--junit", "out.xml").stdout
    assert row["note"] in (runner.folder / "out.xml").read_text()


def test_real_runs_of_one_iteration_have_no_interval_and_no_verdict(runner):
    suite = runner.suite({"benchmark": "vecmul", "sizes": 20011})
    for name in ("a.csv", "b.csv"):
        runner(suite, "-o", name)
    stored, = read_rows((runner.folder / "a.csv").read_text())
    assert stored["value"] and stored["value_low"] == stored["value_high"] == ""
    row, = read_rows(runner("diff", "a.csv", "b.csv", "--format=csv").stdout)
    assert picked([row], "verdict", "speedup_low", "speedup_high") == [("unclear", "", "")]
    shown = runner("diff", "a.csv", "b.csv", "--fail-on-regression", expect=5).stdout
    assert "too few samples" in shown and not re.search(r"\b(inf|nan)\b|±", shown)


def test_unverified_rows_are_marked_and_format_1_is_read_so(runner):
    save_format_1(runner, "old.csv", [ok(check="none")])
    save(runner, "new.csv", [unverified(101)])
    row, = read_rows(runner("diff", "old.csv", "new.csv", "--format=csv").stdout)
    assert picked([row], "speedup", "verdict", "note") == [("1.01", "same", "unverified")]
    assert "broken" in runner("diff", save(runner, "a.csv", [ok()]), "old.csv").stdout


@pytest.mark.parametrize("time, verdict", [(2.0, "same"), (4.0, "slower")])
def test_a_changed_count_of_work_is_judged_on_time(runner, time, verdict):
    base = ok(60, benchmark="kernel", unit="GFLOP/s")
    other = ok(60 / time, kernel_ms=time / 2, benchmark="kernel", unit="GFLOP/s")
    row, = pairs(runner, [base], [other])
    assert (row["verdict"], float(row["speedup"])) == (verdict, 2 / time)
    assert "count of work changed by 0.500x" in row["note"]
    timed = ok(1000, benchmark="kernel", unit="us")
    assert picked(pairs(runner, [timed], [other]), "verdict") == [(verdict,)]
    assert "us, GFLOP/s" in diff(runner, [timed], [other]).stdout


def test_a_stored_time_of_zero_gives_finite_figures(runner):
    def rows(value):
        return [ok(value, benchmark="launch-latency", unit="us", kernel_ms=0), ok(value + 100)]
    for base, other in [(rows(0), rows(1)), (rows(1), rows(0))]:
        for form in ("table", "csv"):
            done = diff(runner, base, other, "--format", form, "--fail-on-regression")
            assert not re.search(r"\b(inf|nan)\b", done.stdout + done.stderr)


def test_each_tuning_of_a_sweep_meets_its_like(runner):
    base = [ok(tuning="G=64"), ok(50, tuning="G=256"), failed("error", tuning="G=512")]
    other = [failed("error", tuning="G=512"), ok(50, tuning="G=256"), ok(tuning="G=64")]
    assert picked(pairs(runner, base, other), "settings", "verdict") == [
        ("G=64", "same"), ("G=256", "same"), ("G=512", "failing")]
    assert_gate(runner, base, other, 0)
    for changed in (failed("mismatch", tuning="G=256"), ok(25, tuning="G=256"), failed("crashed")):
        assert_gate(runner, base, [other[0], changed, other[2]], 1)


def test_the_digest_matches_a_sweep_whose_free_knobs_changed(runner):
    base = [ok(tuning="G=1 w=4", digest="d1"), ok(50, tuning="G=2 w=4", digest="d2")]
    other = [ok(25, tuning="G=2 w=8", digest="d2"), ok(tuning="G=1 w=8", digest="d1")]
    assert picked(pairs(runner, base, other), "speedup") == [("1",), ("0.5",)]


def test_of_different_sweeps_the_fastest_rows_meet_and_failures_count(runner):
    base = [ok(50, 4.0, tuning="tile=1"), ok(tuning="tile=2")]
    other = [ok(20, 10.0, tuning="tile=4"), ok(tuning="tile=8"), unverified(900, tuning="tile=9")]
    assert picked(pairs(runner, base, other), "settings", "speedup") == [("fastest tuning", "1")]
    assert_gate(runner, base, other + [failed("mismatch", tuning="tile=16")], 1)
    times = [ok(9, unit="us", tuning="tile=1"), ok(3, unit="us", tuning="tile=2")]
    assert picked(pairs(runner, times, times[:1]), "speedup") == [("1",), ("0.333333",)]


@pytest.mark.parametrize("column, values", [
    ("build_options", ["-O0", "-O2"]), ("seed", [1, 2]), ("suite", ["a", "b"]),
    ("digest", ["d1", "d2"]), ("clock", ["host", "event"])])
def test_repeats_meet_their_like_in_any_order(runner, column, values):
    rows = [ok(10, **{column: values[0]}), ok(**{column: values[1]})]
    assert picked(pairs(runner, rows, rows[::-1]), "speedup") == [("1",), ("1",)]
    assert picked(pairs(runner, rows, rows[1:]), "verdict") == [("missing",), ("same",)]


def test_a_change_of_build_options_between_the_sides_is_what_is_judged(runner):
    assert picked(pairs(runner, [ok()], [ok(50, build_options="-O0")]), "verdict") == [("slower",)]


def test_identical_repeats_meet_in_order(runner):
    base, other = [ok(), ok(70)], [ok(), failed("mismatch")]
    assert picked(pairs(runner, base, other), "verdict") == [("same",), ("broken",)]
    assert "a.csv:3 repeats an earlier case" in diff(runner, base, other).stdout


def test_a_label_that_a_spreadsheet_rewrote_is_named_as_the_cause(runner):
    missing, new = pairs(runner, [ok(label="1.10")], [ok(label="1.1")])
    assert "spreadsheet" in missing["note"] and "'1.1'" in missing["note"]
    assert new["verdict"] == "new"


def test_adrenos_are_told_apart_by_the_model_in_their_version(runner):
    rows = [ok(value, device="QUALCOMM Adreno(TM)", device_version=f"OpenCL 3.0 Adreno(TM) {model}",
               memory=mode)
            for value, model in [(100, 740), (200, 750)] for mode in ("copy", "map")]
    assert set(picked(within(runner, rows), "base", "other", "speedup")) == {
        ("QUALCOMM Adreno(TM) 740", "QUALCOMM Adreno(TM) 750", "2")}
    assert set(picked(pairs(runner, rows, rows[::-1]), "speedup")) == {("1",)}
    for command in (["summary"], ["report", "-o", "-"]):
        assert "QUALCOMM Adreno(TM) 750" in runner(*command, "a.csv").stdout


def test_a_probe_that_calibrated_more_work_is_not_slower(runner):
    base = ok(benchmark="compute", scope="kernel", tuning="loops=100")
    longer = ok(total=4.0, benchmark="compute", scope="kernel", tuning="loops=200")
    assert picked(pairs(runner, [base], [longer]), "total_speedup", "verdict") == [("", "same")]
    retuned = ok(50, 4.0, benchmark="compute", scope="kernel", tuning="loops=100 width=2")
    assert picked(pairs(runner, [base], [retuned]), "total_speedup") == [("0.5",)]


@pytest.mark.parametrize("threshold, verdict",
                         [("15%", "same"), ("15", "same"), ("2.5%", "slower")])
def test_threshold(runner, threshold, verdict):
    assert pairs(runner, [ok()], [ok(90)], "--threshold", threshold)[0]["verdict"] == verdict


@pytest.mark.parametrize("options, message", [
    (["--threshold", "0.05"], "write 0.05% or 5%"), (["--threshold", "-1%"], "a percentage"),
    (["--format", "mardown"], "did you mean 'markdown'"), (["--by", "memory"], "within one file")])
def test_wrong_options(runner, options, message):
    assert message in diff(runner, [ok()], [ok()], *options, expect=2).stderr


def simulated(generator, slowdown, rounds, spread):
    """Rows with Student's intervals over rounds whose medians scatter log-normally."""
    logs = generator.normal(-math.log(slowdown), spread, (2, 2000, rounds))
    middle = logs.mean(axis=2)
    reach = stats.t.ppf(0.975, rounds - 1) * stats.sem(logs, axis=2)
    value, total = numpy.exp([middle - reach, middle, middle + reach]).transpose(1, 2, 0)
    return [ok(v[1], 1 / t[1], size=at, value_low=v[0], value_high=v[2], total_low_ms=1 / t[2],
               total_high_ms=1 / t[0]) for at, (v, t) in enumerate(zip(value, total))]


@pytest.mark.parametrize("rounds, spread", [(3, 0.3), (10, 0.3)])
def test_noise_far_above_the_threshold_raises_few_false_alarms(runner, rounds, spread):
    generator = numpy.random.default_rng(rounds)
    rows = pairs(runner, *(simulated(generator, 1, rounds, spread) for _ in range(2)))
    assert sum(row["verdict"] in ("slower", "faster") for row in rows) <= 0.02 * len(rows)


def test_a_slowdown_of_a_fifth_stands_out_of_noise(runner):
    generator = numpy.random.default_rng(1)
    rows = pairs(runner, simulated(generator, 1, 5, 0.05), simulated(generator, 1.2, 5, 0.05))
    assert sum(row["verdict"] == "slower" for row in rows) >= 0.95 * len(rows)


@pytest.mark.parametrize("noise", [0.005, 0.06])
def test_a_small_slowdown_of_everything_shows_in_the_mean(runner, noise):
    ratios = 0.95 * numpy.exp(numpy.random.default_rng(2).normal(0, 0.03, 40))
    cases = [{"size": at, "benchmark": ["dot", "relu"][at % 2], "noise": noise} for at in range(40)]
    updated = [ok(100 * ratio, driver="r40", **case) for ratio, case in zip(ratios, cases)]
    text = diff(runner, [ok(**case) for case in cases], updated).stdout
    for name, chosen in [("dot", ratios[::2]), ("relu", ratios[1::2]), ("overall", ratios)]:
        found = re.search(rf"{name} +{len(chosen)} +([\d.]+) +([\d.]+) to ([\d.]+)", text)
        middle, low, high = map(float, found.groups())
        reach = max(stats.t.ppf(0.975, len(chosen) - 1) * stats.sem(numpy.log(chosen)),
                    math.log1p(noise) * math.sqrt(2 / len(chosen)))
        reach = math.hypot(reach, 0.2 * math.log1p(noise) * math.sqrt(2))  # what all rows share
        expected = stats.gmean(chosen) * numpy.exp([0, -reach, reach])
        assert [middle, low, high] == pytest.approx(expected, abs=0.001)
        assert high < 1


def test_the_setting_comes_first_and_names_the_changed_governor(runner):
    base = ok(governors="bus=performance cpu0=schedutil old=x", temperature_c=40, gpu_mhz=800)
    other = ok(25, governors="bus=powersave cpu0=schedutil gpu=simple", temperature_c=71,
               gpu_mhz=801, driver="r40", clock="host", tolerance=0.5)
    lines = words(diff(runner, [base], [other]).stdout)
    assert lines[2:10] == [
        "setting base other cases", "driver r38 r40 1", "governor bus performance powersave 1",
        "governor gpu (none) simple 1", "governor old x (none) 1", "clock event host 1",
        "tolerance 2.4e-07 0.5 1", "mean temperature_c 40.0 71.0 1"]
    assert "setting" not in diff(runner, [base], [base]).stdout


def test_single_rounds_are_pointed_out(runner):
    base = [ok(size=1), ok(size=2)]
    assert "single round" not in diff(runner, base, base).stdout
    assert "1 of 2 cases" in diff(runner, base, [ok(size=1), ok(size=2, rounds=1)]).stdout


def test_several_files_are_each_held_against_the_first(runner):
    save(runner, "c.csv", [ok(50)])
    assert picked(pairs(runner, [ok()], [ok(200)], "c.csv"), "other", "speedup") == [
        ("b.csv", "2"), ("c.csv", "0.5")]


def test_by_memory_within_each_device(runner):
    rows = [ok(total=1.0, memory="uma"), ok(), ok(total=4.0, memory="svm"),
            ok(total=8.0, device="Adreno"), ok(total=1.0, memory="uma", device="Adreno")]
    assert picked(within(runner, rows, "--by", "MEMORY"), "memory", "total_speedup", "base") == [
        ("uma", "2", "Mali-G78: memory=copy"), ("svm", "0.5", "Mali-G78: memory=copy"),
        ("uma", "8", "Adreno: memory=copy")]
    assert picked(within(runner, rows[:3], "--by", "memory", "--baseline", "UMA"),
                  "memory", "total_speedup") == [("copy", "0.5"), ("svm", "0.25")]
    assert "did you mean 'uma'" in runner("diff", "a.csv", "--by=memory", "--baseline=una",
                                          expect=2).stderr
    assert "only one variant" in runner("diff", "a.csv", "--by=variant", expect=2).stderr


def test_long_shared_parameters_are_said_once_and_doubt_is_explained(runner):
    params = "alpha=1 beta=0 trans_a=0 trans_b=0"
    rows = [ok(), ok(benchmark="gemm", params=params), ok(benchmark="gemm", params=params, size=2)]
    shown = diff(runner, rows, [ok(101, noise=0.5), *rows[1:]]).stdout
    assert shown.count(params) == 1 and "More rounds" in shown
    assert max(map(len, shown.splitlines())) <= 130


def test_by_variant_starts_from_naive(runner):
    rows = within(runner, [ok(300), ok(variant="naive")], "--by", "variant")
    assert picked(rows, "variant", "speedup", "verdict") == [("tuned", "3", "faster")]


def test_one_file_compares_its_devices(runner):
    rows = [ok(), ok(200, device="Adreno 740"), ok(50, host="tablet")]
    assert picked(within(runner, rows), "other", "speedup") == [
        ("Mali-G78 (tablet)", "0.5"), ("Adreno 740", "2")]
    assert picked(within(runner, rows, "--baseline", "adreno"), "speedup") == [("0.5",), ("0.25",)]
    drivers = [ok(), ok(80, driver="r40")]
    assert picked(within(runner, drivers, "--by=driver"), "speedup") == [("0.8",)]


def test_in_a_fleet_each_device_meets_its_namesake(runner):
    base = [ok(), ok(10, host="tablet"), ok(500, device="Adreno"), ok(device="PowerVR")]
    other = [ok(500, device="Adreno"), ok(5, host="tablet", driver="r40"), ok(driver="r40")]
    assert picked(pairs(runner, base, other), "speedup", "verdict") == [
        ("1", "same"), ("0.5", "slower"), ("1", "same"), ("", "missing")]


def test_shards_from_like_machines_are_one_device(runner):
    base = [ok(size=1, host="one"), ok(size=2, host="two")]
    other = [ok(size=1, host="two"), ok(size=2, host="three")]
    assert picked(pairs(runner, base, other), "verdict") == [("same",), ("same",)]


def test_comparisons_are_limited(runner):
    save(runner, "a.csv", [ok(label=at) for at in range(300)])
    assert "more than 256" in runner("diff", "a.csv", "--by=label", expect=2).stderr


HOSTILE = "=1+1 <b>|*x*\x1b[31m\n\"&"


def test_labels_stay_text_in_every_format(runner):
    base = [ok(label=HOSTILE), ok()]
    assert pairs(runner, base, base)[0]["label"] == "'" + HOSTILE
    assert "\x1b" not in diff(runner, base, base).stdout
    table = [line for line in diff(runner, base, base, "--format=markdown").stdout.splitlines()
             if "verdict" in line or "1+1" in line]
    assert r"\<b\>\|\*x\*" in table[1]
    assert len({len(re.findall(r"(?<!\\)\|", line)) for line in table}) == 1


def test_junit(runner):
    base = [ok(size=1, label=HOSTILE), ok(size=2), ok(size=3, noise=0.5), ok(size=4), ok(size=5)]
    other = [ok(50, size=1, label=HOSTILE), ok(size=2), ok(99, size=3), failed("timeout", size=4)]
    for _ in range(2):
        diff(runner, base, other, "--junit", "out.xml")
    suite = ElementTree.parse(runner.folder / "out.xml").find("testsuite")
    assert [suite.get(name) for name in ("tests", "failures", "skipped")] == ["5", "3", "1"]
    assert [case[0].get("type", case[0].tag) for case in suite] == [
        "slower", "system-out", "skipped", "broken", "missing"]
    assert "<b>|*x*" in suite[0].get("name")
    assert "--force" in diff(runner, base, other, "--junit", save(runner, "c.csv", base),
                             expect=2).stderr
    diff(runner, base, other, "--junit", "no/folder.xml", expect=4)
