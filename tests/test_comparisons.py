"""The scripts that hold the kernels against the roofline and against PyTorch."""
import random
import runpy
import subprocess
import sys

import numpy as np
import pytest

from harness import RELU, RUNNER, SOURCE, VECMUL, environment
from workloads import all_workloads, first_entry

SURVEY = runpy.run_path(str(SOURCE / "build-aux/survey"))

STORED = """\
suite,benchmark,variant,precision,size,params,status,reason,value,unit,work,kernel_ms,\
value_on_host,device
roofs,global-bandwidth,tuned,fp32,1,op=copy,ok,,10,GB/s,,1,0,gpu
roofs,compute,tuned,fp32,,op=best,ok,,100,GFLOP/s,,1,0,gpu
roofs,compute,tuned,fp16,,op=mma,ok,,400,GFLOP/s,,1,0,gpu
roofs,vecmul,tuned,fp32,1,,ok,,0.006,GB/s,,0.002,0,gpu
s,relu,tuned,fp32,9x9,,ok,,,GB/s,648,0.008,0,gpu
s,relu,tuned,fp32,1000x1000,,ok,,,GB/s,8e6,1,0,gpu
s,gemm,tuned,fp16,1000x1000x1000,beta=0,ok,,,GFLOP/s,2e9,40,0,gpu
s,gemm,tensor,fp16,1000x1000x1000,beta=0,ok,,,GFLOP/s,2e9,12.5,0,gpu
s,dot,tuned,fp32,9,,mismatch,wrong,,GB/s,,,0,gpu
"""

PYTORCH_WITHOUT_MUL = """\
import sys
from unittest.mock import MagicMock
sys.modules["torch"] = MagicMock(__version__="0", mul=MagicMock(side_effect=RuntimeError("no mul")))
"""


def script(name, *arguments, env=None):
    return subprocess.run([sys.executable, SOURCE / "build-aux" / name, *arguments],
                          env=environment(env), capture_output=True, text=True, check=False)


def test_a_share_is_of_the_roof_that_limits_the_case(runner):
    done = script("survey", "--stored", runner.write("stored.csv", STORED))
    lines = [line.split() for line in done.stdout.splitlines()]
    assert [(line[0], *line[2:4]) for line in lines[3:7]] == [
        ("25%", "relu", "tuned"), ("40%", "gemm", "tensor"), ("50%", "gemm", "tuned"),
        ("80%", "relu", "tuned")]
    assert ["all", "4", "45%", "25%", "40%"] in lines
    assert done.returncode == 1 and lines[-1][:2] == ["mismatch:", "dot"]


def test_the_survey_counts_the_bytes_that_the_buffers_hold(runner):
    surveyed = {line.split()[0]
                for line in runner("check", SOURCE / "suites/survey.yaml").stdout.splitlines()}
    entries = [{**first_entry(each), "variant": "naive"}
               for each in all_workloads() if each.name in surveyed]
    for number, row in enumerate(runner.rows(*entries, options=["--dump", "dump"]), 1):
        held = sum(np.load(path).nbytes for path in (runner.folder / f"dump/{number}").iterdir()
                   if not path.match("*.expected.npy"))
        assert row["unit"] == "GB/s" or SURVEY["bytes_moved"](row) == held, row["benchmark"]


@pytest.mark.parametrize("seed", [1, 2, 3])
def test_fresh_sizes_are_new_and_keep_the_benchmarks_rules(runner, seed):
    before = runner("check", SOURCE / "suites/survey.yaml").stdout.splitlines()
    suite = runner.suite(*(SURVEY["fresh_entry"](line, seed) for line in before))
    after = runner("check", suite).stdout.splitlines()
    assert len(after) == len(before) and len(set(after) & set(before)) < len(before) / 4


def test_a_smooth_length_is_redrawn_as_a_smooth_one():
    chance = random.Random(1)
    drawn = {SURVEY["redraw"](1000, chance) for _ in range(200)}
    assert drawn == {720, 768, 784, 800, 840, 864, 896, 960, 1000, 1008, 1024, 1080, 1120, 1152,
                     1176, 1200, 1280, 1296, 1344, 1400}


def test_a_case_that_pytorch_refuses_does_not_end_the_comparison(runner):
    runner.write("mock/torch.py", PYTORCH_WITHOUT_MUL)
    done = script("compare-pytorch", RUNNER, runner.suite(VECMUL, RELU), "--cpu", "--turns=2",
                  "--max-time=0.001", env={"PYTHONPATH": runner.folder / "mock"})
    assert done.returncode == 0, done.stderr
    refused, compared, _, overall = done.stdout.splitlines()[2:]
    assert refused.split()[1:4] == ["-", "-", "vecmul"] and "no mul" in refused
    assert overall.startswith(f"all: geometric mean {compared.split()[2]} of 1,")
