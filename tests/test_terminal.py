"""What a run shows a person."""
import csv
import os
import pty
import re
import subprocess

import pytest

from harness import RELU, RUNNER, VECMUL, environment, read_rows
from result_files import save


def on_terminal(runner, **env):
    suite = runner.suite(VECMUL, RELU, memory=["copy", "svm-system"])
    master, slave = pty.openpty()
    with subprocess.Popen([RUNNER, suite, "-o", "/dev/null"], stderr=slave,
                          env=environment({"TERM": "xterm", "NO_COLOR": "", **env})):
        os.close(slave)
        shown = b""
        try:
            while chunk := os.read(master, 4096):
                shown += chunk
        except OSError:  # how Linux reports that the other end has closed
            pass
    os.close(master)
    return shown.decode()


def test_a_terminal_gets_a_bar_colour_and_aligned_rows(runner):
    shown = on_terminal(runner)
    assert re.search(r"\[#+-+\] 2/4  \d+:\d\d left  relu", shown)
    assert "\033[32mok" in shown
    lines = [re.sub(r"\033\[\d*[mK]", "", line.split("\r")[-1]) for line in shown.split("\r\n")]
    rows = [line for line in lines if line.startswith(("vecmul", "relu"))]
    assert len(rows) == 4 and len({re.search(" (ok|skipped) ", row).start() for row in rows}) == 1


def test_no_color_keeps_the_bar(runner):
    shown = on_terminal(runner, NO_COLOR="1")
    assert " left " in shown and not re.search(r"\033\[\d*m", shown)


def summary_of(runner, entries, totals):
    """A finished run is resumed, so that the summary is of figures chosen here."""
    suite = runner.suite(*entries, memory=["copy", "uma", "svm"])
    rows = read_rows(runner(suite, "-o", "-").stdout)
    with open(runner.folder / "out.csv", "w", newline="", encoding="utf-8") as file:
        writer = csv.DictWriter(file, rows[0], lineterminator="\n")
        writer.writeheader()
        for row, (low, middle, high) in zip(rows, totals):
            writer.writerow({**row, "total_low_ms": low, "total_ms": middle, "total_high_ms": high})
    return runner(suite, "-o", "out.csv", "--resume").stderr


def test_a_very_long_run_has_no_closing_tables(runner):
    first = runner.rows(VECMUL)[0]
    sizes, modes = range(1, 1002), ["copy", "uma"]
    save(runner, "out.csv", [{**first, "size": n, "memory": mode} for n in sizes for mode in modes])
    suite = runner.suite({**VECMUL, "sizes": list(sizes)}, memory=modes)
    shown = runner(suite, "-o", "out.csv", "--resume").stderr
    assert "too many rows" in shown and "Fastest" not in shown and "2002 ok" in shown


def test_stages_with_different_winners_get_one_for_their_sum(runner):
    totals = [(total, total, total) for total in (10, 4, 6, 8, 5, 2)]
    assert re.search(r"sum of the 2 +svm +8.00 +18.0 +2.25x",
                     summary_of(runner, [VECMUL, RELU], totals))


@pytest.mark.parametrize("arguments, hint", [
    (["a.yaml", "--memory", "uma"], "write --set memory=VALUE"),
    (["conv2d"], "runner describe conv2d"), (["a.csv"], "runner report")])
def test_a_wrong_command_line_points_to_the_right_one(runner, arguments, hint):
    runner.write("a.csv", "benchmark,size\n")
    assert hint in runner(*arguments, expect=2).stderr


def test_a_far_name_is_not_suggested(runner):
    assert "did you mean" not in runner("compare", expect=2).stderr


@pytest.mark.parametrize("totals, line", [
    ([(9.9, 10, 10.1), (4.9, 5, 5.1), (7.9, 8, 8.1)], r"uma +5.00 +10.0 +2.00x"),
    ([(9.9, 10, 10.1), (4.5, 5, 5.5), (4.8, 5.3, 5.8)], r"tie: uma, svm +5.00 +10.0 +2.00x"),
    ([(9, 10, 11), (8, 9, 10), (29, 30, 31)], r"tie: uma, copy +9.00 +10.0 +unclear"),
    ([(9, 10, 11), (19, 20, 21), (29, 30, 31)], r"copy +10.0 +10.0 +no gain"),
])
def test_the_summary_names_the_winner_or_the_tie(runner, totals, line):
    shown = summary_of(runner, [VECMUL], totals)
    assert "sum of" not in shown
    assert re.search(f"vecmul 20011 +{line}", shown), shown
    assert shown.endswith("3 ok. Results: out.csv\n")
