"""The workers of one run share compiled programs, and no program outlives the run."""
from harness import VECMUL, assert_ok, column, faults, read_trace


def builds(runner, *entries, cache="on", **settings):
    trace = runner.write("trace", "")
    env = {"CLSUITE_CACHE": cache, "HOME": runner.folder, "XDG_CACHE_HOME": runner.folder,
           **faults(trace=trace, **settings)}
    assert_ok(runner.rows(*entries, rounds=2, env=env))
    return column(read_trace(trace, "build"), "from")


def test_each_run_compiles_once_and_leaves_nothing(runner):
    for _ in range(2):  # each worker builds the helper kernels, and the case's
        assert builds(runner, VECMUL) == ["source", "source", "binary", "binary"]
    assert sorted(path.name for path in runner.folder.iterdir()) == ["suite.yaml", "trace"]


def test_entries_are_keyed_by_options(runner):
    other = {**VECMUL, "build_options": "-DOTHER"}
    assert builds(runner, VECMUL, other) == ["source"] * 3 + ["binary"] * 3


def test_the_cache_can_be_turned_off(runner):
    assert builds(runner, VECMUL, cache="") == ["source"] * 4


def test_a_driver_that_crashes_on_its_binaries_compiles_instead(runner):
    assert builds(runner, VECMUL, binaries="crash") == ["source"] * 4
