"""qgemm's and attention's own tests: extreme data, their bounds and rules, and the llm suite."""
import math

import numpy as np
import pytest
import yaml

from harness import SOURCE, assert_ok, column
from workloads import first_entry
from workloads.language import WORKLOADS

QGEMM, ATTENTION = (first_entry(workload) for workload in WORKLOADS)
BOTH_PATHS = {"tuning": {"path": ["cpu", "gpu"]}}


def supply(runner, **arrays):
    for name, array in arrays.items():
        np.save(runner.folder / f"{name}.npy", array)
    return {"inputs": {name: f"{name}.npy" for name in arrays}}


def dumped(runner, name):
    return [np.load(path) for path in sorted((runner.folder / "dump").glob(f"*/{name}.npy"))]


def test_weights_of_zero_give_exactly_zero(runner):
    """A kernel that subtracted the bias of 8 after summing would leave its rounding errors."""
    inputs = supply(runner, q=np.full((71, 48), 0x88, np.uint8))
    assert_ok(runner.rows({**QGEMM, **BOTH_PATHS, **inputs}, options=["--dump", "dump"]))
    assert [y.any() for y in dumped(runner, "y")] == [False, False]


@pytest.mark.parametrize("slope", [1, -1])
def test_scores_far_past_the_exponentials_range_pick_one_value(runner, slope):
    """Each position's score is about 490 further from zero than the one before."""
    k = np.broadcast_to(slope * np.arange(1.0, 142)[:, None], (2, 141, 24))
    inputs = supply(runner, q=np.full((2, 6, 24), 100.0), k=k)
    entry = {**ATTENTION, **inputs, "tuning": {**ATTENTION["tuning"], **BOTH_PATHS["tuning"]}}
    assert_ok(runner.rows(entry, options=["--dump", "dump"]))
    outputs = dumped(runner, "y")
    assert len(outputs) == 2
    for y, v in zip(outputs, dumped(runner, "v")):
        picked = v[:, [139, 140] if slope > 0 else [0, 0]].repeat(3, axis=0).swapaxes(0, 1)
        np.testing.assert_allclose(y, picked, rtol=1e-6)


def test_scores_that_are_off_by_one_part_in_a_thousand_are_a_mismatch(runner):
    entry = {**ATTENTION, "variant": "naive",
             "build_options": f"-DSCORE_FACTOR={1.001 / math.sqrt(24)}f"}
    assert column(runner.rows(entry, expect=1), "status") == ["mismatch"]


@pytest.mark.parametrize("entry, rule", [
    ({"benchmark": "qgemm", "sizes": "1x8x48"}, "K must be a multiple of 32"),
    ({"benchmark": "attention", "sizes": "9x8x16"}, "Q must be at most L"),
    ({"benchmark": "attention", "sizes": "1x8x513"}, "D must be at most 512"),
    ({"benchmark": "attention", "params": {"heads": 4}}, "kv_heads must divide heads")])
def test_a_broken_rule_is_named(runner, entry, rule):
    assert rule in runner("check", runner.suite(entry), expect=2).stderr


@pytest.mark.parametrize("model, layers, body, head", [("1B", 16, 973_078_528, 128256 * 2048),
                                                       ("8B", 32, 6_979_321_856, 128256 * 4096)])
def test_the_llm_suite_adds_up_to_each_models_weights(model, layers, body, head):
    entries = yaml.safe_load((SOURCE / "suites/llm.yaml").read_text())["benchmarks"]

    def total(label, benchmark, axes):
        return sum(entry["weight"] * math.prod(int(size.split("x")[axis]) for axis in axes)
                   for entry in entries for size in np.atleast_1d(entry["sizes"])
                   if (entry["label"], entry["benchmark"]) == (f"{model} {label} token", benchmark))

    assert total("decode", "qgemm", (0, 1, 2)) == body + head
    assert total("prompt", "qgemm", (0, 1, 2)) == body + head / 512
    assert total("decode", "attention", [0]) == total("prompt", "attention", [0]) == layers
