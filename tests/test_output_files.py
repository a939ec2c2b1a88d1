"""merge, report and diff --junit harm no other file, and leave nothing behind when they fail."""
import fcntl

import pytest

from result_files import ok, save

pytestmark = pytest.mark.parametrize("command", [
    ["merge", "a.csv", "-o"], ["report", "a.csv", "-o"], ["diff", "a.csv", "a.csv", "--junit"]],
    ids=lambda command: command[0])


@pytest.fixture(autouse=True)
def results(runner):
    save(runner, "a.csv", [ok(size=at) for at in range(100)])


def contents(runner):
    return {path.name: path.read_bytes() for path in runner.folder.iterdir() if path.is_file()}


@pytest.mark.parametrize("name", ["./a.csv", "link"])
def test_an_input_is_never_replaced(runner, command, name):
    (runner.folder / "link").symlink_to("a.csv")
    before = contents(runner)
    assert "is an input" in runner(*command, name, "--force", expect=2).stderr
    assert contents(runner) == before


def test_a_file_that_a_run_has_locked_is_never_replaced(runner, command):
    with open(runner.write("busy.csv", "rows"), "a", encoding="utf-8") as held:
        fcntl.flock(held, fcntl.LOCK_EX)
        assert "being written" in runner(*command, "busy.csv", "--force", expect=2).stderr
    assert contents(runner)["busy.csv"] == b"rows"


@pytest.mark.parametrize("name", ["new", "old", "link"])
def test_a_limit_on_file_size_is_an_error_that_leaves_all_as_it_was(runner, command, name):
    runner.write("old", "earlier output")
    (runner.folder / "link").symlink_to("old")
    before = contents(runner)
    limited = ["sh", "-c", 'ulimit -f 1 && exec "$0" "$@"']
    assert "too large" in runner(*command, name, "--force", expect=4, prefix=limited).stderr
    assert contents(runner) == before


def test_a_private_file_stays_private(runner, command):
    output = runner.write("old", "earlier output")
    output.chmod(0o600)
    runner(*command, "old", "--force")
    assert output.stat().st_mode & 0o777 == 0o600 and output.stat().st_size > 1000
