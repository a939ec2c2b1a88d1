"""What GPU4S's own checks miss, the rules on sizes, and the suite that stands for its programs."""

import numpy as np
import pytest
import yaml
from scipy import special

from harness import SOURCE, assert_ok, faults
from workloads.filters import lifted

EXAMPLE_X = [3, 97, 0, 55, 0, 1, 99, 2, 80, 7, 0, 64, 0, 91, 12, 40]
EXAMPLE_Y = [50, 39, 3, 62, 47, 9, 39, 40, 95, 61, -50, -99, -32, 70, 85, 26]


@pytest.mark.parametrize("entry, rule", [
    ({"benchmark": "wavelet", "sizes": 7}, "even, and 6 or more"),
    ({"benchmark": "wavelet", "sizes": 4}, "even, and 6 or more"),
    ({"benchmark": "correlation2d", "sizes": 1}, "2 elements or more"),
    ({"benchmark": "maxpool", "sizes": "2x9", "params": {"window": 3}}, "at least `window` rows"),
    ({"benchmark": "lrn", "params": {"span": 2}}, "odd"),
    ({"benchmark": "conv2d", "params": {"k": 4}}, "odd"),
])
def test_an_illegal_case_is_a_suite_error_that_states_the_rule(runner, entry, rule):
    assert rule in runner("check", runner.suite(entry), expect=2).stderr


def test_a_softmax_of_zeros_fails_though_every_true_value_is_tiny(runner):
    entry = {"benchmark": "softmax", "sizes": 2048, "precision": ["fp16", "fp32"]}
    assert_ok(runner.rows(entry, options=["--dump", "dump"]))
    assert np.load(runner.folder / "dump/1/y.npy").max() < 1e-5
    rows = runner.rows(entry, env=faults(output="zeros"), expect=1)
    assert [row["status"] for row in rows] == ["mismatch"] * 2


def test_a_wrong_last_image_fails(runner):
    entry = {"benchmark": "cifar10", "sizes": 19, "precision": ["fp16", "fp32"],
             "variant": ["naive", "tuned"]}
    rows = runner.rows(entry, env=faults(output="wrong", place=0.97), expect=1)
    assert [row["status"] for row in rows] == ["mismatch"] * 4
    assert all("y[18, " in row["reason"] for row in rows)


@pytest.mark.parametrize("seed", [{}, {"seed": 2}, {"seed": 3}], ids=str)
def test_no_image_could_pass_with_anothers_answer(runner, seed):
    row, = runner.rows({"benchmark": "cifar10", "sizes": 19, **seed}, options=["--dump", "dump"])
    y = np.load(runner.folder / "dump/1/y.npy")
    differences = np.abs(y[:, None] / y[None] - 1).max(axis=2)[~np.eye(len(y), dtype=bool)]
    assert differences.min() > 1000 * float(row["tolerance"])


def test_a_chain_too_long_to_be_accurate_is_skipped(runner):
    knobs = {"path": "cpu", "width": 1, "partitions": 1}
    rows = runner.rows({"benchmark": "softmax"}, {"benchmark": "correlation2d"}, sizes=1024,
                       tuning=knobs, expect=3)
    assert ["too long to be accurate" in row["reason"] for row in rows] == [True] * 2


def test_the_suite_has_all_17_programs(runner):
    path = SOURCE / "suites/gpu4s.yaml"
    labels = {entry["label"] for entry in yaml.safe_load(path.read_text())["benchmarks"]}
    listing = runner("check", path).stdout
    assert len(labels) == 17 and all(label in listing for label in labels)


def run_on(runner, entry, arrays, expect=0):
    """Runs the entry on both paths with these inputs; returns the rows."""
    for name, array in arrays.items():
        np.save(runner.folder / f"{name}.npy", array)
    return runner.rows({**entry, "inputs": {name: f"{name}.npy" for name in arrays},
                        "tuning": {"path": ["cpu", "gpu"]}},
                       options=["--dump", "dump"], expect=expect)


def outputs(runner, name):
    return [np.load(runner.folder / "dump" / row / f"{name}.npy") for row in "12"]


def test_the_integer_wavelet_gives_the_known_example(runner):
    assert lifted(np.array(EXAMPLE_X)).tolist() == EXAMPLE_Y
    run_on(runner, {"benchmark": "wavelet", "sizes": 16, "precision": "int32"},
           {"x": np.int32(EXAMPLE_X)})
    assert [y.tolist() for y in outputs(runner, "y")] == [EXAMPLE_Y] * 2


def test_softmax_takes_huge_rising_and_masked_inputs(runner):
    x = np.linspace(4000, 5000, 263 * 271, dtype=np.float32).reshape(263, 271)
    x[:130] = x[:, ::7] = -3e38
    run_on(runner, {"benchmark": "softmax", "sizes": "263x271"}, {"x": x})
    for y in outputs(runner, "y"):
        np.testing.assert_allclose(y, special.softmax(np.float64(x)), rtol=1e-4, atol=1e-37)


def test_softmax_keeps_each_row_apart_from_its_neighbours(runner):
    """Rows share aligned vectors with the next, whose values would swamp theirs."""
    x = np.random.default_rng(1).uniform(-8, 8, (3, 1031)).astype(np.float32)
    x[0], x[1, ::7], x[2] = np.finfo(np.float32).min, -3e38, x[2] + 4000
    run_on(runner, {"benchmark": "softmax", "sizes": "3x1031", "params": {"axis": "row"}}, {"x": x})
    for y in outputs(runner, "y"):
        np.testing.assert_allclose(y, special.softmax(np.float64(x), axis=1), rtol=1e-4, atol=1e-37)


def test_cifar10_pools_responses_that_fall_as_their_values_rise(runner):
    """Past the root of 4000, a tile's largest value no longer has its largest lrn."""
    uniform = np.random.default_rng(1).uniform
    arrays = {"x": np.float32(uniform(0, 1, (19, 32, 32)) ** 8 * 100),
              "h2": np.float32([[1, -2, 1], [3, 20, -1], [0, 2, 1]]),
              "w1": np.float32(uniform(-0.01, 0.01, (384, 64)))}  # or one class would take all
    assert_ok(run_on(runner, {"benchmark": "cifar10", "sizes": 19}, arrays))


def test_correlation_of_bright_flat_images_keeps_its_digits(runner):
    noise = np.random.default_rng(1).normal(size=(2, 211, 239))
    a, b = np.float32(30000 + noise[0]), np.float32(50000 + noise[1] - noise[0])
    run_on(runner, {"benchmark": "correlation2d", "sizes": "211x239"}, {"a": a, "b": b})
    for r in outputs(runner, "r"):
        assert r[0] == pytest.approx(np.corrcoef(a.ravel(), b.ravel())[0, 1], abs=1e-5)


def test_a_constant_image_is_named(runner):
    rows = run_on(runner, {"benchmark": "correlation2d", "sizes": "211x239"},
                  {"b": np.full((211, 239), 0.1, np.float32)}, expect=1)
    assert ["b is constant" in row["reason"] for row in rows] == [True] * 2
