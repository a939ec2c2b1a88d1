"""Users' own kernels as `check` reads them, with no device."""
import re

import pytest
import yaml

from harness import SOURCE
from own_kernels import A, LEN, SCALE, SOURCE_TEXT, X, Y, without
from test_schemas import SUITE, assert_valid

GUIDE = (SOURCE / "docs" / "extending.md").read_text(encoding="utf-8")


@pytest.fixture(autouse=True)
def sources(runner):
    for name in ("own.cl", "saxpy.cl", "blur.cl"):
        runner.write(name, SOURCE_TEXT)


def cases(runner, *entries, options=(), **defaults):
    return runner("check", runner.suite(*entries, **defaults), *options).stdout.splitlines()


def refusal(runner, entry):
    shown = runner("check", runner.suite(entry), expect=2).stderr
    assert re.search(r"suite\.yaml:\d+:\d+: ", shown), shown
    return shown


def test_the_guide_and_the_description_meet_parser_and_schema(runner):
    pasted = runner("describe", "kernel").stdout.split("to paste:\n")[1]
    for text in [pasted, *re.findall(r"```yaml\n(.*?)```", GUIDE, re.S)]:
        assert assert_valid(runner, text).startswith("kernel ")


@pytest.mark.parametrize("defaults, entry", [
    ({"params": {"OWN": 2}}, {**SCALE, "params": {"OWN": 1}}),
    ({**SCALE, "tuning": {"OWN": 2}}, {"params": {"OTHER": 1}})])
def test_defaults_may_have_a_kernels_own_names(runner, defaults, entry):
    suite = runner.suite(entry, **defaults)
    assert "OWN=" in assert_valid(runner, suite.read_text())


@pytest.mark.parametrize("change", [
    {"args": [{**X, "role": "inptu"}]}, {"args": [{**X, "lenght": 1}]}, {"work": {"flop": 1}},
    {"reference": {"entyr": "plain"}}, {"launches": [{"source": "own.cl"}]}, {"plugin": "a.so"},
    {"benchmark": "dot"}, {"memory": "umma"}, {"inputs": ["x.npy"]}])
def test_wrong_entries_fail_parser_and_schema(runner, change):
    assert not SUITE.is_valid({"benchmarks": [{**SCALE, **change}]})
    refusal(runner, {**SCALE, **change})


@pytest.mark.parametrize("expression, value", [
    ("2 + 3 * 4 - -1", 15), ("(2 + 3) * 4 / 8 * 2", 5), ("N % 7", 6), ("10 - 3 - 2", 5),
    ("round_up(n, 64)", 1024), ("div_up(n, 64)", 16), ("min(n, 3) + max(n, 3)", 1003),
    ("pow(2, ceil(log2(n)))", 1024), ("floor(sqrt(abs(-n)))", 31), ("1K + 2.5e+1 + 1.0f", 1050)])
def test_expressions(runner, expression, value):
    assert f"global is {value}," in refusal(runner, {**SCALE, "global": expression, "local": 9973})


@pytest.mark.parametrize("change, message", [
    ({"global": "nn"}, "unknown name 'nn'; did you mean 'n'"),
    ({"global": "i"}, "unknown name 'i'"),
    ({"global": "k", "sizes": "4x4"}, "unknown name 'k'"),
    ({"global": "roundup(n, 16)"}, "did you mean 'round_up'"),
    ({"global": "n / (n - 1000)"}, "division by zero (in the case 1000)"),
    ({"global": "round_up(n, 0)"}, "division by zero"),
    ({"global": "pow(n, 6) % 7"}, "overflow"),
    ({"global": "sqrt(-n)"}, "sqrt has no value"),
    ({"global": "n / 3"}, "no whole number"),
    ({"global": "n - n"}, "1 or more"),
    ({"global": "n"}, "write round_up(n, 16)"),
    ({"global": "2n"}, "write a product with *"),
    ({"global": "n ^ 2"}, "pow(a, b)"),
    ({"global": "(n"}, "expected ')' at the end"),
    ({"global": "min(n)"}, "a second argument"),
    ({"global": "(" * 5000 + "n"}, "nesting is past the limit"),
    ({"global": [16, 1]}, "local has 1 dimensions, but global has 2"),
    ({"global": [1, 1, 1, 1]}, "one to three"),
    ({"global": "way", "params": {"way": "fast"}}, "needs a number"),
    ({"sizes": "4G"}, "outside its type's range"),
    ({"params": {"n": 4}}, "no parameter or knob can have that name"),
    ({"params": {"a b": 4}}, "a name as in C"),
    ({"params": {"p": 1}, "tuning": {"p": 1}}, "both params and tuning"),
    ({"params": {f"p{at}": 1 for at in range(17)}}, "limit of 16"),
    ({"precision": "fp64"}, "only fp32"),
    ({"sizes": None}, "need 'sizes'"),
    ({"source": None}, "needs 'source"),
    ({"source": "absent.cl"}, "cannot read"),
    ({"entry": None}, "needs 'entry"),
    ({"reference": None}, "or else say reference: none"),
    ({"reference": {"global": 16}}, "needs 'entry"),
    ({"args": [X, {**Y, "role": "input"}]}, "nothing to check"),
    ({"args": [X, X]}, "already an argument called x"),
    ({"args": [X, {**Y, "name": "X"}]}, "more than letter case"),
    ({"args": [without(X, "role")]}, "needs a role and a count"),
    ({"args": [without(X, "count")]}, "a count or a shape"),
    ({"args": [{**X, "type": "flaot"}]}, "did you mean 'float'"),
    ({"args": [{**X, "type": "uint8"}]}, "a vector in OpenCL"),
    ({"args": [{**Y, "range": [1, -1]}]}, "counts upward"),
    ({"args": [{**Y, "type": "uchar", "range": [0, 256]}]}, "0 to 255"),
    ({"args": [{**Y, "role": "output", "fill": 0}]}, "starts with values"),
    ({"launches": [{"args": ["x", "z"]}]}, "unknown argument 'z'"),
], ids=lambda each: each if isinstance(each, str) else "")
def test_mistakes_are_located(runner, change, message):
    assert message in refusal(runner, {**SCALE, **change})


def test_mistakes_in_sources_are_located(runner):
    runner.write("own.cl", '// #include "gone.h"\n#ifdef HOST\n#include "gone.h"\n#endif\n')
    assert cases(runner, SCALE)
    runner.write("own.cl", '\n#include "gone.h"\n')
    assert "own.cl:2:1: cannot find" in runner("check", "suite.yaml", expect=2).stderr
    runner.write("own.cl", SOURCE_TEXT.encode("utf-16"))
    assert "save it as UTF-8" in refusal(runner, SCALE)
    for level in range(15):
        runner.write(f"{level}.h", f'#include "{level + 1}.h"\n' * 10)
    runner.write("15.h", "")
    assert "past the limit" in runner("check", runner.suite({**SCALE, "source": "0.h"}),
                                      expect=2).stderr


def test_other_spellings_of_roles_and_types(runner):
    other = {**SCALE, "args": [{**X, "type": "FP32"}, {**Y, "role": "inout"}, A, LEN]}
    assert cases(runner, other) == cases(runner, SCALE)


def test_calls_need_no_quotes_between_brackets(runner):
    text = yaml.safe_dump({"benchmarks": [{**SCALE, "global": "G", "local": [8, 1],
                                           "reference": "R"}]})
    text = text.replace("G", "[round_up(max(n,16), 8), min(1, 2)]").replace(
        "R", "{global: round_up(max(n,16), 16), entry: plain}")
    assert runner("check", runner.write("calls.yaml", text)).stdout


def test_defaults_and_options_know_a_kernels_own_names(runner):
    entry = {**SCALE, "params": {"gain": 2, "way": ["a", "b"]}, "local": "lanes",
             "args": [X, Y, {**A, "value": "gain"}, LEN]}
    shared = {"tuning": {"lanes": [4, 8]}, "params": {"k": 5}, "variant": ["naive", "tuned"],
              "exclude": {"lanes": 4, "way": "b"}}
    assert cases(runner, entry, {"benchmark": "conv2d"}, **shared, options=[
        "--set", "params.gain=0.5", "--filter", "way=b", "--filter", "variant=own:scale"]) == [
        "kernel own:scale fp32 1000 gain=0.5 way=b copy end-to-end warm [lanes=8]"]
    assert "did you mean 'gain'" in runner("check", "suite.yaml", "--set", "params.gian=1",
                                           expect=2).stderr


def test_defaults_may_hold_the_definition(runner):
    lines = cases(runner, {"entry": "scale"}, {"entry": "careless", "variant": "mine"},
                  {"entry": "scale", "sizes": "4x6"}, {"benchmark": "dot"},
                  **SCALE, params={"unnamed": 1})
    assert [line.split()[1:5] for line in lines] == [
        ["own:scale", "fp32", "1000", "unnamed=1"], ["mine", "fp32", "1000", "unnamed=1"],
        ["own:scale", "fp32", "4x6", "unnamed=1"], ["tuned", "fp32", "1000", "copy"]]
