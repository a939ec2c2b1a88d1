"""The schemas, the shipped suites, the manual and `describe` agree with the parser."""
import json
import re

import jsonschema
import pytest
import yaml

from harness import SOURCE

MANUAL = (SOURCE / "docs" / "suites.md").read_text(encoding="utf-8")


def validator(name):
    schema = json.loads((SOURCE / "schemas" / f"{name}.schema.json").read_text(encoding="utf-8"))
    return jsonschema.Draft7Validator(schema)


SUITE, RESULTS = validator("suite"), validator("results")


def assert_valid(runner, text):
    SUITE.validate(yaml.safe_load(text))
    return runner("check", runner.write("example.yaml", text)).stdout


@pytest.mark.parametrize("name, committed", [("suite", SUITE), ("results", RESULTS)])
def test_schemas_do_not_drift(runner, name, committed):
    assert json.loads(runner("schema", name).stdout) == committed.schema, \
        f"run: runner schema {name} >schemas/{name}.schema.json"
    committed.check_schema(committed.schema)


def test_unknown_names(runner):
    assert "did you mean 'suite'" in runner("schema", "suit", expect=2).stderr
    assert "did you mean 'gemm'" in runner("describe", "gem", expect=2).stderr


@pytest.mark.parametrize("path", sorted((SOURCE / "suites").glob("*.yaml")), ids=lambda p: p.name)
def test_shipped_suites(runner, path):
    text = path.read_text(encoding="utf-8")
    assert "# yaml-language-server: $schema=../schemas/suite.schema.json" in text.splitlines()
    SUITE.validate(yaml.safe_load(text))
    runner("check", path)


@pytest.mark.parametrize("text", re.findall(r"```yaml\n(.*?)```", MANUAL, re.S), ids=len)
def test_examples_in_the_manual(runner, text):
    runner.write("gemm.yaml", "benchmarks: [{benchmark: gemm}]")
    assert assert_valid(runner, text)


def test_the_manual_has_every_key_and_its_default():
    keys = {**SUITE.schema["properties"], **SUITE.schema["definitions"]["keys"]["properties"]}
    del keys["size"]
    for name, facts in keys.items():
        default = re.search(r"\(default: (.*)\)$", facts["description"])
        assert f"| `{name}` |" + (f" `{default[1]}` |" if default else "") in MANUAL


def test_each_description_ends_with_the_default_case(runner):
    names = [line.split()[0] for line in runner("list").stdout.splitlines()]
    assert "gemm" in names
    for name in set(names) - {"kernel", "chain"}:
        description, pasted = runner("describe", name.upper()).stdout.split("to paste:\n")
        assert all(f"\n{title}" in description for title in (
            "Size", "Precisions", "Work", "Tolerance", "Variants", "Parameters", "Knobs"))
        bare = assert_valid(runner, f"benchmarks: [{{benchmark: {name}}}]")
        assert assert_valid(runner, pasted) == bare and "skipped" not in bare


@pytest.mark.parametrize("text", [
    "benchmarks: [~, {}, {benchmark: GEMM, memory: [UMA, all], size: 1 K x 2 x 3, seed: '7'}]",
    "benchmarks: [{benchmark: gemm, params: {trans_a: true, alpha: [1e-3, -2]}, label: 5}]",
    "benchmarks: [{benchmark: dot, noise: 2 %, max_time: 250ms, cooldown: 45 °C, warmup: auto}]",
    "defaults: {benchmark: conv2d, precision: int32, params: {k: 5}}\nbenchmarks: [{size: 4x4}]",
])
def test_unusual_suites_pass_both(runner, text):
    assert assert_valid(runner, text)


@pytest.mark.parametrize("text", ["{}", "benchmarks: [{size: 1}]", "benchmarks: [gemm]"] + [
    f"benchmarks: [{{benchmark: {keys}}}]" for keys in (
        "gem", "gemm, iteration: 1", "gemm, iterations: 0", "gemm, iterations: many",
        "gemm, memory: [copy, umma]", "gemm, memory: []", "gemm, memory: [[copy]]",
        "gemm, sizes: 4x4", "gemm, size: -1", "gemm, sizes: {from: 1, to: 2}", "gemm, variant: x",
        "gemm, params: {k: 3}", "conv2d, params: {k: [3, 4]}", "conv2d, precision: int32",
        "dot, tuning: {group: 48}", "transfer, scope: kernel", "gemm, tolerance: {relative: 1}",
        "gemm, timeout: 5kg", "gemm, exclude: [{colour: red}]")
] + [f"{keys}\nbenchmarks: [{{benchmark: gemm}}]" for keys in (
    "default: {}", "defaults: {memory: umma}", "defaults: {params: {nothing: 1}}")])
def test_wrong_suites_fail_both(runner, text):
    assert not SUITE.is_valid(yaml.safe_load(text))
    runner("check", runner.write("wrong.yaml", text), expect=2)


def test_real_rows_meet_the_results_schema(runner):
    fine, skipped = runner.rows({"benchmark": "transfer", "size": 64}, precision=["fp32", "int8"])
    RESULTS.validate(fine)
    RESULTS.validate(skipped)
    RESULTS.validate({**fine, "status": "unverified"})
    assert list(fine) == RESULTS.schema["required"]
    for wrong in ({**fine, "value": "nan"}, {**fine, "value": "1,5"}, {**fine, "status": "fine"},
                  {**fine, "format": "3"}, {**skipped, "reason": ""}, {**skipped, "value": "1"}):
        assert not RESULTS.is_valid(wrong)
