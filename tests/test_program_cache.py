"""The cache of program binaries saves compiling, and can never do harm."""
import pytest

from harness import VECMUL, assert_ok, column, faults, read_trace


def builds(runner, cache="cache", entry=VECMUL, **settings):
    trace = runner.write("trace", "")
    env = {"CLSUITE_CACHE": runner.folder / cache, **faults(trace=trace, **settings)}
    assert_ok(runner.rows(entry, entry, env=env))
    return column(read_trace(trace, "build"), "from")


def test_entries_are_keyed_by_options_and_device(runner):
    assert builds(runner) == ["source", "source"]  # the engine's own program, and the case's
    assert builds(runner) == ["binary", "binary"]
    assert builds(runner, entry={**VECMUL, "build_options": "-DOTHER"}) == ["binary", "source"]
    assert builds(runner, name="Another device") == ["source", "source"]


@pytest.mark.parametrize("damage", [lambda data: b"", lambda data: data[:len(data) // 2],
                                    lambda data: data[:99] + b"\1\2\3" + data[102:]])
def test_a_damaged_entry_is_replaced(runner, damage):
    builds(runner)
    for path in (runner.folder / "cache").iterdir():
        path.write_bytes(damage(path.read_bytes()))
    assert builds(runner) == ["source", "source"]
    assert builds(runner) == ["binary", "binary"]


def test_an_unwritable_folder_is_no_error(runner):
    runner.write("file", "")
    assert builds(runner, cache="file/cache") == ["source", "source"]
