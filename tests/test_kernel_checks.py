"""What the check of a user's kernel accepts and refuses, and what it says."""
import numpy as np
import pytest
import yaml

from harness import assert_ok, column, read_rows
from own_kernels import SCALE, SOURCE_TEXT

# One program serves most tests: the scalar `how` picks what a kernel does.
KERNELS = """
kernel void copy(global const float *x, global float *y, int how) {
  int i = get_global_id(0);
  y[i] = how == 1 ? log(x[i]) : x[i];
}
kernel void vary(global float *x, global float *y, int how) {
  int i = get_global_id(0);
  float v = x[i];
  if (how == 1) y[i] = log2(v) * M_LN2_F;
  if (how == 2) y[i] = fabs(v) < 1e3f ? 0 : v;
  if (how == 3) y[i] = v == 0 ? 1 : v;
  if (how == 4 && i != 70 && i != 99) y[i] = v;
  if (how == 5) y[i] = v, x[i] = 0;
  if (how == 6) y[i] = v * (1 + 0x1p-22f);
  if (how == 7) y[i] += v;
}
kernel void sum(global const float *x, global float *y, int how) {
  int i = get_global_id(0);
  float total = 0;
  for (int at = 0; at < 64; at++) total += x[i * 64 + (how ? 63 - at : at)];
  y[i] = total;
}
kernel void bytes(global const uchar *x, global char *y, int how) {
  int i = get_global_id(0);
  if (how == 0) ((global float *)y)[i] = ((global const float *)x)[i];
  else if (how == 1 || i != 70) y[i] = x[i];
}
"""
X = {"name": "x", "role": "input", "type": "float", "count": "n"}
Y = {"name": "y", "role": "output", "type": "float", "count": "n"}
COUNT = 4096


def entry(name, how, reference="none", reference_how=0, x=X, y=Y, **keys):
    if reference not in ("none", None):
        reference = {"entry": reference,
                     "args": ["x", "y", {"type": "int", "value": reference_how}]}
    return {"benchmark": "kernel", "source": "checks.cl", "entry": name, "sizes": COUNT,
            "global": "n", "local": 64, "args": [x, y, {"type": "int", "value": how}],
            "reference": reference, **keys}


@pytest.fixture(autouse=True)
def source(runner):
    runner.write("checks.cl", KERNELS)


def saved(runner, name, array):
    np.save(runner.folder / name, array.astype("float32"))
    return f"{name}.npy"


@pytest.mark.parametrize("by_file", [False, True])
def test_large_elements_do_not_hide_errors_in_small_ones(runner, by_file):
    small, at = np.random.default_rng(1).uniform(1, 2, COUNT), np.arange(COUNT)
    outputs = [(np.where(at == 5, 1e12, small), 2), (np.where(at % 10, 1e12 * small, small), 2),
               (np.logspace(2, 30, COUNT), 2), (np.where(at % 100, 0, 1e12 * small), 3)]
    entries = []
    for number, (values, mistake) in enumerate(outputs):
        path = saved(runner, f"x{number}", values)
        against = {"reference": None, "expected": {"y": path}} if by_file else {"reference": "copy"}
        entries += [entry("vary", how, inputs={"x": path}, **against) for how in (mistake, 6)]
    assert column(runner.rows(*entries, expect=1), "status") == ["mismatch", "ok"] * len(outputs)


def test_sums_that_cancel_pass(runner):
    terms = np.random.default_rng(2).normal(size=(COUNT, 64)).astype("float32")
    balanced = terms.copy()
    balanced[::2] -= balanced[::2].mean(axis=1, keepdims=True)  # half are only rounding error
    x = {**X, "count": "64 * n"}
    assert_ok(runner.rows(
        entry("sum", 1, "sum", x=x),
        entry("sum", 1, "sum", x=x, inputs={"x": saved(runner, "balanced", balanced)}),
        entry("sum", 1, None, x=x, inputs={"x": saved(runner, "x", terms)},
              expected={"y": saved(runner, "y", terms.sum(axis=1, dtype="float64"))})))


@pytest.mark.parametrize("settings", [{"memory": "copy"}, {"memory": "svm", "scope": "kernel"}])
def test_an_output_must_be_written_even_with_no_reference(runner, settings):
    chars = {"x": {**X, "type": "uchar"}, "y": {**Y, "type": "char"}}
    rows = runner.rows(entry("vary", 4), entry("vary", 7), entry("bytes", 2, **chars),
                       entry("vary", 6), entry("bytes", 1, **chars), expect=1, **settings)
    assert column(rows, "status") == ["mismatch"] * 3 + ["unverified"] * 2
    for row, first, count in zip(rows, (70, 0, 70), (2, COUNT, 1)):
        assert f"y[{first}] was not written" in row["reason"]
        assert f"{count} of {COUNT} elements" in row["reason"]


def test_a_kernel_that_is_its_own_reference_is_unverified(runner):
    runner.write("twin.cl", KERNELS)
    rows = runner.rows(entry("vary", 6, "vary", 6),
                       {**entry("vary", 6), "reference": {"source": "twin.cl"}},
                       entry("sum", 1, "sum", x={**X, "count": "64 * n"}))
    assert [(row["status"], row["check"]) for row in rows] == [
        ("unverified", "none"), ("unverified", "none"), ("ok", "full")]


def test_nan_passes_only_where_the_reference_computed_it(runner):
    some, wrong, every, unwritten = runner.rows(
        entry("vary", 1, "copy", 1), entry("vary", 1, "copy"),
        entry("vary", 1, "copy", 1, x={**X, "range": [-2, -1]}),
        entry("vary", 0, "copy", 1, x={**X, "fill": "1 - 2 * (i % 2)"}),
        expect=1)
    assert (some["status"], wrong["status"]) == ("ok", "mismatch")
    assert every["status"] == "error" and "give the inputs a range" in every["reason"]
    assert f"{COUNT} of {COUNT} elements" in unwritten["reason"]


def test_a_changed_input_is_named(runner):
    *stale, uploaded = runner.rows(
        entry("vary", 5, "copy", scope="kernel"), entry("vary", 5, scope="kernel", memory="uma"),
        entry("vary", 5, "copy", x={**X, "role": "constant"}), entry("vary", 5, "copy"),
        iterations=3, expect=1)
    for row in stale:
        assert row["status"] == "mismatch"
        assert row["reason"].startswith("the kernel changed its input x; give it role: in-out")
    assert_ok([uploaded])


def test_a_mismatch_gives_cause_coordinates_count_and_expected_values(runner):
    row, = runner.rows(entry("vary", 4, "copy", y={**Y, "count": None, "shape": [128, 32]}),
                       options=["--dump", "dump"], expect=1)
    assert row["reason"].startswith("y[2, 6] is ") and "it was not written" in row["reason"]
    assert f"2 of {COUNT} elements" in row["reason"]
    x, expected = (np.load(runner.folder / f"dump/1/{name}.npy") for name in ("x", "y.expected"))
    assert np.array_equal(expected, x.reshape(128, 32))


def test_a_char_pointer_takes_any_buffer(runner):
    assert_ok(runner.rows(entry("bytes", 0, "copy")))


def test_arguments_are_checked_through_typedefs(runner):
    runner.write("types.cl", """
        typedef double real;
        typedef float int32_like;
        typedef struct { float weights[14]; } table;
        typedef global real *reals;
        kernel void copy(reals x, global int32_like *y, int32_like a, constant table *t) {
          y[0] = x[0] * a + t->weights[13];
        }
        kernel void by_value(global float *y, table t) { y[0] = t.weights[0]; }""")
    one = {"count": 1}
    right = [{**X, **one, "type": "double"}, {**Y, **one}, {"type": "float", "value": 2},
             {**X, "name": "t", "count": 14}]
    mistakes = [(0, {"type": "float"}, "x' (8 bytes of double)"),
                (1, {"type": "int"}, "y' (4 bytes of float), but is given the int buffer y"),
                (2, {"type": "int"}, "'int32_like a' (4 bytes of float), but is given the int 2"),
                (3, {"count": 2}, "t' (56 bytes)")]
    base = {"benchmark": "kernel", "source": "types.cl", "entry": "copy", "global": 1,
            "reference": "none"}
    fine, by_value, *rows = runner.rows(
        {**base, "args": right},
        {**base, "entry": "by_value", "args": [right[1], {"type": "long", "value": 1}]},
        *({**base, "args": [*right[:at], {**right[at], **change}, *right[at + 1:]]}
          for at, change, _ in mistakes), expect=1)
    assert fine["status"] == "unverified"
    assert "'table t' (56 bytes), but is given the long 1" in by_value["reason"]
    for row, (_, _, reason) in zip(rows, mistakes):
        assert row["status"] == "error" and reason in row["reason"], row["reason"]


def test_include_folders_and_any_label_survive_tuning(runner):
    label = "a\ufffe\uffff \u2028 \x85\ufeff\"b"
    runner.write("in/headers/kernels.h", SOURCE_TEXT)
    runner.write("in/own.cl", "#include <kernels.h>\n")
    runner.write("in/suite.yaml", yaml.safe_dump({"benchmarks": [{
        **SCALE, "build_options": "-DA=1 -I headers", "label": label, "variant": "null",
        "tuning": {"UNUSED": [1]}, "iterations": 1}]}))
    (runner.folder / "out").mkdir()
    runner("tune", "in/suite.yaml", "-o", "out/tuned.yaml")
    for suite in ("in/suite.yaml", "out/tuned.yaml"):
        row, = read_rows(runner(suite, "-o", "-").stdout)
        assert (row["status"], row["label"], row["variant"]) == ("ok", label, "null")
