"""Results read the same after a trip through a spreadsheet, or are refused with file and line."""
import csv
import re
import sys

import pytest

from result_files import COLUMNS, as_cells, as_text, failed, ok, save

ROWS = [ok(1234.5, size=1048576, label='größer, "als"\nzwei', driver="3.1"),
        ok(0.125, 1.234, size="64x64", benchmark="conv2d", params="k=3", unit="GFLOP/s"),
        failed("skipped", "'-1 is no size", memory="svm")]
CELLS = as_cells(ROWS)
CLEAN = as_text(CELLS)


def changed(change, names=COLUMNS):
    return CELLS[:1] + [[change(cell) if name in names and cell else cell
                         for name, cell in zip(COLUMNS, row)] for row in CELLS[1:]]


def in_locale(group, mark):
    def change(cell):
        if not re.fullmatch(r"[\d.e-]+", cell):
            return cell
        grouped = cell if "e" in cell else f"{float(cell):,}".removesuffix(".0")
        return grouped.translate({ord(","): group, ord("."): mark})
    return changed(change, set(COLUMNS) - {"driver", "runner_version"})


FORMS = {
    "BOM and CRLF": "\ufeff" + CLEAN.replace("\n", "\r\n"),
    "CR": as_text(CELLS, lineterminator="\r", quoting=csv.QUOTE_ALL),
    "no last line end": CLEAN[:-1],
    "tabs": as_text(CELLS, delimiter="\t"),
    "semicolons": as_text(CELLS, delimiter=";"),
    "decimal commas": as_text(in_locale("", ","), delimiter=";"),
    "quoted decimal commas": as_text(in_locale("", ",")),
    "German thousands": as_text(in_locale(".", ","), delimiter=";"),
    "French thousands": as_text(in_locale("\u202f", ","), delimiter=";"),
    "English thousands": as_text(in_locale(",", ".")),
    "exponents left as text": as_text(in_locale("", ","), delimiter=";").replace("2,4e", "2.4E"),
    "fixed decimals": as_text(changed(lambda cell: f"{float(cell):.4f}",
                                      ["value", "seed", "format"])),
    "reordered": as_text([row[::-1] for row in CELLS]),
    "added columns": as_text([["my, note", *row, "", ""] for row in CELLS]),
    "header in capitals": as_text([[name.upper().replace("_", " ") for name in COLUMNS],
                                   *CELLS[1:]]),
    "words in capitals": as_text(changed(str.upper, ["size", "memory", "status", "unit"])),
    "empty rows": as_text([[], CELLS[0], [""] * 50, CELLS[1], [], *CELLS[2:], [""] * 50, []]),
    "title": 'sep=;\n12" tablet; benchmark, size\n\n' + as_text(CELLS, delimiter=";"),
    "spaces": "".join(" , ".join(as_text([[cell, ""]])[:-2] for cell in row) + "\n"
                      for row in CELLS),
    "joined with cat": as_text(CELLS[:2]) + "\ufeff" + as_text(CELLS[:1] + CELLS[2:]),
    "guards removed": CLEAN.replace("'-1", "-1"),
}


@pytest.mark.parametrize("form", FORMS)
def test_the_same_rows_come_back(runner, form):
    runner.write("a.csv", FORMS[form])
    assert runner("merge", "a.csv").stdout == CLEAN


def two_rows(first, second, delimiter=","):
    rows = [failed("ok", value=first), failed("ok", value=second)]
    return as_text(as_cells(rows), delimiter=delimiter)


REFUSALS = [
    (CLEAN[:-30], "5: the row is truncated"),
    (CLEAN[:-2], "5: the row is truncated"),
    (CLEAN[:CLEAN.index("zwei")], "2: the file is truncated"),
    (CLEAN[:100], "1: the file is truncated"),
    ("", "1: the file is empty"),
    ("benchmarks:\n  - benchmark: dot\n", "1: not a file of results"),
    (CLEAN.replace(",2\n", ",3\n").replace("value,", "score,"), "2: format 3 is newer"),
    (CLEAN.replace("status", "state"), "1: the header has no column 'status'"),
    (CLEAN.replace("min_ms", "Value"), "1: two columns are named 'value'"),
    (CLEAN.replace("skipped", "skiped"), "5: unknown status 'skiped'"),
    (CLEAN + "Total" + "," * (len(COLUMNS) - 1) + "3\n", "6: the row has no status"),
    (CLEAN.replace("0.125", "0,125", 1), f"4: the row has {len(COLUMNS) + 1} cells"),
    (CLEAN.replace('""als', '"als'), "2: text follows a closing quote"),
    (CLEAN.replace("1048576", "1.05E+06"), "2: size '1.05e+06' has been rounded"),
    (CLEAN.encode("utf-16"), "1: a zero byte"),
    (CLEAN.encode("cp1252"), "2: the label is not UTF-8"),
    (two_rows("7", "1,234"), "3: value '1,234' is ambiguous"),
    (two_rows("7", "1.234", ";"), "3: value '1.234' is ambiguous"),
    (two_rows("0.5", "0,5", ";"), "3: value '0,5' has a decimal comma"),
    (two_rows("7", "12. Mai"), "3: value '12. Mai' is not a number"),
    (two_rows("nan", "7"), "2: value 'nan' is not a number"),
    (two_rows("1e999", "7"), "2: value '1e999' is too large"),
]


@pytest.mark.parametrize("contents, message", REFUSALS, ids=[each[1] for each in REFUSALS])
def test_refusals_name_file_and_line(runner, contents, message):
    runner.write("good.csv", CLEAN)
    runner.write("bad.csv", contents)
    assert f"bad.csv:{message}" in runner("diff", "good.csv", "bad.csv", expect=2).stderr


def test_a_file_past_the_limit_is_refused(runner):
    with open(runner.folder / "huge.csv", "wb") as huge:
        huge.truncate((256 << 20) + 1)
    assert "limit of 256 MiB" in runner("merge", "huge.csv", expect=2).stderr


# Runs a command, and prints the most memory that it used, in KiB.
PEAK_MEMORY = """import resource, subprocess, sys
code = subprocess.call(sys.argv[1:])
print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)
sys.exit(code)"""


def test_too_many_rows_are_refused_before_they_are_stored(runner):
    header = ",".join(COLUMNS[:COLUMNS.index("unit") + 1])
    runner.write("many.csv", header + '\n,,\n' + ("a" + "," * 11 + "ok,,\n") * 2000001)
    done = runner("diff", "many.csv", expect=2, prefix=[sys.executable, "-c", PEAK_MEMORY])
    assert "many.csv:2000003: more rows than the limit" in done.stderr
    assert int(done.stdout) < 500 << 10


def test_no_figure_is_written_that_could_be_read_as_thousands(runner):
    rows = [ok(24.948, 1.234, memory="copy"), ok(total=1.0, memory="uma")]
    runner.write("a.csv", as_text(as_cells(rows)).replace("24.9480", "24.948"))
    for command in ("merge", "summary --format=csv", "diff --by=memory --format=csv"):
        written = runner(*command.split(), "a.csv").stdout
        assert ",1.2340," in written and not re.search(r",\d+\.\d{3}[,\n]", written)


@pytest.mark.parametrize("row, message", [
    ({**ok(24.948), "value": 24948}, "value is 24948, but value_high is 25.1975"),
    (ok(total=1.5, total_low_ms=1485), "total_low_ms is 1485, but total_ms is 1.5"),
    (ok(kernel_ms=1234), "kernel_ms is 1234, but total_ms is 2"),
    (ok(9127, 0.02, unit="us"), "value is 9127, but total_ms is 0.02")])
def test_a_row_that_lost_a_decimal_point_is_refused(runner, row, message):
    refusal = runner("merge", save(runner, "a.csv", [row]), expect=2).stderr
    assert f"a.csv:2: the row contradicts itself: {message}" in refusal and "thousands" in refusal
