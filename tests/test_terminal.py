"""What a run shows a person."""
import os
import pty
import re
import subprocess

import pytest

from harness import RELU, RUNNER, VECMUL, environment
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


def test_a_very_long_run_has_no_closing_tables(runner):
    first = runner.rows(VECMUL)[0]
    sizes, modes = range(1, 1002), ["copy", "uma"]
    save(runner, "out.csv", [{**first, "size": n, "memory": mode, "digest": ""}
                             for n in sizes for mode in modes])
    suite = runner.suite({**VECMUL, "sizes": list(sizes)}, memory=modes)
    shown = runner(suite, "-o", "out.csv", "--resume").stderr
    assert "too many rows" in shown and "Fastest" not in shown and "2002 ok" in shown


@pytest.mark.parametrize("arguments, hint", [
    (["a.yaml", "--memory", "uma"], "write --set memory=VALUE"),
    (["conv2d"], "runner describe conv2d"), (["a.csv"], "runner report")])
def test_a_wrong_command_line_points_to_the_right_one(runner, arguments, hint):
    runner.write("a.csv", "benchmark,size\n")
    assert hint in runner(*arguments, expect=2).stderr


def test_a_far_name_is_not_suggested(runner):
    assert "did you mean" not in runner("compare", expect=2).stderr


def test_a_long_run_shows_a_mode_that_is_always_skipped_once(runner):
    entry = {"benchmark": "vecmul", "sizes": list(range(1, 14)), "memory": ["copy", "svm-system"]}
    shown = runner(runner.suite(entry, iterations=1), "-o", "a.csv").stderr
    assert shown.count(" ok ") == 13 and shown.count("no system SVM") == 1
    assert "13 ok, 13 skipped" in shown
