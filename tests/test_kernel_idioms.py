"""Habits of published kernels: small tables, quantized blocks, wide vectors and halves."""
import numpy as np
import pytest

from harness import assert_ok, column

TEXT = """
kernel void copy(global const float *x, global float *y) {
  y[get_global_id(0)] = x[get_global_id(0)];
}
kernel void copy3(global const float3 *x, global float3 *y) {
  y[get_global_id(0)] = x[get_global_id(0)];
}
kernel void words(global const ushort *blocks, global int *y, int8 steps) {
  int i = get_global_id(0);
  y[i] = blocks[3 * i + 1] + steps.s7;
}
kernel void off(global const float *x, global float *y, int how) {
  int i = get_global_id(0);
  float v = x[i];
  if (how == 1) v += 1e-7f;
  if (how == 2) v += 0x1p-10f;
  if (how == 3) v += 0.25f;
  y[i] = v;
}
"""
SAMPLING = """
#define SMOOTH \\
  CLK_FILTER_LINEAR
constant sampler_t smooth = CLK_ADDRESS_CLAMP_TO_EDGE | SMOOTH;
constant sampler_t sharp = CLK_ADDRESS_CLAMP_TO_EDGE | CLK_FILTER_NEAREST;
float look_up(read_only image2d_t x);
kernel __attribute__((vec_type_hint(float))) void
blends(read_only image2d_t x, global float *y, float gain) {
  y[get_global_id(0)] = gain * look_up(x);
}
float look_up(read_only image2d_t x) { return read_imagef(x, smooth, (float2)1).x; }
kernel void picks(read_only image2d_t x, global float *y, float gain) { // not smooth
  /* nor SMOOTH } */
  y[get_global_id(0)] = gain * read_imagef(x, sharp, (float2)1).x;
}
#define NAMED(name) kernel void name(read_only image2d_t x, global float *y, float gain) { \\
  y[get_global_id(0)] = gain * look_up(x); }
NAMED(generated)
"""
BASE = {"benchmark": "kernel", "source": "idioms.cl", "entry": "copy", "sizes": 6, "global": "n",
        "reference": "unoptimized"}
X = {"name": "x", "role": "input", "type": "float", "count": "n"}
Y = {**X, "name": "y", "role": "output"}


@pytest.fixture(autouse=True)
def source(runner):
    runner.write("idioms.cl", TEXT)


def output_of(runner, entry):
    assert_ok(runner.rows(entry, options=["--dump", "dump"]))
    return np.load(next((runner.folder / "dump").rglob("y.npy")))


def test_a_list_of_values_repeats_through_a_buffer(runner):
    y = output_of(runner, {**BASE, "args": [{**X, "value": [0.5, "n", -2]}, Y]})
    assert y.tolist() == [0.5, 6, -2] * 2


def test_a_list_of_values_leaves_out_the_padding_of_vectors(runner):
    args = [{**X, "type": "float3", "value": [1, 2, 3, 4, 5, 6]}, {**Y, "type": "float3"}]
    y = output_of(runner, {**BASE, "entry": "copy3", "args": args})
    assert y[:, :3].tolist() == [[1, 2, 3], [4, 5, 6]] * 3


@pytest.mark.parametrize("keys, words", [
    ({"value": [1, 2, 3, 4]}, "4 values do not fill x"),
    ({"value": [1] * 12}, "12 values do not fill x"),
    ({"value": [1, 300], "type": "uchar"}, "300"),
    ({"value": 1, "fill": 1}, "only one of")])
def test_a_wrong_list_is_refused_before_anything_runs(runner, keys, words):
    suite = runner.suite({**BASE, "args": [{**X, **keys}, Y]})
    assert words in runner("check", suite, expect=2).stderr


def test_blocks_are_read_as_words_beside_a_vector_of_eight(runner):
    block = [{"name": "scale", "type": "half"},
             {"name": "bits", "type": "uchar", "count": 4, "value": [1, 2, 3, 4]}]
    args = [{"name": "x", "role": "input", "count": "n", "fields": block}, {**Y, "type": "int"},
            {"type": "int8", "value": list(range(8))}]
    assert output_of(runner, {**BASE, "entry": "words", "args": args}).tolist() == [0x201 + 7] * 6


def test_a_mismatch_says_when_it_may_be_rounding(runner):
    def entry(how, values):
        return {**BASE, "entry": "off", "sizes": 64,
                "args": [{**X, "value": values}, Y, {"type": "int", "value": how}],
                "reference": {"entry": "copy", "args": ["x", "y"]}}

    rows = runner.rows(entry(1, [1e-6, 1]), entry(2, [0.5, 1]), entry(3, [0.5, 1]), expect=1)
    assert column(rows, "status") == ["mismatch"] * 3
    cancels, halves, wrong = column(rows, "reason")
    assert "If the kernel cancels" in cancels
    assert "is 0.00098. If the kernel computes in half" in halves
    assert "rounding" not in wrong


def test_only_kernels_that_use_a_linear_sampler_get_its_bound(runner):
    runner.write("idioms.cl", SAMPLING)
    x = {"name": "x", "role": "input", "image": "2d", "type": "float", "shape": [2, 2], "value": 1}
    rows = runner.rows(*[
        {**BASE, "entry": name, "args": [x, Y, {"type": "float", "value": 1.002}],
         "reference": {"entry": name, "args": ["x", "y", {"type": "float", "value": 1}]}}
        for name in ("blends", "picks", "generated")], expect=1)
    assert column(rows, "status") == ["ok", "mismatch", "ok"]


def test_a_kernel_that_changes_nothing_does_not_pass_against_itself(runner):
    rows = runner.rows(*[{**BASE, "args": [{**X, "value": 1}, {**Y, "role": "in-out", "value": y}]}
                         for y in (0, 1)], expect=1)
    assert column(rows, "status") == ["ok", "error"] and "changed none" in rows[1]["reason"]
