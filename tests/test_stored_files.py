"""Suites and results that were stored with a release open whole in every later one."""
import re

from harness import SOURCE, column, read_rows

STORED = SOURCE / "tests/data/format-1"


def values(rows, name):
    """A figure with three decimals gains a zero when it is written again."""
    return sorted(re.sub(r"^(\d+\.\d{3})0$", r"\1", cell) for cell in column(rows, name))


def test_results_of_format_1_open_whole(runner):
    stored = read_rows((STORED / "results.csv").read_text())
    merged = read_rows(runner("merge", STORED / "results.csv", "-o", "-").stdout)
    for name in stored[0].keys() - {"format"}:
        assert values(merged, name) == values(stored, name)


def test_a_suite_of_the_first_release_expands_as_it_did(runner):
    cases = runner("check", STORED / "suite.yaml").stdout.splitlines()
    assert len(cases) == 108 and not any("skipped" in case for case in cases)


def test_knobs_that_the_first_release_pinned_are_still_taken(runner):
    cases = runner("check", STORED / "pinned.yaml").stdout.splitlines()
    assert len(cases) == 42 and not any("skipped" in case for case in cases)
