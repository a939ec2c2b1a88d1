"""The suite language, as `runner check` shows it."""
import os

import pytest

CLEAN = """\
suite: sample
defaults:
  memory: [copy, uma]
benchmarks:
  - benchmark: conv2d
    sizes: [1024x768, 64]
    params: {k: 5}
    tolerance: 0.0001
    label: проба 試験
  - benchmark: transfer
    sizes: 67108864
"""


def cases(runner, text, *options):
    return runner("check", runner.write("suite.yaml", text), *options).stdout.splitlines()


def column(lines, number):
    return [line.split()[number] for line in lines]


def refusal(runner, text, *options):
    runner.write("suite.yaml", text)
    done = runner("check", "suite.yaml", *options, expect=2)
    assert done.stdout == ""
    return done.stderr


def entry(keys, benchmark="gemm"):
    return f"benchmarks:\n- {{benchmark: {benchmark}, {keys}}}\n"


def test_lines_and_count(runner):
    keys = 'size: 4K, variant: naive, tuning: {group: 64}, scope: kernel, label: "a\\e[2J\\nb"'
    done = runner("check", runner.write("a.yaml", entry(keys, "dot")))
    assert done.stdout == 'dot naive fp32 4096 copy kernel warm [group=64] "a\\u001b[2J\\nb"\n'
    assert done.stderr == "1 case\n"


@pytest.mark.parametrize("written, sizes", [
    ("[64K, 16Mi, 256MiB, 1 gb, 1e6, 010, 1.5k, '7']",
     [2**16, 2**24, 2**28, 2**30, 10**6, 10, 1536, 7]),
    ("[1K, 1024, 2, 1KiB]", [1024, 2]),
    ("[256,512]", [256, 512]),
    ("{from: 1K, to: 5K, times: 2}", [1024, 2048, 4096]),
    ("{from: 1, to: 1000, times: 10}", [1, 10, 100, 1000]),
    ("{from: 1, to: 5, times: 1.5}", [1, 2, 3, 5]),
    ("[9, {from: 3, to: 10, plus: 3}]", [9, 3, 6]),
    ("9007199254740992", [2**53]),
])
def test_sizes(runner, written, sizes):
    assert column(cases(runner, entry(f"sizes: {written}", "dot")), 3) == list(map(str, sizes))


def test_steps_of_a_tenth_are_spelled_as_people_write_them(runner):
    lines = cases(runner, entry("params: {alpha: {from: -0.3, to: 0.3, plus: 0.1}}"))
    assert column(lines, 4) == [f"alpha={tenths / 10:g}" for tenths in range(-3, 4)]


def test_anchors_and_merges(runner):
    lines = cases(runner, """
x-one: &one {sizes: 1, memory: uma}
X-two: &two {<<: *one, SIZES: 2, precision: fp16}
benchmarks:
- {<<: [*two, *one], benchmark: dot}
- {size: 3, <<: *two, benchmark: dot, memory: map}
""")
    assert [line.split()[2:5] for line in lines] == [["fp16", "2", "uma"], ["fp16", "3", "map"]]


@pytest.mark.parametrize("change", [
    lambda text: b"\xef\xbb\xbf" + text.encode(),
    lambda text: text.replace("\n", "\r\n"),
    lambda text: text.replace("\n", "\r\n").encode("utf-16"),
    lambda text: b"\xfe\xff" + text.encode("utf-16-be"),
    lambda text: "".join(letter.upper() if letter.isascii() else letter for letter in text),
    lambda text: "---\n" + text + "---\n# nothing\n",
    lambda text: text.replace("k: 5", 'k: "5"').replace("0.0001", "1.0E-04"),
    lambda text: text.replace("67108864", "64 MiB").replace("1024x768", "1 K x 768"),
    lambda text: text.replace("1024x768", "1024×768").replace("sizes", "size"),
    lambda text: text.replace("  - benchmark: t", "  -\n  - {}\n  - seed:\n    benchmark: t"),
])
def test_files_as_people_save_them(runner, change):
    assert cases(runner, change(CLEAN)) == cases(runner, CLEAN)


@pytest.mark.parametrize("text, place, cause", [
    ("", "1:1", "empty"),
    ("# nothing\n", "1:1", "empty"),
    ("benchmarks: []", "1:1", "no entries"),
    ("- benchmark: dot", "1:1", "'benchmarks'"),
    ("benchmark: dot", "1:1", "under 'benchmarks'"),
    ("benchmraks: []", "1:1", "did you mean 'benchmarks'"),
    ("benchmarks: [dot]", "1:14", "- benchmark: dot"),
    ("benchmarks:\n- benchmark:dot", "2:3", "space after the colon"),
    ("benchmarks:\n- sizes: 4", "2:3", "needs 'benchmark"),
    ("benchmarks:\n\t- benchmark: dot", "2:1", "tab"),
    ("benchmarks:\n- benchmark: dot\n\tsizes: 4", "3:1", "tab"),
    ("```yaml\n" + entry("size: 1"), "1:1", "Markdown fence"),
    ("suite:\xa0a\n" + entry("size: 1"), "1:7", "no-break space"),
    (entry("size: 1") + "---\n" + entry("size: 2"), "3:1", "second YAML document"),
    (entry("label: caf\xe9").encode("latin-1"), "2:32", "UTF-8"),
    (entry("sizes: [1"), "2:30", "invalid YAML"),
    (entry("size: 1", "gem"), "2:15", "did you mean 'gemm'"),
    (entry("itreations: 1"), "2:21", "did you mean 'iterations'"),
    (entry("alpha: 1"), "2:21", "under params"),
    (entry("seed: 1, SEED: 2"), "2:30", "repeated key"),
    (entry("size: 1, sizes: 2"), "2:30", "repeated key"),
    (entry("memory: [copy, umma]"), "2:36", "did you mean 'uma'"),
    (entry("memory: []"), "2:29", "empty list"),
    (entry("memory: [[copy]]"), "2:30", "flat list"),
    (entry("memory: {from: 1}"), "2:29", "takes a name"),
    (entry("variant: niave"), "2:30", "did you mean 'naive'"),
    (entry("precision: int32", "conv2d"), "2:34", "conv2d does not offer precision int32"),
    (entry("scope: kernel", "transfer"), "2:32", "does not offer scope kernel"),
    (entry("params: {alhpa: 1}"), "2:30", "did you mean 'alpha'"),
    (entry("params: {group: 64}", "dot"), "2:29", "belongs under tuning"),
    (entry("params: {k: 4}", "conv2d"), "2:35", "odd"),
    (entry("precision: int32, params: {alpha: [1, 0.5]}"), "2:59", "whole numbers"),
    (entry("iterations: [1, 2]"), "2:33", "single value"),
    (entry("iterations: 0"), "2:33", "from 1 to"),
    (entry("seed: 9007199254740993"), "2:27", "seed must be"),
    (entry("cooldown: 45F"), "2:31", "45C"),
    (entry("tolerance: {rle: 1}"), "2:33", "did you mean 'rel'"),
    (entry("tolerance: .nan"), "2:32", "tolerance must be"),
    (entry("tolerance: {rel: 0,001}"), "2:38", "comma"),
    ("defaults:\n  tolerance: 0,001", "2:14", "comma"),
    (entry("sizes: [1,024]"), "2:29", "comma"),
    (entry("sizes: [512, 16,384]"), "2:34", "comma"),
    (entry("sizes: 10.000"), "2:28", "is no size"),
    (entry("sizes: 0"), "2:28", "is no size"),
    (entry("sizes: 0x10"), "2:28", "is no size"),
    (entry("sizes: 4x4"), "2:28", "n or MxNxK"),
    (entry("sizes: 9007199254740993", "dot"), "2:27", "2^53"),
    (entry("sizes: 2M"), "2:28", "too large"),
    (entry("sizes: 4Gx4Gx1"), "2:28", "too large"),
    (entry("sizes: {from: 1, to: 9}"), "2:28", "times or plus"),
    (entry("sizes: {from: 9, to: 1, plus: 1}"), "2:42", "upward"),
    (entry("sizes: {from: 1, to: 9, times: 1}"), "2:52", "above 1"),
    (entry("exclude: [{varaint: naive}]"), "2:32", "did you mean 'variant'"),
    (entry("exclude: [{memory: umma}]"), "2:40", "did you mean 'uma'"),
    (entry("exclude: [{params: {k: 3}}]"), "2:41", "unknown gemm parameter"),
    (entry("<<: *absent"), "2:25", "no anchor"),
    (entry("label: &self [*self]"), "2:35", "no anchor"),
    (entry("label: !include other"), "2:28", "no tag"),
    (entry('label: "a\\0b"'), "2:28", "NUL"),
    ("defaults: {variant: niave}\n" + entry("variant: naive"), "1:21", "did you mean 'naive'"),
    ("defaults: {params: {k: 3}}\n" + entry("size: 1"), "1:21", "no benchmark in the suite"),
    ("defaults: {size: 4Gx4G}\n" + entry("seed: 1"), "1:18", "too large"),
    ("include: absent.yaml", "1:10", "cannot read absent.yaml"),
    ("include: ./suite.yaml", "1:10", "cycle"),
])
def test_mistakes_are_placed_and_named(runner, text, place, cause):
    message = refusal(runner, text)
    assert f"suite.yaml:{place}: " in message and cause in message, message


@pytest.mark.parametrize("option, value, cause", [
    ("--set", "memory", "KEY=VALUE"),
    ("--set", "memroy=uma", "did you mean 'memory'"),
    ("--set", "memory=copy,uma", "[a, b]"),
    ("--set", "memory=[copy", "invalid YAML"),
    ("--set", "params.alpha=2", "no benchmark in the suite"),
    ("--filter", "memory=umma", "did you mean 'uma'"),
    ("--filter", "presicion=fp32", "did you mean 'precision'"),
    ("--filter", "size=1,024", "comma"),
    ("--filter", "params=5", "NAME=VALUE"),
])
def test_wrong_options_are_quoted(runner, option, value, cause):
    message = refusal(runner, CLEAN, option, value)
    assert f"{option} {value}: " in message and cause in message, message


def test_no_case_left(runner):
    assert "--filter matches none" in refusal(runner, CLEAN, "--filter", "memory=svm")
    assert "'exclude' removes" in refusal(runner, entry("exclude: {memory: copy}"))


def test_messages_cannot_steer_a_terminal(runner):
    message = refusal(runner, entry('"\\e[2J\\n": 1'))
    assert "\\u001b[2J\\n" in message and message.count("\n") == 1


@pytest.mark.parametrize("benchmark, setting, reason", [
    ("conv2d", "precision: int32", "does not offer precision int32"),
    ("transfer", "variant: naive", "does not offer variant naive"),
    ("transfer", "scope: kernel", "does not offer scope kernel"),
    ("dot", "sizes: 640 x 480", "not 640x480"),
    ("gemm", "sizes: 16M", "too large for gemm"),
    ("gemm, precision: int32", "params: {alpha: 0.5}", "whole numbers"),
])
def test_inherited_values_skip(runner, benchmark, setting, reason):
    bare = entry("seed: 1", benchmark)
    for lines in (cases(runner, f"defaults: {{{setting}}}\n{bare}"),
                  cases(runner, bare, "--set", setting.replace(": ", "=", 1))):
        assert len(lines) == 1 and reason in lines[0].split("# skipped: ")[1]


def test_an_excluded_case_may_break_a_rule_but_a_filtered_one_may_not(runner):
    keys = "precision: [fp32, int32], params: {alpha: 0.5}"
    assert len(cases(runner, entry(keys + ", exclude: {precision: int32}"))) == 1
    assert "whole numbers" in refusal(runner, entry(keys), "--filter", "precision=fp32")


@pytest.mark.parametrize("filters, count", [
    (["Benchmark=CONV2D"], 4), (["size=64MiB,64"], 4), (["size=64x64", "memory=UMA"], 1),
    (["params.k=5"], 4), (["params=k=3,5"], 4), (["direction=to-device"], 2),
    (["params=blocking=1 direction=to-device"], 2), (["label=проба 試験"], 4), (["label="], 2),
    (["suite=sample", "scope=end-to-end", "cache=warm", "precision=fp32"], 6),
])
def test_filters(runner, filters, count):
    assert len(cases(runner, CLEAN, *(f"--filter={each}" for each in filters))) == count


def test_includes_are_relative_and_inherit_what_they_leave_unset(runner):
    runner.write("deep/inner.yaml", "defaults: {size: 2}\n" + entry("seed: 1", "dot"))
    runner.write("deep/middle.yaml", "include: inner.yaml\ndefaults: {precision: fp16}")
    text = "defaults: {size: 9, memory: map}\n" + entry("seed: 1", "dot") + \
        "include: [deep/middle.yaml]"
    assert [line.split()[2:5] for line in cases(runner, text)] == [
        ["fp16", "2", "map"], ["fp32", "9", "map"]]
    assert column(cases(runner, text, "--filter", "suite=inner"), 3) == ["2"]


def aliases(width, first, use):
    return f"x-0: &a0 {first}\n" + "".join(
        f"x-{n}: &a{n} {use % ', '.join([f'*a{n - 1}'] * width)}\n" for n in range(1, 30))


@pytest.mark.parametrize("make, limit", [
    (lambda: aliases(9, "[a]", "[%s]"), "1500000 values"),
    (lambda: aliases(9, "{a: 1}", "{<<: [%s]}"), "1500000 values"),
    (lambda: "[" * 100000, "32 levels"),
    (lambda: "#" * (16 * 2**20 + 1), "16 MiB"),
    (lambda: entry("label: " + "a" * 20000), "16384 bytes"),
    (lambda: entry("sizes: {from: 1, to: 1e15, plus: 1}", "dot"), "1000000 cases"),
    (lambda: entry("sizes: {from: 1, to: 125001, plus: 1}, memory: all"), "1000000 cases"),
    (lambda: "benchmarks: [" + "{}, " * 200001 + "]", "200000 entries"),
    (lambda: entry("sizes: &s {from: 1, to: 8000, plus: 1}, exclude: {size: *s}"), "50000000"),
])
def test_limits(runner, make, limit):
    assert limit in refusal(runner, make())


@pytest.mark.parametrize("files, width, limit", [(20, 1, "16 levels"), (12, 2, "1000 suite files")])
def test_limits_of_include(runner, files, width, limit):
    for number in range(files):
        runner.write(f"{number}.yaml", f"include: {[f'{number + 1}.yaml'] * width}")
    runner.write(f"{files}.yaml", entry("size: 1"))
    assert limit in refusal(runner, "include: 0.yaml")


def test_what_is_no_file(runner):
    assert "No such file" in runner("check", "absent.yaml", expect=2).stderr
    assert "directory" in runner("check", os.curdir, expect=2).stderr
