"""conv-layer's own tests: its methods' corners, its repacked weights, and the vision suite."""
import numpy as np
import yaml

from harness import SOURCE, assert_ok, column, faults
from workloads import first_entry
from workloads.layers import WORKLOADS

LAYER = {"benchmark": "conv-layer"}


def test_windows_are_right_in_halves_and_around_the_cache(runner):
    depthwise = {**LAYER, "sizes": "11x18", "params": {"channels": 16, "depthwise": 1, "stride": 2}}
    rows = runner.rows({**depthwise, "precision": "fp16"},
                       {**depthwise, "tuning": {"path": "cpu", "width": 16, "bypass": 1}})
    assert_ok(rows)
    assert column(rows, "warnings") == ["", ""]


def test_halves_are_right_through_a_patch_and_without_one(runner):
    """With one channel, the rows under a block are too short for a patch."""
    assert_ok(runner.rows({**LAYER, "sizes": "9x31", "precision": "fp16",
                           "params": {"channels": [1, 3], "filters": 24}}))


def test_supplied_weights_are_repacked_after_the_exact_run(runner):
    """Every window sums ones, so a stale copy of the weights cannot give these counts."""
    np.save(runner.folder / "x.npy", np.ones((2, 11, 13, 12)))
    np.save(runner.folder / "w.npy", np.ones((22, 3, 3, 12)))
    np.save(runner.folder / "bias.npy", np.zeros(22))
    entry = {**first_entry(WORKLOADS[0]),
             "inputs": {name: f"{name}.npy" for name in ("x", "w", "bias")}}
    assert_ok(runner.rows(entry, options=["--dump", "dump"]))
    y = np.load(runner.folder / "dump/1/y.npy")
    assert (y[:, 0, 0] == 4 * 12).all() and (y[:, 1:-1, 1:-1] == 9 * 12).all()


def test_sums_that_grow_and_then_cancel_raise_no_false_alarm(runner):
    np.save(runner.folder / "x.npy", np.full((1, 2, 2, 8192), 0.1))
    np.save(runner.folder / "w.npy", np.repeat([0.7, -0.7 / 3], [2048, 6144]).reshape(1, 1, 1, -1))
    np.save(runner.folder / "bias.npy", np.full(1, 5.0))
    entry = {**LAYER, "variant": "naive", "sizes": 2,
             "params": {"channels": 8192, "filters": 1, "k": 1},
             "inputs": {name: f"{name}.npy" for name in ("x", "w", "bias")}}
    assert_ok(runner.rows(entry))
    [row] = runner.rows(entry, expect=1, env=faults(output="wrong"))
    assert row["status"] == "mismatch"


def test_the_vision_suite_adds_up_to_mobilenet_v2():
    layers = yaml.safe_load((SOURCE / "suites/vision.yaml").read_text())["benchmarks"]

    def products(side, channels, filters=1, k=3, stride=1, depthwise=0):
        return (side // stride * k) ** 2 * channels * (1 if depthwise else filters)

    assert sum(layer["weight"] for layer in layers) == 53
    assert sum(layer["weight"] * products(layer["sizes"], **layer["params"])
               for layer in layers) == 300_774_272
