"""An installed copy: its suites by name, its manual page and its completion."""
import subprocess

import pytest

from harness import RUNNER, SOURCE, assert_ok, environment, read_rows


def output(*command, **options):
    return subprocess.check_output(command, text=True, **options)


def test_installed_suites_are_listed_and_run_by_name(prefix, runner):
    program = prefix / "bin/runner"
    listing = output(program, "list", "--suites", stderr=subprocess.STDOUT).splitlines()
    assert listing[0].endswith(f"{prefix}/share/clsuite/suites")
    assert [line.split()[0] for line in listing[1:]] == [
        path.stem for path in sorted((SOURCE / "suites").glob("*.yaml"))]
    (runner.folder / "smoke").mkdir()  # a folder is no suite
    assert_ok(read_rows(output(program, "smoke", "--filter=benchmark=relu", "-o", "-",
                               cwd=runner.folder)))
    assert output(program, "check", "Smoke") == runner("check", SOURCE / "suites/smoke.yaml").stdout
    for name in ("clsuite/schemas/suite.schema.json", "man/man1/runner.1", "doc/clsuite/suites.md",
                 "bash-completion/completions/runner.bash"):
        assert (prefix / "share" / name).is_file()


def test_a_file_comes_before_an_installed_suite(runner):
    runner.suite({"benchmark": "relu", "sizes": "8x8"}, name="smoke")
    assert len(runner("check", "smoke").stdout.splitlines()) == 1
    assert "list --suites" in runner("smokes", expect=2).stderr


def test_another_folder_of_suites_can_be_named(runner):
    runner.write("own/mine.yaml", "description: Ours\nbenchmarks: [{benchmark: dot, sizes: 4}]")
    runner.write("own/torn.yaml", "benchmarks: [")
    mine, torn = runner("list", "--suites", env={"CLSUITE_SUITES": "own"}).stdout.splitlines()
    assert mine.split() == ["mine", "1", "case", "Ours"] and "own/torn.yaml:" in torn


def test_the_manual_page_agrees_with_the_help():
    page = output("sh", SOURCE / "build-aux/write-manual", RUNNER)
    assert r"\fB\-\-remote\-binary FILE\fP" in page and ".SS diff" in page
    assert page == (SOURCE / "docs/runner.1").read_text(), "run: make manual"


@pytest.mark.parametrize("line, offered", [
    ("des", ["describe"]), ("smo", ["smoke"]), ("check smo", ["smoke"]), ("diff my", ["my a.csv"]),
    ("--remote-b", ["--remote-binary"]), ("diff --thr", ["--threshold"]), ("check --thr", []),
    ("describe rel", ["relu"]), ("--device g", ["gpu"]), ("smoke -o my", ["my a.csv"]),
    ("--shard my", []), ("--force smo", ["smoke"])])
def test_completion(runner, line, offered):
    runner.write("my a.csv", "")
    script = ('. "$0"; COMP_WORDS=("$@"); COMP_CWORD=$(($# - 1)); '
              '_runner "$1" "${COMP_WORDS[-1]}" "${COMP_WORDS[-2]}"; '
              'printf "%s\n" "${COMPREPLY[@]}"')
    words = output("bash", "-c", script, SOURCE / "src/cli/runner.bash", RUNNER, *line.split(),
                   cwd=runner.folder, env=environment({"CLSUITE_SUITES": SOURCE / "suites"}))
    assert [word for word in words.splitlines() if word] == offered
