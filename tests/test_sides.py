"""--side and --tag. The layer under tests/layer stands in for a second driver."""
import os
import re
import subprocess

import pytest

import targets
from harness import (DOT, RUNNER, SOURCE, VECMUL, assert_ok, column, environment, faults, read_rows,
                     read_trace)


def side(name, /, **fault):
    return [f"--side={name}:{variable}={value}" for variable, value in faults(**fault).items()]


def saved(runner, name="out.csv"):
    return read_rows((runner.folder / name).read_text())


def test_each_case_runs_on_each_side_in_the_same_rounds(runner):
    sides = ["--side", "old", *side("new", name="Other GPU"), "--samples", "samples.csv"]
    rows = runner.rows(VECMUL, DOT, options=sides, rounds=12)
    assert_ok(rows)
    assert column(rows, "benchmark") == ["vecmul", "vecmul", "dot", "dot"]
    assert column(rows, "side") == ["old", "new"] * 2 and len(set(column(rows, "batch"))) == 1
    assert [name == "Other GPU" for name in column(rows, "device")] == [False, True] * 2
    samples = sorted(saved(runner, "samples.csv"), key=lambda each: float(each["time_s"]))
    assert [int(each["round"]) for each in samples] == sorted(list(range(1, 13)) * 4)
    assert {each["side"] for each in samples[::2]} == {"old", "new"}  # either may go first


def test_no_side_uses_a_program_that_another_compiled_or_an_output_that_another_verified(runner):
    trace = runner.write("trace", "")
    sides = ["--side", "old", *side("new", launch="skip", kernel="vecmul", trace=trace)]
    rows = runner.rows(VECMUL, options=sides, rounds=2, expect=1)
    assert column(rows, "status") == ["ok", "mismatch"]
    assert set(column(read_trace(trace, "build"), "from")) == {"source"}


def test_the_gate_fails_on_a_slower_side(runner):
    suite = runner.suite(VECMUL, rounds=6, clock="host")
    runner(suite, "-o", "out.csv", "--side", "old", *side("new", delay=0.05))
    runner("diff", "out.csv", "--by", "side", "--fail-on-regression", expect=1)
    runner("diff", "out.csv", "--by", "side", "--baseline", "new", "--fail-on-regression")


@pytest.mark.parametrize("setting, cause", [
    ("CLSUITE_OPENCL_LIBRARY=absent.so", "absent.so"), ("OCL_ICD_VENDORS=absent.icd", "no usable")])
def test_a_side_whose_driver_does_not_load_is_named(runner, setting, cause):
    shown = runner(runner.suite(VECMUL), "-o", "out.csv", "--side", "old", f"--side=new:{setting}",
                   expect=3).stderr
    assert "side new: " in shown and cause in shown and not (runner.folder / "out.csv").exists()


def test_a_side_never_falls_back_from_a_gpu_to_a_cpu(runner):
    sides = [*side("old", gpu=1), "--side", "new"]
    assert "side new: its device is" in runner(runner.suite(VECMUL), *sides, expect=3).stderr
    assert_ok(runner.rows(VECMUL, options=[*sides, "--device", "0"]))


def test_sides_work_on_a_target_and_in_shards(runner, tmp_path_factory):
    phone = targets.phones(tmp_path_factory.mktemp("phone"))
    options = ["--side", "old", *side("new", name="Other GPU"), "--on", "adb", "--shard", "2/2"]
    rows = runner.rows(VECMUL, DOT, options=options, env=phone.env, rounds=2)
    assert_ok(rows)
    assert [(row["benchmark"], row["side"], row["device"] == "Other GPU") for row in rows] == \
        [("dot", "old", False), ("dot", "new", True)]


def test_resume_keeps_sides_apart_and_notices_a_changed_one(runner):
    command = [runner.suite(VECMUL, DOT), "-o", "out.csv", "--resume", "--side=a", "--side=b:X=1"]
    runner(*command)
    lines = (runner.folder / "out.csv").read_text().splitlines(keepends=True)
    runner.write("out.csv", "".join(lines[:-1]))
    assert "3 done, 1 to run" in runner(*command).stderr
    assert column(saved(runner), "side") == ["a", "b"] * 2
    assert "2 run again" in runner(*command[:-1], "--side=b:X=2").stderr


def test_tags_are_sorted_into_one_cell(runner):
    row, = runner.rows(VECMUL, options=["--tag", "os=14", "--tag", "build=4711=b"])
    assert row["tags"] == "build=4711=b os=14" and row["side"] == ""


@pytest.mark.parametrize("options, message", [
    (["--side="], "NAME:VARIABLE=VALUE"), (["--side=new:PATH"], "NAME:VARIABLE=VALUE"),
    (["--side=new=1"], "NAME:VARIABLE=VALUE"), (["--side=a:X=1", "--side=a:X=2"], "X twice for a"),
    ([f"--side=s{at}" for at in range(17)], "at most 16"), (["--tag=build"], "NAME=VALUE"),
    (["--tag=a=b c"], "no spaces"), (["--tag=a=1", "--tag=a=2"], "a twice")])
def test_mistakes_are_refused(runner, options, message):
    assert message in runner(runner.suite(VECMUL), *options, expect=2).stderr


@pytest.mark.parametrize("fault, code", [("none", 0), ("skip", 1)])
def test_the_manuals_recipe_for_ci(runner, fault, code):
    """The suite is a small stand-in. A worker whose ICD folder is the new one gets the fault."""
    recipe = re.search(r"```sh\n(.*?)```", (SOURCE / "docs/gating.md").read_text(), re.S)[1]
    runner.suite(VECMUL, name="suites/regression.yaml", rounds=8, iterations=3, clock="host")
    spoil = f'test -z "$OCL_ICD_VENDORS" || FAULTS=$FAULTS,launch={fault}'
    env = {**faults(delay=0.03, kernel="vecmul"), **runner.before_each_worker(spoil),
           "PATH": f"{RUNNER.parent}:{os.defpath}", "CLSUITE_SUITES": runner.folder / "suites",
           "NEW_VENDORS": "/etc/OpenCL/vendors", "BUILD_ID": 4711}
    done = subprocess.run(["sh", "-ec", recipe], cwd=runner.folder, env=environment(env),
                          capture_output=True, text=True, check=False)
    assert done.returncode in ({1} if code else {0, 5}), done.stderr  # 5 if the machine is busy
    assert column(saved(runner, "ab.csv"), "tags") == ["build=4711"] * 2
    assert ("<failure" in (runner.folder / "gate.xml").read_text()) == bool(code)
