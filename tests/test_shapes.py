"""The kernels' shapes for phones' GPUs, and the variant `half`."""
import numpy as np
import pytest

from harness import assert_ok, column, faults
from test_usm import RUNTIME, needs_runtime
from workloads import assert_agrees_with_oracle, assert_clean_on_oclgrind

# Ragged, and where a sum can be long, longer than the 128 terms that `half` adds up in one half.
GEMM = {"benchmark": "gemm", "sizes": "11x21x141"}
QGEMM = {"benchmark": "qgemm", "sizes": "3x21x160"}
DENSE = {"benchmark": "conv-layer", "sizes": "4x5", "params": {"channels": 32, "filters": 6}}
DEPTHWISE = {"benchmark": "conv-layer", "sizes": "5x7", "params": {"channels": 12, "depthwise": 1}}
FILTER = {"benchmark": "conv2d", "sizes": "19x37", "params": {"k": 5}}
HALF = {"variant": "half", "precision": "fp16"}


def shaped(entry, shape):
    return {**entry, "tuning": {"path": "gpu", "shape": shape}}


def knobs_of(row):
    return dict(pair.split("=") for pair in row["tuning"].split())


def test_images_and_small_blocks_are_right_and_clean_on_oclgrind(runner):
    transposed = {**GEMM, "params": {"trans_a": 1, "trans_b": 1, "b": "constant"}}
    rows = assert_clean_on_oclgrind(
        runner, shaped(GEMM, "large"), shaped(transposed, "large-image"), shaped(QGEMM, "small"),
        *(shaped(each, "small-image") for each in (QGEMM, DEPTHWISE, FILTER)),
        options=["--dump", "dump"])
    assert_agrees_with_oracle(runner, rows)
    assert [knobs_of(row)["image"] for row in rows] == list("010111")


@needs_runtime
def test_sub_groups_are_right(runner):
    rows = runner.rows(*(shaped(each, "sub-groups") for each in (QGEMM, FILTER)), env=RUNTIME,
                       options=["--dump", "dump"])
    assert_ok(rows)
    assert_agrees_with_oracle(runner, rows)


def test_what_a_device_or_a_precision_lacks_is_a_skip(runner):
    rows = runner.rows(shaped(GEMM, "sub-groups"), {**GEMM, "variant": "half"},
                       shaped({**GEMM, "precision": "int32"}, "small-image"),
                       env=faults(profile="powervr"), expect=None)
    assert column(rows, "reason") == ["the device has no sub-group functions",
                                      "half arithmetic needs precision fp16",
                                      "the image holds only fp16 or fp32"]


def test_half_is_right_and_less_accurate(runner):
    rows = runner.rows(shaped(GEMM, "large-local"), shaped(DENSE, "usual"), QGEMM, DEPTHWISE,
                       **HALF, env=faults(halves=1), options=["--dump", "dump"])
    assert_ok(rows)
    assert_agrees_with_oracle(runner, rows)
    assert all(2**-11 < float(row["tolerance"]) < 12 * 2**-11 for row in rows)
    a, b, c = (np.load(runner.folder / f"dump/1/{name}.npy") for name in "abc")
    assert (c != (a.astype(float) @ b.astype(float)).astype(np.float16)).mean() > 0.25


@pytest.mark.parametrize("fault", [{"output": "wrong", "type": "fp16", "place": 0.37},
                                   {"output": "zeros"}])
def test_the_bound_of_half_catches_wrong_output(runner, fault):
    rows = runner.rows(shaped(GEMM, "large-local"), QGEMM, DEPTHWISE, **HALF, expect=1,
                       env=faults(halves=1, only_read=1, **fault))
    assert column(rows, "status") == ["mismatch"] * 3


def test_a_summary_says_that_half_is_less_accurate(runner):
    runner(runner.suite({**DEPTHWISE, **HALF, "memory": ["copy", "map"]}), "-o", "out.csv",
           env=faults(halves=1))
    for command in (["summary", "out.csv"], ["diff", "out.csv", "out.csv"]):
        assert "less accurate" in " ".join(runner(*command, expect=None).stdout.split())
