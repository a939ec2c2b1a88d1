"""gemm's own tests: each kernel at the edges of its tiles, its knobs, and its check."""
import numpy as np
import pytest

from harness import assert_ok, column, faults, read_rows, read_trace
from workloads import widen
from workloads.algebra import gemm

GEMM = {"benchmark": "gemm"}
SMALL_PANELS = {"path": "cpu", "thin": 0, "tile_m": 16, "tile_n": 32, "tile_k": 16}
STAGED = {"path": "gpu", "thin": 0, "staged": 1, "tile_m": 32, "tile_n": 32, "tile_k": 8}


def assert_agrees(runner, *entries, options=()):
    rows = runner.rows(*entries, options=["--dump", "dump", *options], expect=None)
    assert_ok(rows)
    for number, row in enumerate(rows, 1):
        data = {path.stem: widen(np.load(path))
                for path in (runner.folder / "dump" / str(number)).iterdir()}
        expected = gemm(data, dict(pair.split("=") for pair in row["params"].split()))["c"]
        allowed = {"fp16": 1e-3, "fp32": 1e-5, "fp64": 1e-13, "int32": 0}[row["precision"]]
        assert np.abs(data["c"] - expected).max() <= allowed * np.abs(expected).max(), row


# The sizes of a line have whole tiles, ragged ones, and several slices.
@pytest.mark.parametrize("tuning, precision, params, sizes", [
    (SMALL_PANELS, "fp16", {"trans_a": 1, "beta": 2}, ["45x70x50", "1x1x17", "64x64x64"]),
    ({**SMALL_PANELS, "splits": 1}, "int32", {"trans_b": 1, "alpha": -3, "beta": 2},
     ["45x70x50", "3x200x5", "200x1x33"]),
    ({"path": "cpu", "columns": 3}, "fp32", {"trans_a": 1, "trans_b": 1}, ["131x45x23"]),
    ({**SMALL_PANELS, "splits": 3, "width": 8, "columns": 4}, "fp64", {}, ["45x70x150", "1x2x999"]),
    ({**STAGED, "splits": 1, "rows": 6, "columns": 10, "tile_n": 40}, "fp32",
     {"trans_a": 1, "beta": -1}, ["68x70x51", "24x42x8", "4x2x1", "402x410x409"]),
    ({**STAGED, "splits": 3, "rows": 2, "columns": 2}, "fp16", {"trans_b": 1, "beta": 0.5},
     ["67x72x100", "1x4x20"]),
    ({"path": "gpu", "staged": 0, "splits": 2}, "fp64", {"trans_a": 1}, ["22x30x43"]),
    ({**STAGED, "splits": 1, "rows": 5, "tile_m": 20, "columns": 8, "teams": 4}, "fp32",
     {"beta": 2}, ["45x71x75", "20x33x33"]),
    ({"path": "cpu", "splits": 1}, "fp16", {"beta": 2}, ["7x77x43", "7x16x1", "7x8203x20"]),
    ({"path": "cpu", "splits": 2}, "int32", {"alpha": -3}, ["50x5x8205", "6x5x12300"]),
    ({"path": "gpu", "splits": 2, "teams": 4}, "fp16", {"trans_a": 1, "beta": -1}, ["104x3x301"]),
    ({"path": "gpu"}, "fp32", {"trans_a": 1, "trans_b": 1}, ["8x37x1100"]),
], ids=["panels-fp16", "panels-int32", "panels-strips", "panels-split", "tiled", "tiled-split",
        "direct-split", "tiled-teams", "thin-cpu-across", "thin-cpu-along",
        "thin-gpu-across", "thin-gpu-along"])
def test_each_kernel_agrees_with_numpy(runner, tuning, precision, params, sizes):
    assert_agrees(runner, {**GEMM, "sizes": sizes, "precision": precision, "params": params,
                           "tuning": tuning})


@pytest.mark.parametrize("tuning, reason", [
    ({"path": "cpu", "rows": 16, "columns": 16}, "at most 32 vectors"),
    ({"path": "gpu", "tile_m": 8, "rows": 9}, "must not exceed"),
    ({**STAGED, "rows": 16, "columns": 16}, "too large"),
])
def test_knobs_that_do_not_go_together_skip(runner, tuning, reason):
    [row] = runner.rows({**GEMM, "sizes": 9, "tuning": tuning}, expect=3)
    assert row["status"] == "skipped" and reason in row["reason"]


def test_tensor_skips_on_a_cpu_and_never_takes_fp32(runner):
    rows = runner.rows({**GEMM, "variant": "tensor", "sizes": 8, "precision": ["fp16", "fp32"]},
                       options=["--device", "cpu"], expect=3)
    assert column(rows, "status") == ["skipped"] * 2
    assert "no matrix units" in rows[0]["reason"] and "tf32" in rows[1]["reason"]


def test_tensor_agrees_with_numpy(runner):
    entry = {**GEMM, "variant": "tensor", "precision": ["fp16", "fp64"], "sizes": 8}
    found = read_rows(runner(runner.suite(entry), "-o", "-", "--device", "gpu", expect=None).stdout)
    if set(column(found, "status")) <= {"skipped"}:
        pytest.skip("no GPU here has matrix units")
    assert_agrees(runner, {**entry, "sizes": ["301x203x999", "256x512x192", "42x28x9000"],
                           "tuning": {"padded": [0, 1]},
                           "params": {"trans_a": [0, 1], "trans_b": [0, 1], "beta": 2}},
                  options=["--device", "gpu"])
    assert_agrees(runner, {**entry, "sizes": ["301x203x999", "20x776x328"], "precision": "fp16",
                           "tuning": {"wgmma": 0}}, options=["--device", "gpu"])


def test_asking_for_wgmma_skips_on_a_cpu(runner):
    rows = runner.rows({**GEMM, "variant": "tensor", "sizes": 8},
                       {"benchmark": "compute", "params": {"op": "mma"}},
                       options=["--device", "cpu", "--set", "precision=fp16",
                                "--set", "tuning.wgmma=1"], expect=3)
    assert ["Hopper" in reason for reason in column(rows, "reason")] == [True, True]


def test_a_kernel_with_marked_instructions_fails_where_they_cannot_be_built(runner):
    """Left as comments, they would do nothing, and the kernel would seem merely wrong."""
    runner.write("k.cl", '#define FENCE "//@sm_90a wgmma.fence.sync.aligned;"\n'
                         "kernel void k(global float *y) { y[get_global_id(0)] = 1; }")
    kernel = {"benchmark": "kernel", "source": "k.cl", "entry": "k", "sizes": 8, "global": "n",
              "args": [{"name": "y", "role": "output", "type": "float", "count": "n"}],
              "reference": "none"}
    [row] = runner.rows(kernel, options=["--device", "cpu"], expect=1)
    assert row["status"] == "error" and "Hopper" in row["reason"]


@pytest.mark.parametrize("precision, sizes, params", [
    ("int32", "330x340x350", {"alpha": 1e6}),  # sums wrap
    ("fp16", "330x340x350", {"alpha": 1e-7}),  # c is subnormal
    ("fp64", ["9x1000003x4", "1000003x9x4", "9x9x500009"], {}),  # the reference is no finer than c
])
def test_projection_raises_no_false_alarm(runner, precision, sizes, params):
    rows = runner.rows({**GEMM, "variant": "naive", "sizes": sizes, "precision": precision,
                        "params": params})
    assert set(column(rows, "check")) == {"projection+exact"}


@pytest.mark.parametrize("sizes", ["9x1000003x4", "1000003x9x4"])
def test_projection_finds_one_wrong_element_of_a_skinny_product(runner, sizes):
    [row] = runner.rows({**GEMM, "variant": "naive", "sizes": sizes}, expect=1,
                        env=faults(output="wrong", place=0.61))
    assert row["status"] == "mismatch" and "projection" in row["reason"]


def test_a_product_too_large_for_fp16_is_refused(runner):
    suite = runner.suite({**GEMM, "sizes": 1024, "precision": "fp16", "params": {"alpha": 1e4}})
    assert "65504" in runner("check", suite, expect=2).stderr


def test_inputs_of_one_sign_raise_no_false_alarm(runner):
    """With a constant, every addition rounds the same way, so the error grows with K."""
    np.save(runner.folder / "b.npy", np.full((4096, 100), 0.7))
    lines = {"constant": np.full((100, 4096), 0.1), "turning": np.full((100, 4096), 0.3),
             "positive": np.random.default_rng(1).random((100, 4096)),
             "one-row": np.random.default_rng(1).uniform(-1, 1, (100, 4096))}
    lines["turning"][:, 1024:] = -0.1
    lines["one-row"][77] = 0.1
    for name, values in lines.items():
        np.save(runner.folder / f"{name}.npy", values)
    entries = [{**GEMM, "variant": "naive", "sizes": "100x100x4096", "label": name,
                "inputs": {"a": f"{name}.npy", "b": "b.npy"}} for name in lines]
    assert_ok(runner.rows(*entries))
    [row] = runner.rows(entries[0], expect=1, env=faults(output="wrong", place=0.61))
    assert row["status"] == "mismatch"


def test_generated_inputs_keep_the_usual_bound(runner):
    rows = runner.rows({**GEMM, "variant": "naive", "sizes": ["1x1x4096", "100x100x4096"]})
    assert [round(float(each) * 2**24, 2) for each in column(rows, "tolerance")] == [16, 16]


def test_a_constant_b_is_uploaded_once_and_named_only_when_set(runner):
    def timed_uploads_of_b(role):
        trace = runner.write("trace", "")
        row, = runner.rows({"benchmark": "gemm", "sizes": "37x71x19", "variant": "naive",
                            "params": {"b": role}}, iterations=9, rounds=1, env=faults(trace=trace))
        assert_ok([row])
        return row["params"], column(read_trace(trace, "write"), "bytes").count(str(4 * 19 * 71))

    params, uploads = timed_uploads_of_b("input")
    assert params == "alpha=1 beta=0 trans_a=0 trans_b=0" and uploads >= 9
    assert timed_uploads_of_b("constant") == ("alpha=1 b=constant beta=0 trans_a=0 trans_b=0", 0)
