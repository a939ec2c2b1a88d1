"""runner init: the suite that it writes is valid, runs at once, and says what it guessed."""
import pytest
import yaml

from harness import assert_ok, read_rows
from test_schemas import assert_valid

KERNELS = """
typedef float4 colour;
typedef struct { float gain; int2 size; /* a } here */ uchar flags[3]; } settings;
typedef struct { settings inner; int more; } nested;
struct point { float3 at; unsigned int id, parent; };

kernel void gather(global const char *bytes, global const int *order, global const half *scales,
                   global colour *on, constant float *table, int len, ulong src_offset, float a) {
  int i = get_global_id(0);
  global const float *x = (global const float *)(bytes + src_offset);
  if (i < len)
    on[i] = a * x[order[i]] + vload_half(i, scales) + table[i];
}

kernel void product(int M, int N, int K, global const float *A, global const float *a,
                    global float *C, int ldc) {
  int column = get_global_id(0), row = get_global_id(1);
  float sum = 0;
  for (int k = 0; k < K; k++)
    sum += A[row * K + k] * a[k * N + column];
  C[row * ldc + column] = sum;
}

kernel void paint(read_only image2d_t photo, sampler_t lookup, write_only image2d_t result) {
  int2 at = (int2)(get_global_id(0), get_global_id(1));
  write_imagef(result, at, convert_float4(read_imageui(photo, lookup, at) & 255));
}

__attribute__((reqd_work_group_size(24, 1, 1)))
kernel void shift(global struct point *points, settings given, nested rest, local float *tile) {
  tile[get_local_id(0)] = points[get_global_id(0)].at.x;
  barrier(CLK_LOCAL_MEM_FENCE);
  points[get_global_id(0)].at.y = given.gain * tile[23 - get_local_id(0)] + rest.more;
}
"""


def made_and_run(runner, *arguments, path="suite.yaml"):
    """Returns the entry, with its arguments by name."""
    runner("init", *arguments, "-o", path)
    assert_ok(rows := read_rows(runner(path, "--set", "iterations=1", "-o", "-").stdout))
    assert rows[0]["check"] == "unoptimized"
    entry, = yaml.safe_load((runner.folder / path).read_text())["benchmarks"]
    return {**entry, "args": {each.pop("name"): each for each in entry["args"]}}


@pytest.fixture(name="suite_for")
def fixture_suite_for(runner):
    def suite_for(entry):
        runner.write("all.cl", b"\xef\xbb\xbf" + KERNELS.replace("\n", "\r\n").encode())
        made = made_and_run(runner, "all.cl", "--entry", entry)
        text = (runner.folder / "suite.yaml").read_text()
        assert assert_valid(runner, text)
        assert all("# guess: " in line for line in text.splitlines() if "- {name" in line)
        return made
    return suite_for


def test_buffers_and_numbers(suite_for):
    assert suite_for("gather")["args"] == {
        "bytes": {"role": "input", "type": "float", "count": "n"},
        "order": {"role": "input", "type": "int", "count": "n", "range": [0, "n - 1"]},
        "scales": {"role": "input", "type": "half", "count": "n"},
        "on": {"role": "in-out", "type": "float4", "count": "n"},
        "table": {"role": "constant", "type": "float", "count": "n"},
        "len": {"type": "int", "value": "n"},
        "src_offset": {"type": "ulong", "value": 0},
        "a": {"type": "float", "value": 0.5}}


def test_a_matrix_product_gets_a_square(suite_for):
    made = suite_for("product")
    assert made["global"] == ["w", "h"]
    assert [made["args"][name]["value"] for name in ("M", "N", "K", "ldc")] == list("hwww")


def test_images(suite_for):
    args = suite_for("paint")["args"]
    assert [(args[name]["role"], args[name]["type"]) for name in ("photo", "result")] == [
        ("input", "uint"), ("output", "float")]


def test_structs_and_a_required_group(suite_for):
    made = suite_for("shift")
    assert made["local"] == [24] and made["args"]["tile"]["count"] == 24
    assert [[field["name"] for field in made["args"][name]["fields"]]
            for name in ("points", "given", "rest")] == [
        ["at", "id", "parent"], ["gain", "size", "flags"], ["words"]]


def test_macros_and_paths_hold_from_where_the_suite_is_saved(runner):
    source = 'a: b/#1 "x".cl'
    runner.write(source, '#include "gain.h"\nkernel void k(global real *y) {\n'
                         "  y[get_global_id(0)] *= GAIN * FACTOR;\n}\n")
    runner.write("headers/gain.h", "#define GAIN 3\n")
    runner.write("out/keep", "")
    options = [source, "--build-options", "-I headers"]
    refusal = runner("init", *options, expect=2).stderr
    assert '"x".cl:3:' in refusal and "-D FACTOR=VALUE" in refusal
    made = made_and_run(runner, *options, "-D", "FACTOR=0.5f", path="out/suite.yaml")
    assert made["source"] == f"../{source}" and made["args"]["y"]["type"] == "real"
    printed = runner("init", *options, "-DFACTOR=0.5f")
    assert not printed.stderr
    runner.write("out/printed.yaml", printed.stdout)
    runner("check", "out/printed.yaml")
    assert "--force" in runner("init", *options, "-o", "out/suite.yaml", expect=2).stderr


@pytest.mark.parametrize("arguments, said", [
    (["all.cl"], "choose one with --entry: gather, product, paint, shift"),
    (["all.cl", "--entry", "Paint"], "no kernel called Paint; it has gather,"),
    (["absent.cl"], "runner: cannot read absent.cl")])
def test_refusals(runner, arguments, said):
    runner.write("all.cl", KERNELS)
    done = runner("init", *arguments, expect=2)
    assert said in done.stderr and not done.stdout
