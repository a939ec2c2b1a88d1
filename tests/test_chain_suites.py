"""Chains in suites: what stages take from their input and from the chain, and what is refused."""
import numpy as np
import pytest
import yaml

from test_schemas import assert_valid

FRAME = {"benchmark": "conv2d", "sizes": "60x80"}
CAMERA = {"benchmark": "preprocess", "sizes": "60x80", "params": {"rows": 16, "columns": 24}}
OWN = {"benchmark": "kernel", "source": "own.cl", "entry": "own", "global": 1, "reference": "none"}


def chain(*stages, **keys):
    return {"benchmark": "chain", **keys,
            "stages": [{"benchmark": each} if isinstance(each, str) else each for each in stages]}


def own(**buffer):
    return {**OWN, "args": [{"name": "x", "role": "input", "type": "float", **buffer},
                            {"name": "y", "role": "output", "type": "float", **buffer}]}


def cases(runner, *entries, options=(), **defaults):
    """Each case's line, from its variant to its params, and any pinned knobs."""
    runner.write("own.cl", "kernel void own() {}")
    lines = runner("check", runner.suite(*entries, **defaults), *options).stdout.splitlines()
    return [line.removeprefix("chain ").replace(" copy end-to-end warm", "") for line in lines]


@pytest.mark.parametrize("stages, sizes", [
    ([FRAME, "maxpool", "relu"], ["30x40"]),
    ([FRAME, "gemm"], ["60x80x80"]),
    ([FRAME, {"benchmark": "gemm", "sizes": "60x7x80"}, "softmax"], ["60x7"]),
    ([FRAME, "vecmul"], [4800]),
    ([{"benchmark": "fft2d", "sizes": "8x32"}, "fft"], [32]),
    ([FRAME, "conv-layer"], ["60x80"]),
    ([CAMERA, {"benchmark": "conv-layer", "params": {"stride": 2}}, "conv-layer"], ["8x12"]),
    ([CAMERA, "relu"], ["384x3"]),
    ([FRAME, own(count="h * w"), "conv2d"], ["60x80"]),
    ([FRAME, own(shape=["h + 2", "w + 4"])], ["58x76"]),
    ([FRAME, own(shape=["2 * h", "4 * w"])], ["30x20"]),
    ([FRAME, own(count="n", type="float4")], [1200]),
    ([{"benchmark": "fft", "sizes": 64}, own(count="2 * n"), "fft"], [64]),
])
def test_a_stage_takes_the_shape_that_it_is_given(runner, stages, sizes):
    """To state the size that is implied changes nothing."""
    last = stages[-1] if isinstance(stages[-1], dict) else {"benchmark": stages[-1]}
    assert cases(runner, chain(*stages)) == cases(runner, chain(*stages[:-1],
                                                                {**last, "sizes": sizes}))


def test_params_name_all_that_is_not_implied(runner):
    assert cases(runner, chain(CAMERA, "conv-layer", {"benchmark": "gemm", "sizes": "384x5x32"},
                               "relu", {"benchmark": "relu", "build_options": "-DA -DB"})) == [
        "tuned fp32 60x80 stages=preprocess+conv-layer+gemm+relu+relu#2 preprocess.columns=24 "
        "preprocess.rows=16 conv-layer.channels=3 gemm.size=384x5x32 relu#2.build_options=-DA,-DB"]
    cube = {"benchmark": "conv-layer", "sizes": "8x8", "params": {"filters": 8}}
    assert cases(runner, chain(cube, "conv-layer"))[0].endswith(" conv-layer#2.channels=8")
    assert cases(runner, chain({**FRAME, "precision": "fp16"}, "relu"),
                 precision=["fp32", "fp64"]) == ["tuned fp16 60x80 stages=conv2d+relu"]


def test_lists_are_axes_and_an_inherited_one_is_shared(runner):
    entry = chain("conv2d", {"benchmark": "conv2d", "variant": ["naive", "tuned"]}, sizes=64,
                  precision=["fp16", "fp32"], params={"k": [5, 7]},
                  exclude={"k": 7, "precision": "fp16"})
    assert cases(runner, entry) == [
        f"{variant} {precision} 64x64 stages=conv2d+conv2d#2 conv2d.k={k} conv2d#2.k={k}"
        for k, precision in ((5, "fp16"), (5, "fp32"), (7, "fp32"))
        for variant in ("tuned+naive", "tuned")]
    assert assert_valid(runner, yaml.safe_dump({"benchmarks": [entry]}))


def test_set_and_filter_reach_the_stages(runner):
    entries = (chain({**FRAME, "params": {"k": [3, 5]}}, "conv2d"), chain(FRAME, "relu"))

    def picked(*options):
        return [line.split("stages=")[1] for line in cases(runner, *entries, options=options)]
    assert picked("--filter", "k=5") == picked("--filter", "conv2d.k=5") == picked(
        "--filter", "params=stages=conv2d+conv2d#2 conv2d.k=5") == ["conv2d+conv2d#2 conv2d.k=5"]
    assert picked("--filter", "stages=conv2d+relu", "--filter", "size=32", "--set", "sizes=32",
                  "--set", "tuning.relu.width=2") == ["conv2d+relu [relu.width=2]"]
    assert picked("--set", "params.conv2d#2.k=7")[0] == "conv2d+conv2d#2 conv2d#2.k=7"


def test_a_value_that_a_stage_lacks_skips_the_chain(runner):
    line, = cases(runner, chain({"benchmark": "relu", "sizes": 8}, "softmax"), precision="int32")
    assert "# skipped: softmax does not offer precision int32" in line


def test_the_longest_chain_has_more_knobs_than_a_case(runner):
    stages = [FRAME, *["relu"] * 30, {"benchmark": "relu", "tuning": {"width": 2}}]
    assert cases(runner, chain(*stages))[0].endswith("+relu#31 [relu#31.width=2]")


FIRST = "{benchmark: relu, sizes: 60x80}"
IMAGE = ("{benchmark: kernel, source: own.cl, entry: own, global: 1, reference: none, args: "
         "[{name: x, role: in-out, image: 2d, channels: r, type: float, shape: [h, w]}]")


@pytest.mark.parametrize("keys, culprit, message", [
    (f"stages: [{FIRST}, {{benchmark: lrn, sizes: 80x60}}]", "80x60",
     "relu gives y as fp32 60x80, but lrn takes x as fp32 80x60"),
    (f"stages: [{FIRST}, {{benchmark: lrn, precision: fp16}}]", "{benchmark: lrn",
     "relu gives y as fp32 60x80, but lrn takes x as fp16 60x80"),
    ("stages: [{benchmark: relu, sizes: 64}, {benchmark: fft2d}]", "{benchmark: fft2d",
     "relu gives y as fp32 64x64, but fft2d takes x as complex fp32 64x64"),
    (f"stages: [{FIRST}, {{benchmark: maxpool, params: {{window: 70}}}}]", "{benchmark: maxpool",
     "relu gives y as fp32 60x80, but maxpool cannot be 60x80 window=70: the image must"),
    (f"stages: [{FIRST}, {IMAGE}}}]", "{benchmark: kernel", "but own takes x as an image, 2d r"),
    (f"stages: [{IMAGE}, sizes: 8x8}}, {IMAGE}, variant: b}}]", None, "in place"),
    (f"stages: [{FIRST}, {{benchmark: memory-latency}}]", "{benchmark: memory", "has no input"),
    (f"stages: [{FIRST}, {{benchmark: lrn, inputs: {{x: x.npy}}}}]", "x.npy", "gets x from relu"),
    (f"stages: [{FIRST}, {{benchmark: lrn, inputs: {{z: x.npy}}}}]", "x.npy", "input buffer 'z'"),
    ("label: a", "{benchmark: chain", "a chain needs a list under stages"),
    ("stages: []", "[]", "a chain needs a list under stages"),
    ("stages: relu", "relu", "list"),
    ("stages: [relu]", "relu", "a stage takes keys"),
    ("stages: [{sizes: 8}]", "{sizes", "this stage needs 'benchmark: NAME'"),
    ("stages: [{benchmark: reul}]", "reul", "did you mean 'relu'"),
    ("stages: [{benchmark: Chain}]", "Chain", "a stage cannot be a chain"),
    ("stages: [{benchmark: relu, rate: 30}]", "30", "rate is for the whole chain"),
    ("stages: [{benchmark: conv2d, params: {k: 4}}]", "4", "odd"),
    (f"stages: [{FIRST}], params: {{k: 3}}", "k: 3", "no stage of this chain has the parameter"),
    (f"stages: [{FIRST}], tuning: {{lrn.width: 2}}", "lrn.", "no stage of this chain has the knob"),
    (f"stages: [{FIRST}], entry: own", "own", "entry is for 'benchmark: kernel'"),
    (f"stages: [{f'{FIRST}, ' * 32}{{benchmark: lrn}}]", "{benchmark: lrn", "limit of 32 stages"),
    (f"stages: [{'{benchmark: relu, variant: [naive, tuned]}, ' * 30}]", "{benchmark: chain",
     "limit of 20000 stages"),
], ids=lambda value: value[-30:] if value else "")
def test_a_mistake_is_located(runner, keys, culprit, message):
    runner.write("own.cl", "kernel void own() {}")
    np.save(runner.folder / "x.npy", np.zeros((60, 80), np.float32))
    line = f"benchmarks: [{{benchmark: chain, {keys}}}]"
    shown = runner("check", runner.write("bad.yaml", line), expect=2).stderr
    assert message in shown
    assert f"bad.yaml:1:{f'{line.index(culprit) + 1}:' if culprit else ''}" in shown


def test_only_a_chain_has_stages(runner):
    shown = runner("check", runner.suite({**FRAME, "stages": [FRAME]}), expect=2).stderr
    assert "stages is for 'benchmark: chain', not for conv2d" in shown


def test_the_entry_that_describe_shows(runner):
    assert assert_valid(runner, runner("describe", "chain").stdout.split("to paste:\n")[1])
