"""Real data from .npy files, as NumPy writes them."""
import numpy as np
import pytest

from harness import DOT, assert_ok, column, faults
from workloads import all_workloads, first_entry

PHOTO = np.random.default_rng(2).integers(0, 100, (131, 157))
RELU = {"benchmark": "relu", "inputs": {"x": "x.npy"}}


def save(runner, name, array, version=None):
    with open(runner.folder / name, "wb") as file:
        np.lib.format.write_array(file, np.asanyarray(array), version)


def dumped(runner, row, name, folder="dump"):
    return np.load(runner.folder / folder / str(row) / f"{name}.npy")


def test_every_layout_and_type(runner):
    types = ["?", "u1", "i1", ">u2", "<i2", "<u4", ">i4", ">u8", "<i8", ">f2", "<f4", ">f4", ">f8"]
    for at, name in enumerate(types):
        save(runner, f"{at}.npy", PHOTO.astype(name, order="CF"[at % 2]), (1 + at % 3, 0))
    rows = runner.rows(*({**RELU, "inputs": {"x": f"{at}.npy"}} for at in range(len(types))),
                       options=["--dump", "dump"])
    assert set(column(rows, "size")) == {"131x157"}
    for at, name in enumerate(types):
        assert (dumped(runner, at + 1, "y") == PHOTO.astype(name)).all(), name


def test_complex_buffers_take_complex_and_real_files(runner):
    signal = (PHOTO[:4, :16] + 1j * PHOTO[4:8, :16]).astype(">c16", order="F")
    save(runner, "complex.npy", signal)
    save(runner, "real.npy", signal.real)
    runner.rows(*({"benchmark": "fft", "variant": "naive", "params": {"batch": 4},
                   "inputs": {"x": name}} for name in ("complex.npy", "real.npy")),
                options=["--dump", "dump"])
    assert (dumped(runner, 1, "x") == signal).all()
    assert (dumped(runner, 2, "x") == signal.real).all()


def test_the_exact_run_leaves_the_data_as_it_was(runner):
    a, b = PHOTO[:5, :7] / 3, PHOTO[:7, :3] / 7
    save(runner, "a.npy", a)
    save(runner, "b.npy", b)
    row, = runner.rows({"benchmark": "gemm", "variant": "naive", "inputs": {"a": "a.npy"}},
                       options=["--dump", "dump", "--set", "inputs.b=b.npy"], iterations=2)
    assert row["size"] == "5x3x7" and row["check"].endswith("+exact")
    np.testing.assert_allclose(dumped(runner, 1, "c"), a @ b, rtol=1e-5)


def test_every_dump_replays_under_another_seed(runner):
    entries = [first_entry(each) for each in all_workloads() if each.oracle]
    described = runner("check", runner.suite(*entries)).stdout.splitlines()
    # What probes write depends on counts that are calibrated afresh.
    names = {line.split()[0] for line in described if " end-to-end " in line}
    before = runner.rows(*(each for each in entries if each["benchmark"] in names),
                         options=["--dump", "dump"])
    replays = [{"benchmark": row["benchmark"], "precision": row["precision"],
                "params": dict(pair.split("=") for pair in row["params"].split()),
                "inputs": f"dump/{number}"} for number, row in enumerate(before, 1)]
    after = runner.rows(*replays, seed=5, options=["--dump", "again"])
    assert_ok(before + after)
    for path in (runner.folder / "dump").glob("*/*.npy"):
        np.testing.assert_allclose(dumped(runner, path.parent.name, path.stem, "again"),
                                   np.load(path), rtol=1e-4, atol=1e-4, err_msg=str(path))


@pytest.mark.parametrize("array, change, message", [
    (PHOTO, {"sizes": "157x131"}, "x.npy has the shape (131, 157), but x has (157, 131)"),
    (np.ones((4, 5, 3)), {}, "give sizes: x.npy is (4, 5, 3)"),
    (PHOTO, {"benchmark": "gemm", "inputs": {"a": "x.npy"}}, "give sizes"),
    (PHOTO, {"inputs": {"y": "x.npy"}}, "unknown input buffer 'y'. Valid: x"),
    (PHOTO, {"inputs": {"x": "absent.npy"}}, "absent.npy cannot be read"),
    (PHOTO, {"inputs": {"x": "suite.yaml"}}, "is no .npy file"),
    (PHOTO, {"inputs": "x.npy"}, "write {BUFFER: FILE}"),
    (PHOTO, {"benchmark": "dot", "inputs": "."}, "has no a.npy"),
    (PHOTO / 2, {"precision": "int32"}, "not whole"),
    (PHOTO * 1000, {"precision": "fp16"}, "holds 99000"),
    (PHOTO * 1j, {}, "complex numbers, but x is real"),
    ([[1, np.nan]], {}, "NaN"),
    (np.zeros((0, 3)), {}, "empty"),
    (np.zeros(3, "i4,f4"), {}, "records"),
    (["text"], {}, "the type '<U4'"),
    ([None], {}, "the type '|O'"),
], ids=lambda each: each if isinstance(each, str) else "")
def test_disagreements_are_named_before_anything_runs(runner, array, change, message):
    save(runner, "x.npy", array)
    shown = runner(runner.suite({**RELU, **change}), expect=2).stderr
    assert message in shown and "suite.yaml:" in shown


def test_damaged_files_and_archives(runner):
    suite = runner.suite(RELU)
    np.savez(runner.folder / "x.npz", x=PHOTO)
    save(runner, "x.npy", PHOTO)
    whole = (runner.folder / "x.npy").read_bytes()
    for contents, message in ((whole[:-1], "cut short"), (whole[:40], "damaged header"),
                              (whole[:6] + b"\4" + whole[7:], "version 4"),
                              ((runner.folder / "x.npz").read_bytes(), "archive")):
        runner.write("x.npy", contents)
        assert message in runner("check", suite, expect=2).stderr


def test_inherited_inputs_go_to_the_benchmarks_that_have_them(runner):
    save(runner, "x.npy", PHOTO)
    others = [{"benchmark": "dot", "sizes": 8}, {"benchmark": "gemm"}]
    lines = runner("check", runner.suite({"benchmark": "conv2d"}, *others, inputs=RELU["inputs"]))
    assert [line.split()[3] for line in lines.stdout.splitlines()] == [
        "131x157", "8", "1024x1024x1024"]
    assert "no benchmark in the suite has the input buffer 'x'" in runner(
        "check", runner.suite(*others, inputs=RELU["inputs"]), expect=2).stderr


def test_sums_of_repeated_values_pass_and_a_wrong_one_still_fails(runner):
    arrays = {"photo": PHOTO + 100, "box": np.full((15, 15), 1 / 225), "flat": np.full(300007, 0.1),
              "signal": np.full(3001, 0.3), "taps": np.full(512, 1 / 3000),
              "grey": np.full((1000, 1000), 0.1), "mask": np.indices((1000, 1000))[0] % 7 < 2}
    for name, array in arrays.items():
        save(runner, f"{name}.npy", array)
    entries = [
        {"benchmark": "conv2d", "params": {"k": 15}, "inputs": {"x": "photo.npy", "h": "box.npy"}},
        {"benchmark": "fir", "params": {"taps": 512},
         "inputs": {"x": "signal.npy", "h": "taps.npy"}},
        {"benchmark": "dot", "inputs": {"a": "flat.npy", "b": "flat.npy"}},
        {"benchmark": "softmax", "inputs": {"x": "grey.npy"}},
        {"benchmark": "correlation2d", "inputs": {"a": "mask.npy", "b": "mask.npy"}}]
    rows = runner.rows(*entries)
    assert_ok(rows)
    assert max(map(float, column(rows, "tolerance"))) < 1e-3
    rows = runner.rows(*entries, env=faults(output="zeros"), expect=1)
    assert set(column(rows, "status")) == {"mismatch"}


def test_inputs_of_another_benchmark_leave_the_tolerance_alone(runner):
    save(runner, "x.npy", PHOTO)
    _, row = runner.rows({"benchmark": "relu"}, DOT, inputs={"x": "x.npy"})
    assert float(row["tolerance"]) == pytest.approx(16 * 2.0 ** -24, 1e-4)


def test_results_past_the_range_of_fp16_are_blamed_on_the_inputs(runner):
    save(runner, "x.npy", np.full(1024, 300))
    rows = runner.rows({"benchmark": "vecmul", "inputs": {"a": "x.npy", "b": "x.npy"}},
                       {"benchmark": "fft", "variant": "naive", "inputs": {"x": "x.npy"}},
                       precision="fp16", expect=1)
    assert len(rows) == 2 and all("inputs look too large" in row["reason"] for row in rows)


def test_a_constant_image_has_no_correlation(runner):
    save(runner, "a.npy", np.full((64, 80), 0.1))
    rows = runner.rows({"benchmark": "correlation2d", "inputs": {"a": "a.npy"}},
                       precision=["fp32", "fp64"], expect=None)
    assert len(rows) == 2 and all("a is constant" in row["reason"] for row in rows)


def test_lrn_takes_the_whole_range_of_fp64(runner):
    save(runner, "x.npy", np.logspace(-3, 150, 131 * 157).reshape(131, 157))
    assert_ok(runner.rows({"benchmark": "lrn", "inputs": {"x": "x.npy"},
                           "tuning": {"path": ["cpu", "gpu"]}}, precision="fp64"))
