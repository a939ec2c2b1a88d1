"""Running chains: their outputs, what crosses to the host, and which stage a fault is blamed on."""
import subprocess

import numpy as np
import pytest
import yaml

import targets
from harness import RELU, SOURCE, assert_ok, column, faults, read_rows, read_trace
from test_chain_suites import chain

ROWS, COLUMNS = 131, 157
FILTER = {"benchmark": "conv2d", "sizes": f"{ROWS}x{COLUMNS}", "params": {"k": 5}}
LAYERS = chain(FILTER, "relu", "maxpool")

KERNELS = """
#define I get_global_id(0)
kernel void shift(global float *x) { x[I] -= 0.25f; }
kernel void plain_shift(global float *x) { x[I] = x[I] - 0.25f; }
kernel void vary(global const float *x, global float *y, global int *turns) {
  y[I] = x[I] * (1 + (turns[I]++ & 255) * 1e-5f);
}
kernel void same(global const float *x, global float *y) { y[I] = x[I]; }
kernel void root(global const float *x, global float *y) { y[I] = sqrt(x[I]); }
kernel void plain_root(global const float *x, global float *y) { y[I] = pow(x[I], 0.5f); }
kernel void wrong_at_zero(global const float *x, global float *y) { y[I] = sqrt(x[I]) + !x[I]; }
kernel void careless(global float *x, global float *y) { y[I] = sqrt(x[I]); x[I] = 7; }
kernel void early(global const float *x, global float *y) { y[I] = y[-9] = sqrt(x[I]); }
kernel void paint(global const float *x, write_only image2d_t y) {
  write_imagef(y, (int2)(I, get_global_id(1)), x[get_global_id(1) * get_global_size(0) + I]);
}
kernel void scan(read_only image2d_t x, global float *y) {
  y[get_global_id(1) * get_global_size(0) + I] = read_imagef(x, (int2)(I, get_global_id(1))).x;
}
"""
X = {"name": "x", "role": "input", "type": "float", "count": "n"}
Y = {**X, "name": "y", "role": "output"}
ROOT = {"benchmark": "kernel", "source": "own.cl", "entry": "root", "args": [X, Y], "global": "n",
        "reference": {"entry": "plain_root"}}
SHIFT = {**ROOT, "entry": "shift", "args": [{**X, "role": "in-out"}],
         "reference": {"entry": "plain_shift"}}


@pytest.fixture(autouse=True)
def source(runner):
    runner.write("own.cl", KERNELS)


def dumped(runner, name, row=1):
    return np.load(runner.folder / f"dump/{row}/{name}.npy").astype(float)


def stage_times(row):
    pairs = [each.split("=") for each in row["stage_ms"].split()]
    return {name: float(time) for name, time in pairs}


def test_the_output_is_what_numpy_makes_of_the_input(runner):
    rows = runner.rows(LAYERS, memory=["copy", "svm"], iterations=3, options=["--dump", "dump"])
    assert_ok(rows)
    padded = np.pad(dumped(runner, "conv2d.x"), 2)
    windows = np.lib.stride_tricks.sliding_window_view(padded, (5, 5))
    active = np.maximum(np.einsum("ijpq,pq->ij", windows, dumped(runner, "conv2d.h")), 0)
    pooled = active[:ROWS - 1, :COLUMNS - 1].reshape(ROWS // 2, 2, COLUMNS // 2, 2).max(axis=(1, 3))
    for number, row in enumerate(rows, 1):
        np.testing.assert_allclose(dumped(runner, "maxpool.y", number), pooled, atol=1e-5)
        assert (row["unit"], row["check"]) == ("frames/s", "full+exact")
        assert row["params"] == "stages=conv2d+relu+maxpool conv2d.k=5"
        assert list(stage_times(row)) == ["conv2d", "relu", "maxpool"]
    np.testing.assert_array_equal(dumped(runner, "relu.x"), dumped(runner, "conv2d.y"))
    (runner.folder / "dump").rename(runner.folder / "first")
    assert_ok(runner.rows({**LAYERS, "inputs": "first/1", "seed": 2}, options=["--dump", "dump"]))
    np.testing.assert_allclose(dumped(runner, "maxpool.y"), pooled, atol=1e-5)


def test_stage_times_are_parts_of_the_kernels_time(runner):
    row, = runner.rows(LAYERS)
    assert all(time > 0 for time in stage_times(row).values())
    assert sum(stage_times(row).values()) <= 1.001 * float(row["kernel_ms"])
    row, = runner.rows(LAYERS, clock="host", env=faults(kernel="relu", delay=0.05))
    assert stage_times(row)["relu"] >= 50


def test_only_the_ends_cross_to_the_host(runner):
    def transfers(iterations):
        trace = runner.folder / f"trace{iterations}"
        assert_ok(runner.rows(chain(RELU, SHIFT, "vecmul"), iterations=iterations, rounds=1,
                              env=faults(trace=trace)))
        writes = column(read_trace(trace, "write"), "bytes").count(str(4 * ROWS * COLUMNS))
        return np.array([writes, len(read_trace(trace, "read")), len(read_trace(trace, "map"))])
    assert list(transfers(13) - transfers(12)) == [2, 1, 0]  # relu's x and vecmul's b; its c


@pytest.mark.parametrize("fault, reason", [
    ({"launch": "drop_group"}, "stage 2 (relu): y["),
    ({"launch": "skip", "after": 2}, "stage 2 (relu): y[0, 0] is nan, as before the launch")])
def test_a_fault_in_a_middle_stage_is_blamed_on_it(runner, fault, reason):
    row, = runner.rows(LAYERS, iterations=3, rounds=1, env=faults(kernel="relu", **fault), expect=1)
    assert row["status"] == "mismatch" and row["reason"].startswith(reason)


def test_a_later_stage_makes_its_exact_run(runner):
    row, = runner.rows(chain(RELU, {**FILTER, "sizes": None}), expect=1,
                       env=faults(kernel="stencil", launch="drop_group"))
    assert row["reason"].startswith("stage 2 (conv2d): ") and "in the exact run" in row["reason"]


def test_a_kernel_is_verified_on_what_it_received(runner):
    """Random inputs have no zeros, but relu's outputs do."""
    rows = runner.rows(*(chain(RELU, {**ROOT, **keys}, "dot") for keys in (
        {}, {"reference": "none"}, {"entry": "wrong_at_zero"}, {"entry": "careless"},
        {"entry": "early"})), chain(FILTER, {**ROOT, "reference": "none"}, "dot"), expect=1)
    assert column(rows, "status") == ["ok", "unverified", *["mismatch"] * 3, "error"]
    for row, reason in zip(rows[2:], ["stage 2 (own:wrong_at_zero): y[",
                                      "stage 2 (own:careless): the kernel changed its input x",
                                      "stage 2 (own:early): a kernel wrote before the start of y",
                                      "stage 3 (dot): it received NaN"]):
        assert row["reason"].startswith(reason)


@pytest.mark.parametrize("settings", [{"memory": "uma", "in_flight": 2},
                                      {"memory": "svm", "scope": "kernel"}])
def test_kernels_that_work_in_place(runner, settings):
    first = {**SHIFT, "sizes": ROWS * COLUMNS}
    row, = runner.rows(chain(first, SHIFT, RELU, SHIFT, SHIFT, **settings), iterations=4, rounds=1,
                       options=["--dump", "dump"])
    assert_ok([row])
    assert len(stage_times(row)) == 5
    np.testing.assert_allclose(dumped(runner, "own:shift#4.x.out"),
                               np.maximum(dumped(runner, "own:shift.x") - 0.5, 0) - 0.5, atol=1e-6)


@pytest.mark.parametrize("in_flight", [1, 2])
def test_outputs_may_vary_before_a_stage_that_works_in_place(runner, in_flight):
    turns = {"name": "turns", "role": "scratch", "type": "int", "count": "n"}
    first = {**ROOT, "entry": "vary", "args": [X, Y, turns], "reference": {"entry": "same"},
             "sizes": ROWS * COLUMNS, "tolerance": 0.01}
    assert_ok(runner.rows(chain(first, SHIFT), in_flight=in_flight, iterations=6, rounds=1))


def test_one_wrong_output_is_found_behind_a_stage_that_works_in_place(runner):
    row, = runner.rows(chain({**SHIFT, "sizes": ROWS * COLUMNS}, SHIFT), iterations=9, rounds=1,
                       env=faults(launch="skip", kernel="shift", after=12, hits=1), expect=1)
    assert "a timed iteration's output differed" in row["reason"]


def test_an_image_between_two_kernels(runner):
    image = {"image": "2d", "channels": "r", "type": "float", "shape": ["h", "w"]}
    base = {**ROOT, "global": ["w", "h"], "reference": "none"}
    row, = runner.rows(chain(
        RELU, {**base, "entry": "paint", "args": [X, {"name": "y", "role": "output", **image}]},
        {**base, "entry": "scan", "args": [{"name": "x", "role": "input", **image}, Y]}),
        options=["--dump", "dump"])
    assert row["status"] == "unverified", row["reason"]
    np.testing.assert_array_equal(dumped(runner, "own:scan.y"), dumped(runner, "relu.y").ravel())


def test_an_old_plugin_and_a_library_as_stages(runner):
    frozen = SOURCE / "tests/data/format-1"
    for name, files in (("old.so", [frozen / "differences.c"]),
                        ("step.so", [SOURCE / "tests/data/step_plugin.c", "-lOpenCL",
                                     "-DCL_TARGET_OPENCL_VERSION=120"])):
        subprocess.run(["cc", "-shared", "-fPIC", f"-I{frozen}/include", *files,
                        "-o", runner.folder / name], check=True)
    ok, skipped = runner.rows(
        chain(RELU, "pass-on", "differences", "pass-on", memory=["copy", "svm"]),
        options=["--plugin", "./old.so", "--plugin", "./step.so"])
    assert_ok([ok])
    assert list(stage_times(ok)) == ["relu", "pass-on", "differences", "pass-on#2"]
    assert "the library takes buffer objects" in skipped["reason"]


def test_a_camera_frame_in_flight_on_a_schedule(runner):
    suite = yaml.safe_load((SOURCE / "suites/camera.yaml").read_text())["benchmarks"][0]
    row, = runner.rows(suite, options=[
        "--set=sizes=36x64", "--set=params.rows=16", "--set=params.columns=16", "--set=rate=500",
        "--set=iterations=6", "--set=rounds=2", "--filter=in_flight=3", "--filter=memory=uma"])
    assert_ok([row])
    assert "conv-layer.channels=3" in row["params"] and len(stage_times(row)) == 2


def test_a_chain_on_a_phone(runner, tmp_path_factory):
    phone = targets.phones(tmp_path_factory.mktemp("phone"))
    row, = runner.rows(chain(RELU, ROOT), options=["--on", "adb:R5CT1", "--dump", "dump"],
                       env=phone.env)
    assert_ok([row])
    assert list(stage_times(row)) == ["relu", "own:root"]
    np.testing.assert_allclose(dumped(runner, "own:root.y"),
                               np.sqrt(dumped(runner, "relu.y")).ravel(), rtol=1e-5)


def test_stored_chains_are_told_apart(runner):
    other = chain(FILTER, {"benchmark": "relu", "tolerance": 0.5}, "maxpool")
    runner(runner.suite(LAYERS, chain(FILTER, "relu")), "-o", "a.csv", "--explain")
    first = read_rows((runner.folder / "a.csv").read_text())
    runner(runner.suite(other, chain(FILTER, "relu")), "-o", "a.csv", "--resume")
    second = {row["params"]: row for row in read_rows((runner.folder / "a.csv").read_text())}
    assert second[first[0]["params"]]["digest"] != first[0]["digest"]
    assert second[first[1]["params"]] == first[1]
    assert "stages=conv2d+relu+maxpool" in runner("diff", "a.csv", "a.csv", "--format=csv").stdout
    runner("report", "a.csv", "-o", "a.html")
    assert "stages=conv2d+relu+maxpool" in (runner.folder / "a.html").read_text()
    assert "Export one stage" in runner("export", runner.suite(LAYERS), "-o", "x", expect=2).stderr


def test_tune_writes_a_chain_that_runs(runner):
    listed = {**ROOT, "tuning": {"group": [1, ROWS]}, "local": "group"}
    entry = chain({**RELU, "tolerance": 0.25}, listed)
    runner("tune", runner.suite(entry), "--budget", "0.3s", "-o", "tuned.yaml")
    tuned, = yaml.safe_load((runner.folder / "tuned.yaml").read_text())["benchmarks"]
    relu, root = tuned["stages"]
    assert "width" in relu["tuning"] and relu["tolerance"]["rel"] == 0.25
    row, = read_rows(runner("tuned.yaml", "-o", "-").stdout)
    assert_ok([row])
    assert row["params"] == "stages=relu+own:root"
    assert f"own:root.group={root['tuning']['group']}" in row["tuning"]
