"""The tuner. The layer makes some candidates slow or broken, so that the winner is known."""
import pytest
import yaml

from harness import RELU, VECMUL, assert_ok, column, faults, read_rows
from own_kernels import X, Y

# One knob is left free, with two values: the search ends long before its budget.
PINNED = {"path": "cpu", "group": 1, "width": 16, "unroll": 512}
ENTRY = {**VECMUL, "tuning": PINNED}


def tune(runner, *entries, expect=0, **fault):
    done = runner("tune", runner.suite(*entries, clock="host"), "-o", "tuned.yaml",
                  env=faults(**fault), expect=expect)
    return yaml.safe_load((runner.folder / "tuned.yaml").read_text())["benchmarks"], done.stderr


def test_the_faster_candidate_is_pinned(runner):
    (entry,), shown = tune(runner, ENTRY, delay=0.03, without="BYPASS")
    assert entry["tuning"] == {**PINNED, "bypass": 1} and "x the default's speed" in shown
    row, = read_rows(runner("tuned.yaml", "-o", "-").stdout)
    assert row["status"] == "ok" and "bypass=1" in row["tuning"]


@pytest.mark.parametrize("fault, rejected", [({"delay": 0.03}, 0), ({"launch": "skip"}, 1),
                                             ({"launch": "crash"}, 1), ({"compiler": "reject"}, 1)])
def test_the_default_stays_against_a_slow_wrong_or_broken_candidate(runner, fault, rejected):
    (entry,), shown = tune(runner, ENTRY, built_with="BYPASS", **fault)
    assert entry["tuning"] == {**PINNED, "bypass": 0}
    assert f"nothing beat the default; 1 more tried, {rejected} of them rejected" in shown
    assert ("1 gave wrong output (first bypass=1 " in shown) == (fault.get("launch") == "skip")


def test_the_tuned_suite_has_the_same_cases_and_settings(runner):
    settings = {"label": 'a "b": #c\n', "seed": 7, "tolerance": {"rel": 1e-3, "abs": 1e-9},
                "rounds": 2, "iterations": 4, "cache": "warm", "cooldown": "1ms", "clock": "host",
                "build_options": "-DX=1", "memory": ["copy", "uma"], "variant": "naive"}
    tune(runner, {**RELU, **settings})
    before, after = (read_rows(runner(name, "-o", "-").stdout)
                     for name in ("suite.yaml", "tuned.yaml"))
    assert_ok(after)
    for name in ("size", "memory", "label", "seed", "tolerance", "error", "rounds", "iterations",
                 "clock", "build_options", "variant", "scope", "suite"):
        assert column(before, name) == column(after, name)


def test_the_budget_ends_a_large_search(runner):
    runner("tune", runner.suite(VECMUL), "-o", "tuned.yaml", "--budget", "2s")
    row, = read_rows(runner("tuned.yaml", "-o", "-").stdout)
    assert row["status"] == "ok" and row["warnings"] == ""


def test_a_failing_case_is_kept_untuned(runner):
    entries, shown = tune(runner, RELU, {**VECMUL, "variant": "naive"}, launch="skip",
                          kernel="relu", expect=1)
    assert [entry["benchmark"] for entry in entries] == ["relu", "vecmul"]
    assert "tuning" not in entries[0] and "mismatch" in shown


@pytest.mark.parametrize("options, code, message", [
    ([], 2, "-o TUNED.yaml"), (["-o", "suite.yaml"], 2, "is an input"),
    (["-o", "new.yaml", "--budget", "soon"], 2, "--budget"),
    (["-o", "absent/new.yaml"], 4, "absent")])
def test_mistakes_are_refused_before_the_search(runner, options, code, message):
    shown = runner("tune", runner.suite(VECMUL), *options, expect=code).stderr
    assert message in shown and "Tuning" not in shown


def test_without_a_reference_candidates_are_held_to_the_defaults_output(runner):
    runner.write("own.cl", """kernel void twice(global const float *x, global float *y) {
        int i = get_global_id(0);
        y[i] = SHORTCUT ? 0 : 2 * x[i];
    }""")
    (entry,), shown = tune(runner, {
        "benchmark": "kernel", "source": "own.cl", "entry": "twice", "sizes": 1024, "global": "n",
        "args": [X, {**Y, "role": "output"}], "reference": "none", "tuning": {"SHORTCUT": [0, 1]}})
    assert entry["tuning"] == {"SHORTCUT": 0}
    assert "1 gave wrong output (first SHORTCUT=1: mismatch" in shown and "unverified" in shown
