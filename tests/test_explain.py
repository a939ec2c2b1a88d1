"""--explain: each launch, the build log and the ranking, beside rows that stay as they were."""
import re

import targets
from harness import VECMUL, assert_ok, column, read_rows, wait_for

SOURCE = """
#warning look here
kernel void add(global int *y, local int *tile) {
  tile[get_local_id(0)] = 1;
  y[get_global_id(0)] += tile[get_local_id(0)];
}
kernel void twice(global int *y) { y[get_global_id(0) + 16 * get_global_id(1)] *= 2; }
"""
PIPELINE = {
    "benchmark": "kernel", "source": "steps.cl", "sizes": 256, "reference": "unoptimized",
    "args": [{"name": "y", "role": "in-out", "type": "int", "count": "n", "range": [0, 9]},
             {"name": "tile", "role": "local", "type": "int", "count": 64}],
    "launches": [{"entry": "add", "global": "n", "local": 64, "repeat": 1000},
                 {"entry": "twice", "global": [16, 16], "args": ["y"]}]}


def explained(runner, *entries, options=(), expect=0, **defaults):
    done = runner(runner.suite(*entries, **defaults), "--explain", "-o", "-", *options,
                  expect=expect)
    return read_rows(done.stdout), done.stderr


def lines_of(entry, shown):
    return [line.split()[1:] for line in shown.splitlines() if line.startswith(f"    {entry} ")]


def test_a_pipeline_has_a_line_for_each_kernel_on_each_side(runner):
    runner.write("steps.cl", SOURCE)
    rows, shown = explained(runner, PIPELINE, options=["--side", "a", "--side", "b"], rounds=2)
    assert_ok(rows)
    adds, twices = lines_of("add", shown), lines_of("twice", shown)
    assert len(adds) == len(twices) == len(rows) == 2
    times, each_ms, _, whole, group, _, _, local_bytes, _, limit, multiple = adds[0]
    assert (times, whole, group) == ("1000", "256", "64")
    assert float(each_ms) > 0 and int(limit) >= 64 and int(multiple) > 0 and int(local_bytes) >= 256
    assert twices[0][3:5] == ["16x16", "auto"]
    assert "look here" in shown.split("build log:\n")[1]


def test_a_phone_describes_and_explains_a_kernel(runner, tmp_path_factory):
    phone = targets.phones(tmp_path_factory.mktemp("phone"))
    runner.write("steps.cl", SOURCE)
    runner("init", "steps.cl", "--entry", "add", "--on", "adb", "-o", "add.yaml", env=phone.env)
    shown = runner("add.yaml", "--explain", "--on", "adb", "--set", "iterations=1", "-o", "-",
                   env=phone.env).stderr
    assert lines_of("add", shown)[0][2:5] == ["100%", "4096", "64"] and "look here" in shown
    wait_for(phone.is_clean)


def test_the_samples_stay_as_many(runner):
    explained(runner, VECMUL, options=["--samples", "samples.csv"], iterations=3, rounds=1)
    assert len(read_rows((runner.folder / "samples.csv").read_text())) == 3


def test_a_sweep_is_ranked(runner):
    rows, shown = explained(runner, {**VECMUL, "tuning": {"group": [32, 64, 128]}})
    assert shown.count("ms each") == 3
    rows.sort(key=lambda row: -float(row["value"]))
    ranking = shown.split("Ranking of knobs")[1]
    assert re.findall(r"group=\d+", ranking) == re.findall(r"group=\d+",
                                                           " ".join(column(rows, "tuning")))
    assert ranking.count("fastest") == 1


def test_failed_rows_show_what_is_known(runner):
    runner.write("steps.cl", SOURCE)
    runner.write("broken.cl", "kernel void add() { first; second; }")
    wrong = {**PIPELINE, "reference": {"entry": "twice", "global": [16, 16], "args": ["y"],
                                       "launches": ["twice"]}}
    rows, shown = explained(runner, wrong, {**PIPELINE, "source": "broken.cl"}, expect=1)
    assert column(rows, "status") == ["mismatch", "error"]
    assert lines_of("add", shown)[0][:5] == ["1000", "-", "-", "256", "64"]
    assert "'second'" in shown.split("build log:\n")[-1]


def test_many_different_launches_are_cut_short(runner):
    runner.write("steps.cl", SOURCE)
    launches = [{"entry": "add", "global": 64 * groups, "local": 64} for groups in range(1, 41)]
    _, shown = explained(runner, {**PIPELINE, "sizes": 4096, "launches": launches})
    assert len(lines_of("add", shown)) == 32 and "and 8 more launches" in shown
