"""Random suites expand as a model written from the manual says they should."""
import itertools
import random

import pytest
import yaml

from harness import MODES

FLOATS = ["fp16", "fp32", "fp64"]
BENCHMARKS = {
    "dot": {"rank": 1, "precision": FLOATS + ["int32"], "params": {}, "knobs": ["group"]},
    "conv2d": {"rank": 2, "precision": FLOATS, "params": {"k": 3}},
    "gemm": {"rank": 3, "precision": FLOATS + ["int32"],
             "params": {"alpha": 1, "beta": 0, "trans_a": 0, "trans_b": 0}},
}
POOLS = {
    "sizes": [(7,), (1024,), (4096,), (1024, 1024), (7, 2048), (1024, 1024, 1024), (1, 2, 3)],
    "precision": FLOATS + ["int32"], "memory": MODES,
    "k": [1, 3, 5, 7], "alpha": [-1, 1, 2, 3], "trans_b": [0, 1], "group": [32, 64, 128],
}
HOMES = {"k": "params", "alpha": "params", "trans_b": "params", "group": "tuning"}
# The other benchmarks gain knobs as they are tuned, so only an entry of dot pins one.
INHERITABLE = ["sizes", "precision", "memory", "k", "alpha", "trans_b"]


def has(benchmark, key):
    facts = BENCHMARKS[benchmark]
    return key not in HOMES or key in facts["params"] or key in facts.get("knobs", [])


def offers(benchmark, key, value):
    if key == "sizes":
        return len(value) in (1, BENCHMARKS[benchmark]["rank"])
    return key != "precision" or value in BENCHMARKS[benchmark]["precision"]


def canonical(benchmark, key, value):
    return value * BENCHMARKS[benchmark]["rank"] if key == "sizes" and len(value) == 1 else value


def matches(case, selector):
    return all(key in case and case[key] in [canonical(case["benchmark"], key, v) for v in values]
               for key, values in selector.items())


def expand(benchmark, settings):
    facts = BENCHMARKS[benchmark]
    usual = {"sizes": None, **facts["params"], "precision": "fp32",
             **{knob: None for knob in facts.get("knobs", []) if knob in settings},
             "memory": "copy"}
    axes = [dict.fromkeys(canonical(benchmark, key, value) for value in settings.get(key, [first]))
            for key, first in usual.items()]
    for values in itertools.product(*axes):
        yield {"benchmark": benchmark, **dict(zip(usual, values))}


def line_of(case):
    benchmark = case["benchmark"]
    words = [benchmark, "naive", case["precision"], "x".join(map(str, case["sizes"])),
             *(f"{name}={case[name]}" for name in sorted(BENCHMARKS[benchmark]["params"])),
             case["memory"], "end-to-end", "warm"]
    if "group" in case:
        words.append(f"[group={case['group']}]")
    skipped = not all(offers(benchmark, key, value) for key, value in case.items())
    return " ".join(words), skipped


class Writer:
    """Draws values, and spells them in any of the ways that mean the same."""

    def __init__(self, seed):
        self.random = random.Random(seed)

    def draw(self, keys, share, benchmark=None):
        pools = {key: [value for value in POOLS[key]
                       if not benchmark or offers(benchmark, key, value)] for key in keys}
        return {key: self.random.choices(pool, k=self.random.randint(1, 3))
                for key, pool in pools.items() if self.random.random() < share}

    def vary(self, value):
        if isinstance(value, tuple):
            return self.random.choice(["x", " X "]).join(self.extent(n) for n in value)
        return self.random.choice([value, str(value).upper()])

    def extent(self, n):
        units = [f"{n // 1024}K", f"{n // 1024} kib"] if n % 1024 == 0 else []
        return self.random.choice([str(n), f"{n}e0", *units])

    def axis(self, values):
        written = [self.vary(value) for value in values]
        return written[0] if len(written) == 1 and self.random.random() < 0.5 else written

    def keys(self, settings):
        written = {}
        for key, values in settings.items():
            home = written.setdefault(HOMES[key], {}) if key in HOMES else written
            home[self.vary(key)] = self.axis(values)
        return written


@pytest.mark.parametrize("seed", range(150))
def test_expansion_follows_the_model(runner, seed):
    writer = Writer(seed)
    names = writer.random.choices(list(BENCHMARKS), k=writer.random.randint(1, 4))
    shared = [key for key in INHERITABLE if any(has(name, key) for name in names)]
    defaults = {**writer.draw(["sizes"], 1), **writer.draw(shared, 0.4)}
    overrides, filters = writer.draw(shared, 0.15), writer.draw(shared, 0.1)
    entries, expected = [], []
    for name in names:
        keys = [key for key in POOLS if has(name, key)]
        own = writer.draw(keys, 0.5, name)
        excluded = [writer.draw(keys, 0.3) for _ in range(writer.random.randint(0, 3))]
        entries.append({"benchmark": writer.vary(name), **writer.keys(own),
                        "exclude": [writer.keys(item) for item in excluded]})
        expected += [line_of(case) for case in expand(name, {**defaults, **own, **overrides})
                     if matches(case, filters)
                     and not any(item and matches(case, item) for item in excluded)]
    text = yaml.safe_dump({"defaults": {"variant": "naive", **writer.keys(defaults)},
                           "benchmarks": entries},
                          default_flow_style=writer.random.choice([True, False]))
    options = [f"--set={HOMES[key] + '.' if key in HOMES else ''}{key}={writer.axis(values)}"
               for key, values in overrides.items()]
    options += [f"--filter={key}={','.join(str(writer.vary(value)) for value in values)}"
                for key, values in filters.items()]
    done = runner("check", runner.write("suite.yaml", text), *options, expect=0 if expected else 2)
    parts = [line.partition(" # skipped: ") for line in done.stdout.splitlines()]
    assert [(case, bool(reason)) for case, _, reason in parts] == expected, text
    assert expected or "no case is left" in done.stderr
