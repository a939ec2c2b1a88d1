"""Users' kernels with images, samplers, structs, rules, macros and further references."""
import numpy as np
import pytest

from harness import SOURCE, assert_ok, column, faults, read_rows
from own_kernels import without

TEXT = """
typedef read_only image3d_t volume;
typedef sampler_t lookup;
typedef struct { char tag; float3 at; struct { short id; } inner; float w[3]; } point;
kernel void named(volume x, lookup s, write_only image2d_array_t y) {}
kernel void same(read_only image3d_t x, sampler_t s, write_only image2d_array_t y) {
  int4 at = (int4)(get_global_id(0), get_global_id(1), get_global_id(2), 0);
  write_imageui(y, at, read_imageui(x, s, at));
}
kernel void line(read_only image1d_t x, write_only image1d_buffer_t y, int skipped) {
  int i = get_global_id(0);
  if (i != skipped) write_imagef(y, i, read_imagef(x, i));
}
kernel void move(global const point *x, global point *y, point p, int2 c, global float *none) {
  int i = get_global_id(0);
  y[i].tag = x[i].tag + p.tag;
  y[i].at = x[i].at + p.at;
  y[i].inner.id = x[i].inner.id + c.x * c.y + !none;
  for (int k = 0; k < 3; k++) y[i].w[k] = p.w[k];
}
kernel void add(global float3 *t) { t[get_global_id(0)] += QUARTER * GAIN; }
kernel void take(global const float3 *t, global float3 *y) {
  y[get_global_id(0)] = t[get_global_id(0)];
}
"""
BASE = {"benchmark": "kernel", "source": ["own.cl"], "sizes": 12, "global": "n",
        "defines": {"QUARTER": "n / 4", "GAIN": "0.5f"}, "reference": "unoptimized"}
X = {"name": "x", "role": "input", "image": "3d", "type": "uchar", "shape": [2, 3, 5]}
Y = {**X, "name": "y", "role": "output", "image": "2d-array"}
SAMPLER = {"sampler": {"edge": "clamp"}}
SAME = {**BASE, "entry": "same", "args": [X, SAMPLER, Y], "global": [5, 3, 2]}
POINT = [{"name": "tag", "type": "char", "value": 2},
         {"name": "at", "type": "float3", "value": [1, 2, 3]},
         {"name": "inner", "fields": [{"name": "id", "type": "short", "value": "n"}]},
         {"name": "w", "type": "float", "count": 3, "value": [4, 5, ".inf"]}]
BARE = [without(POINT[0], "value"), without(POINT[1], "value"),
        {"name": "inner", "fields": [{"name": "id", "type": "short"}]}, without(POINT[3], "value")]
MOVE = {**BASE, "entry": "move", "args": [
    {"name": "x", "role": "input", "count": "n", "fields": POINT},
    {"name": "y", "role": "output", "count": "n", "fields": BARE},
    {"fields": POINT}, {"type": "int2", "value": [3, 5]}, {"role": "none"}]}
SUM = {**BASE, "args": [{"name": "t", "role": "scratch", "type": "float3", "count": "n", "fill": 1},
                        {"name": "y", "role": "output", "type": "float3", "count": "n"}],
       "launches": [{"entry": "add", "args": ["t"], "repeat": 4}, {"entry": "take"}]}


@pytest.fixture(autouse=True)
def source(runner):
    runner.write("own.cl", TEXT)


def dumped(runner, name):
    return np.load(next((runner.folder / "dump").rglob(f"{name}.npy")))


def test_images_cross_in_each_mode_with_padded_rows(runner):
    np.save(runner.folder / "x.npy", np.arange(120, dtype=np.uint8).reshape(2, 3, 5, 4))
    entry = {**SAME, "inputs": {"x": "x.npy"}, "expected": {"y": "x.npy"}, "reference": None,
             "work": {"frames": 1}, "memory": ["copy", "pinned", "map", "uma", "hostptr", "svm"]}
    *rows, last = runner.rows(entry, env=faults(pad_images=1))
    assert_ok(rows)
    assert (rows[0]["unit"], rows[0]["precision"]) == ("frames/s", "uint8")
    assert last["status"] == "skipped" and "cannot be in svm" in last["reason"]


def test_an_unwritten_pixel_fails_even_where_poison_is_near(runner):
    row = {"shape": "n", "image": "1d", "type": "unorm8"}
    args = [{**X, **row}, {**Y, **row, "image": "1d-buffer"}]
    rows = runner.rows(*[{**BASE, "entry": "line", "tolerance": {"abs": 1},
                          "args": [*args, {"type": "int", "value": at}]} for at in (-1, 7)],
                       expect=1)
    assert column(rows, "status") == ["ok", "mismatch"] and "y[7, 0] was not" in rows[1]["reason"]


def test_structs_are_laid_out_as_the_compiler_does(runner):
    row, = runner.rows(MOVE, options=["--dump", "dump"])
    assert (row["status"], row["check"]) == ("ok", "unoptimized"), row["reason"]
    assert dumped(runner, "y.at.expected").tolist() == [[2, 4, 6]] * 12
    assert dumped(runner, "y.inner.id.expected").tolist() == [28] * 12
    assert dumped(runner, "y.w.expected").tolist() == [[4, 5, np.inf]] * 12


def test_scratch_starts_afresh_for_repeated_launches(runner):
    assert_ok(runner.rows({**SUM, "iterations": 3, "rounds": 1}, options=["--dump", "dump"]))
    assert dumped(runner, "y")[:, :3].tolist() == [[7] * 3] * 12


def test_wrong_kinds_are_refused_by_name(runner):
    rows = runner.rows({**SAME, "entry": "named",
                        "args": [{**X, "image": "2d-array"}, SAMPLER, Y]},
                       {**SAME, "entry": "named", "args": [X, {"type": "long", "value": 1}, Y]},
                       {**MOVE, "args": [*MOVE["args"][:2], {"fields": POINT[:2]},
                                         *MOVE["args"][3:]]}, expect=1)
    for row, words in zip(rows, ["2d-array rgba uchar image x", "the long 1", "struct of 32"]):
        assert row["status"] == "error" and words in row["reason"], row["reason"]


def test_a_device_cannot_check_itself(runner):
    entry = {**SUM, "reference": {"device": "cpu"}}
    assert "cannot check itself" in runner.rows(entry, expect=1)[0]["reason"]
    row, = runner.rows(entry, env={"POCL_DEVICES": "pthread basic"})
    assert row["status"] == "ok" and row["check"].startswith("device:")
    assert row["check"][7:] not in row["device"]


def test_rules_leave_combinations_out_and_are_written_back(runner):
    suite = runner.suite({**SUM, "tuning": {"a": [2, 3, 4], "b": [0, 2]},
                          "require": ["b != 0 && a % b == 0", "(a < 3 || b > 2)"]})
    assert [line.split("[")[1] for line in runner("check", suite).stdout.splitlines()] == [
        "a=2 b=2]"]
    runner("tune", suite, "-o", "tuned.yaml", "--budget", "0.1s")
    assert runner("check", "tuned.yaml").stdout == runner("check", suite).stdout


@pytest.mark.parametrize("name", ["image/zoom", "options/levels"])
def test_the_examples(runner, name):
    assert_ok(read_rows(runner(SOURCE / f"examples/{name}.yaml", "--set", "sizes=37x20",
                               "--set", "iterations=1", "-o", "-").stdout))


def test_pocl_gets_no_image_or_sampler_under_a_typedef(runner):
    row, = runner.rows({**SAME, "entry": "named"}, expect=3)
    assert row["status"] == "skipped" and "write image3d_t in place of" in row["reason"]
