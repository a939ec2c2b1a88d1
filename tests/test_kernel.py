"""Users' own kernels on the device: what they get, and how they fail."""
import os

import numpy as np
import pytest
import yaml

from harness import CORE_MODES, MODES, assert_ok, column, faults, read_rows
from own_kernels import A, LEN, SCALE, SOURCE_TEXT, X, Y, without


@pytest.fixture(autouse=True)
def source(runner):
    runner.write("own.cl", SOURCE_TEXT)


def dumped(runner, name, row=1):
    return np.load(runner.folder / "dump" / str(row) / f"{name}.npy")


def test_every_mode_and_scope_is_verified(runner):
    rows = runner.rows({**SCALE, "memory": "all", "work": {"flops": "2 * n"}},
                       {**SCALE, "scope": "kernel"}, iterations=3, options=["--dump", "dump"])
    assert column(rows, "memory") == MODES + ["copy"]
    rows = [row for row in rows if row["memory"] in CORE_MODES[:-1]]
    assert_ok(rows)
    assert set(column(rows, "check")) == {"full"} and set(column(rows, "variant")) == {
        "own:scale", "own:scale#2"}
    for row, unit, amount in ((rows[0], "GFLOP/s", 2000), (rows[-1], "GB/s", 12000)):
        assert row["unit"] == unit
        assert float(row["value"]) * float(row["kernel_ms"]) * 1e6 == pytest.approx(amount, 1e-3)
    np.testing.assert_allclose(dumped(runner, "y.out"),
                               dumped(runner, "y") + 2.5 * dumped(runner, "x"), atol=1e-6)


def test_each_mistake_fails_its_own_case(runner):
    runner.write("broken.cl", '#if 0\n#include "own.cl"\n#endif\n#include "part.cl"\n')
    runner.write("part.cl", '#include "own.cl"\n\nkernel void more(void) { oops = 1; }\n')
    mistakes = [
        ({"global": "round_up(n, 16) - 16"}, "mismatch", "y[992] is"),
        ({"entry": "careless"}, "mismatch", "wrote past the end of y"),
        ({"entry": "early"}, "mismatch", "wrote before the start of y"),
        ({"entry": "wild", "global": 1, "local": 1}, "crashed", "signal 11"),
        ({"entry": "scael"}, "error", "no kernel called scael; the source has scale"),
        ({"args": [X, Y, A]}, "error", "takes 4 arguments, and is given 3; it declares global"),
        ({"args": [X, Y, LEN, A]}, "error", "3 of kernel scale is 'float a', but is given the int"),
        ({"args": [{"type": "long", "value": 8}, Y, A, LEN]}, "error", "'global float* x', but"),
        ({"args": [{**X, "type": "double"}, Y, A, LEN]}, "error", "given the double buffer x"),
        ({"args": [{**X, "role": "local"}, Y, A, LEN]}, "error", "is given local memory"),
        ({"args": [X, {**Y, "role": "output"}, A, LEN]}, "error", "give role: in-out and fill: 0"),
        ({"reference": "careless"}, "error", "in the reference: a kernel wrote past the end of y"),
        ({"source": "broken.cl"}, "error", "part.cl:3:"),
        ({"global": "1M", "local": "1M"}, "skipped", "past the device's limit")]
    plain_crash = {"ASAN_OPTIONS": os.environ.get("ASAN_OPTIONS", "") + ":handle_segv=0"}
    rows = runner.rows(*({**SCALE, **change} for change, _, _ in mistakes), SCALE, env=plain_crash,
                       expect=1)
    for row, (_, status, reason) in zip(rows, mistakes):
        assert row["status"] == status and reason in row["reason"] and not row["value"], row
    assert_ok(rows[-1:])


def test_a_launch_that_the_driver_drops_is_caught(runner):
    row, = runner.rows(SCALE, env=faults(launch="skip", kernel="scale"), expect=1)
    assert row["status"] == "mismatch"


def test_files_or_nothing_in_place_of_a_reference(runner):
    x, y = np.random.default_rng(1).normal(size=(2, 25, 40))
    for name, array in {"x": x, "y": y, "right": y + 2.5 * x, "wrong": y + 2.501 * x}.items():
        np.save(runner.folder / name, array)
    entry = {**without(SCALE, "sizes", "reference"), "inputs": {"x": "x.npy", "y": "y.npy"}}
    rows = runner.rows({**entry, "expected": {"y": "right.npy"}},
                       {**entry, "expected": {"y": "wrong.npy"}},
                       {**entry, "expected": {"y": "wrong.npy"}, "tolerance": 0.01},
                       {**entry, "reference": "none"}, options=["--dump", "dump"], expect=1)
    assert column(rows, "status") == ["ok", "mismatch", "ok", "unverified"]
    assert column(rows, "check") == ["full", "full", "full", "none"]
    assert column(rows, "size") == ["1000"] * 4 and rows[3]["error"] == ""
    assert_ok(runner.rows({**entry, "inputs": "dump/1", "expected": "dump/1"}))


def test_a_stencil_in_three_dimensions(runner):
    runner.write("lib/offset.h", "\ufeff#pragma once\r\nint at(int z, int y, int x) {\r\n"
                 "  return (z * get_global_size(1) + y) * get_global_size(0) + x;\r\n}")
    runner.write("lib/all.h", '#include "offset.h"\n#include "all.h"\n')
    runner.write("heat.cl", """
        #include "lib/all.h"
        # include <lib/offset.h> /* twice, and
        #include "in a comment.h" */
        kernel void heat(global const real *u, global real *v) {
          int x = get_global_id(0), y = get_global_id(1), z = get_global_id(2);
          if (z > 0 && y > 0 && x > 0)
            v[at(z, y, x)] = PICK(u[at(z - 1, y, x)] * (real)k0, u[at(z, y - 1, x - 1)]);
        }""")
    shape = {"type": "real", "shape": ["m", "n", "k"]}
    row, = runner.rows({"benchmark": "kernel", "source": "heat.cl", "entry": "heat",
                        "sizes": "3x4x5", "precision": "fp64", "params": {"k0": 0.1, "PICK": "max"},
                        "args": [{"name": "u", "role": "input", "range": [2, "2 * m"], **shape},
                                 {"name": "v", "role": "in-out", "fill": "-i", **shape}],
                        "global": ["k", "n", "m"], "reference": "none"}, options=["--dump", "dump"])
    assert (row["variant"], row["params"]) == ("heat", "PICK=max k0=0.1")
    u, expected = dumped(runner, "u"), -np.arange(60.0).reshape(3, 4, 5)
    expected[1:, 1:, 1:] = np.maximum(u[:-1, 1:, 1:] * 0.1, u[1:, :-1, :-1])
    assert 2 <= u.min() < 3 and 5 < u.max() < 6 and (dumped(runner, "v.out") == expected).all()


def test_a_histogram_with_atomics(runner):
    runner.write("count.cl", """
        kernel void count(global const uchar *data, global uint *bins, local uint *own, int len) {
          int item = get_local_id(0);
          own[item] = 0;
          barrier(CLK_LOCAL_MEM_FENCE);
          if (get_global_id(0) < len) atomic_inc(&own[data[get_global_id(0)]]);
          barrier(CLK_LOCAL_MEM_FENCE);
          atomic_add(&bins[item], own[item]);
        }
        kernel void plain(global const uchar *data, global uint *bins, int len) {
          atomic_inc(&bins[data[get_global_id(0)]]);
        }""")
    bins = {"name": "bins", "type": "uint", "count": 16}
    fine, garbage = runner.rows(*({
        "benchmark": "kernel", "source": "count.cl", "entry": "count", "sizes": 1001,
        "args": [{"name": "data", "role": "input", "type": "uchar", "count": "n", "range": [0, 15]},
                 {**bins, **start}, {"role": "local", "type": "uint", "count": 16}, LEN],
        "global": "round_up(n, 16)", "local": 16, "work": {"ops": "n"},
        "reference": {"entry": "plain", "global": "n"}}
        for start in ({"role": "in-out", "fill": 0}, {"role": "output"})),
        iterations=3, options=["--dump", "dump"], expect=1)
    assert (fine["status"], fine["unit"]) == ("ok", "GOP/s")
    assert (dumped(runner, "bins.out") == np.bincount(dumped(runner, "data"))).all()
    assert "does not set bins[0]" in garbage["reason"]


def test_diff_merge_and_resume_keep_kernels_apart(runner):
    runner.write("other.cl", SOURCE_TEXT)
    suite = runner.suite(SCALE, {**SCALE, "source": "other.cl"}, {**SCALE, "global": "2K"})
    for shard in (1, 2):
        runner(suite, "--shard", f"{shard}/2", "-o", f"{shard}.csv")
    runner("merge", "1.csv", "2.csv", "-o", "merged.csv")
    runner(suite, "--resume", "-o", "1.csv")
    rows = read_rows(runner("diff", "merged.csv", "1.csv", "--format", "csv").stdout)
    assert sorted(column(rows, "variant")) == ["other:scale", "own:scale", "own:scale#2"]
    assert not {"missing", "new"} & set(column(rows, "verdict"))
    runner("report", "1.csv", "-o", "report.html")


def test_tune_picks_among_the_listed_values(runner):
    """The first value is wrong, the second is slow, and only the third is both right and fast."""
    runner.write("in/slow.cl", """
        kernel void fill(global const uint *x, global uint *y) {
          uint state = x[0];
          for (uint at = 0; at < (way == 2 ? 2000000 : 0); at++) state = state * state + at;
          y[0] = state == 12345 ? 0 : x[0] + (way == 1);
        }""")
    np.save(runner.folder / "in/x", [7])
    buffer = {"type": "uint", "count": "min(1, 2)"}
    runner.suite({"benchmark": "kernel", "source": "slow.cl", "entry": "fill", "global": 1,
                  "args": [{"name": "x", "role": "input", **buffer},
                           {"name": "y", "role": "output", **buffer}],
                  "tuning": {"way": [1, 2, 3, 4]}, "exclude": {"way": 4}, "inputs": {"x": "x.npy"},
                  "expected": {"y": "x.npy"}}, name="in/suite.yaml", max_time="10ms")
    (runner.folder / "out").mkdir()
    shown = runner("tune", "in/suite.yaml", "-o", "out/tuned.yaml").stderr
    entry, = yaml.safe_load((runner.folder / "out/tuned.yaml").read_text())["benchmarks"]
    assert entry["tuning"] == {"way": 3} and "2 more tried, 1 of them rejected" in shown
    assert (entry["source"], entry["inputs"]) == ("../in/slow.cl", {"x": "../in/x.npy"})
    assert_ok(read_rows(runner("out/tuned.yaml", "-o", "-").stdout))


def test_half_as_a_storage_format(runner):
    runner.write("half.cl", """#include "common/types.cl"
        kernel void twice(global const storage *x, global storage *y, real a) {
          STORE(2, a * LOAD(2, x, 2 * get_global_id(0)), y, 2 * get_global_id(0));
        }""")
    pairs = {"type": "real2", "shape": ["h", "w"]}
    x = np.arange(24).reshape(3, 4, 2)
    np.save(runner.folder / "x", x[..., 0] + 1j * x[..., 1])
    np.save(runner.folder / "y", x * 1.5)
    row, = runner.rows({"benchmark": "kernel", "source": "half.cl", "entry": "twice", "global": "n",
                        "args": [{**X, **pairs, "count": None}, {**Y, **pairs, "count": None},
                                 {"type": "real", "value": 1.5}], "precision": "fp16",
                        "inputs": {"x": "x.npy"}, "expected": {"y": "y.npy"}})
    assert (row["status"], row["size"], row["error"]) == ("ok", "3x4", "0")


def test_a_tolerance_of_zero_tells_all_64_bit_integers_apart(runner):
    runner.write("wide.cl", "kernel void even(global ulong *y) { *y = 1UL << 60; }\n"
                            "kernel void odd(global ulong *y) { *y = (1UL << 60) + 1; }\n")
    wide = {"benchmark": "kernel", "source": "wide.cl", "entry": "odd", "reference": "even",
            "args": [{"name": "y", "role": "output", "type": "ulong", "count": 1}], "global": 1}
    rows = runner.rows(wide, {**wide, "tolerance": 0}, expect=1)
    assert column(rows, "status") == ["mismatch"] * 2
