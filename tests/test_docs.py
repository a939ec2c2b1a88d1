"""The README and the manual: their links lead somewhere, and their examples run as written."""
import re
import shlex
import shutil
from pathlib import Path

import numpy as np
import pytest

from harness import SOURCE, assert_ok, column, read_rows
from result_files import ok, save
from test_report import save_samples
from test_schemas import assert_valid

README = SOURCE / "README.md"
PAGES = [README, *sorted((SOURCE / "docs").glob("*.md"))]
BRIEFLY = ["--set", "iterations=1", "--set", "warmup=0"]


def blocks(page, language):
    text = Path(SOURCE, page).read_text(encoding="utf-8")
    return re.findall(f"```{language}\n(.*?)```", text, re.S)


def commands(page):
    """The arguments of each line of shell that starts the runner."""
    lines = "".join(blocks(page, "sh")).replace("\\\n", "").splitlines()
    return [shlex.split(line, comments=True)[1:] for line in lines if line.startswith("runner ")]


def prose(page):
    return re.sub(r"```.*?```", "", page.read_text(encoding="utf-8"), flags=re.S)


def anchors(page):
    return [re.sub(r"[^\w -]", "", title.lower()).replace(" ", "-")
            for title in re.findall(r"^#+ (.*)", prose(page), re.M)]


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_relative_links_resolve(page):
    for path, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", prose(page)):
        target = page.parent / path if path else page
        assert target.exists(), path
        assert not anchor or anchor in anchors(target), f"{path}#{anchor}"


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_every_command_has_the_options_that_it_is_shown_with(runner, page):
    quoted = [each.split() for each in re.findall(r"`(?:build/)?runner ([^`]+)`", prose(page))]
    for arguments in quoted + commands(page):
        known = runner(arguments[0], "--help").stdout.split()
        assert {word for word in arguments if word.startswith("--")} <= set(known), arguments


@pytest.mark.parametrize("page", [page for page in PAGES if blocks(page, "yaml")
                                  and page.stem not in ("suites", "extending")],
                         ids=lambda page: page.name)
def test_suites_meet_parser_and_schema(runner, page):
    """The two pages left out need files beside their suites, and have tests of their own."""
    for text in blocks(page, "yaml"):
        assert assert_valid(runner, text)


SUITE_EXAMPLES = [pytest.param(text, id=f"{page.stem}-{number}") for page in PAGES
                  for number, text in enumerate(blocks(page, "yaml"), 1)]


@pytest.mark.parametrize("text", SUITE_EXAMPLES)
def test_every_suite_runs(runner, text):
    shutil.copytree(SOURCE / "examples/pipeline", runner.folder, dirs_exist_ok=True)
    runner.write("saxpy.cl", blocks("docs/extending.md", "c")[0])
    runner.write("gemm.yaml", "benchmarks: [{benchmark: gemm}]")
    small = ["--set=sizes=64", "--set=cooldown=none", "--set=rounds=1", "--set=cache=warm"]
    rows = read_rows(runner(runner.write("example.yaml", text), *BRIEFLY, *small, "-o", "-").stdout)
    assert_ok([row for row in rows if row["status"] != "skipped"])


def test_the_entries_with_inputs_run(runner):
    entries = next(each for each in blocks("docs/suites.md", "text") if "inputs:" in each)
    np.save(runner.folder / "photo.npy", np.arange(64.0 * 64).reshape(64, 64))
    runner.rows({"benchmark": "gemm", "sizes": 64, "memory": ["copy", "map", "uma"]},
                options=["--dump", "dump"])
    suite = runner.write("inputs.yaml", f"benchmarks:\n{entries}")
    assert_ok(read_rows(runner(suite, *BRIEFLY, "-o", "-").stdout))


def test_the_first_suite_prints_what_the_readme_shows(runner):
    runner.write("frame.yaml", blocks(README, "yaml")[0])
    command, _, titles, *shown = blocks(README, "text")[0].splitlines()
    printed = runner(*command.split()[2:], *BRIEFLY).stderr.splitlines()
    assert printed[1].split() == titles.split() and printed[-1] == shown[-1]
    assert [line.split()[:5] for line in printed[2:7]] == [line.split()[:5] for line in shown[:5]]
    assert printed[7] == shown[5] and any(line.startswith("What to do on") for line in printed)
    assert_ok(read_rows((runner.folder / "frame.csv").read_text()))


def test_the_commands_in_the_readmes_table(runner):
    """Whole suites take minutes, so those are only checked; other tests tune, and use --on."""
    shutil.copytree(SOURCE / "examples", runner.folder / "examples")
    runner.write("frame.yaml", blocks(README, "yaml")[0])
    for name in ("a.csv", "b.csv", "before.csv", "after.csv"):
        save(runner, name, [ok()])
    table = "\n".join(line for line in prose(README).splitlines() if line.startswith("|"))
    quoted = [each.split() for each in re.findall(r"`runner ([^`]+)`", table)]
    assert len(quoted) > 8
    suites = {"CLSUITE_SUITES": SOURCE / "suites"}
    for first, *rest in quoted:
        if first in ("devices", "list", "describe", "diff", "report", "trend", "init"):
            done = runner(first, *rest, env=suites)
            assert done.stdout or (runner.folder / rest[-1]).stat().st_size
        else:
            suite = rest[0] if first in ("tune", "export") else first
            assert runner("check", suite, env=suites).stdout


def test_the_commands_on_results(runner):
    for name in ("before.csv", "after.csv", "laptop.csv"):
        save(runner, name, [ok()])
    for shard in (1, 2, 3):
        save(runner, f"shard{shard}.csv", [ok(size=shard)])
    save(runner, "phone.csv", [ok(), ok(memory="uma")])
    save(runner, "fleet.csv", [ok(), ok(device="Adreno 740")])
    save(runner, "ab.csv", [ok(side="old"), ok(side="new")])
    save_samples(runner)
    for page in ("memory-modes", "comparing", "reports"):
        for arguments in commands(f"docs/{page}.md"):
            if arguments[0] != "android-uma":
                runner(*arguments)
    assert column(read_rows((runner.folder / "all.csv").read_text()), "size") == ["1", "2", "3"]
    assert "<testsuite" in (runner.folder / "diff.xml").read_text()
    assert "Over time" in (runner.folder / "report.html").read_text()


def test_the_commands_that_tune(runner):
    runner.write("frame.yaml", blocks(README, "yaml")[0])
    tune, run = commands("docs/tuning.md")
    runner(*tune, "--budget", "0.1s", "--filter", "k=3", *BRIEFLY)
    rows = read_rows(runner(*run, "-o", "-").stdout)
    assert_ok(rows)
    assert column(rows, "memory") == ["copy", "uma"]


def test_the_guides_own_kernel_is_checked_run_and_tuned(runner):
    guide = "docs/extending.md"
    runner.write("saxpy.cl", blocks(guide, "c")[0])
    runner.write("saxpy.yaml", blocks(guide, "yaml")[0])
    for arguments in commands(guide):
        if arguments[0] == "init":
            runner(*arguments)
        elif {"saxpy.yaml", "first.yaml"} & set(arguments):
            runner(*arguments, "--set", "sizes=1000", *BRIEFLY)
    assert_ok(read_rows(runner("tuned.yaml", "-o", "-").stdout))
