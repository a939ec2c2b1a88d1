"""However a run ends, the CSV is valid, no worker stays behind, and --resume finishes the job."""
import contextlib
import os
import signal
import subprocess
from pathlib import Path

import pytest

from harness import (DOT, MODES, RELU, RUNNER, VECMUL, column, environment, faults, read_rows,
                     wait_for)
from own_kernels import SCALE, SOURCE_TEXT
from result_files import as_text

NUMBERS = ("frames_per_s", "value", "error", "tolerance")
ENTRIES = [{**VECMUL, "sizes": [1, 2]}, RELU, {**VECMUL, "sizes": 3}]


def is_alive(process):
    with contextlib.suppress(OSError):
        return Path(f"/proc/{process}/stat").read_text().rsplit(")")[-1].split()[0] != "Z"
    return False


def saved(runner):
    return read_rows((runner.folder / "out.csv").read_text())


@pytest.fixture
def stuck(runner):
    """A run whose third case hangs, and its worker."""
    trace = runner.write("trace", "")
    env = environment(faults(launch="hang", kernel="relu", trace=trace))
    with subprocess.Popen([RUNNER, runner.suite(*ENTRIES), "-o", "out.csv"], cwd=runner.folder,
                          env=env, stderr=subprocess.DEVNULL, start_new_session=True,
                          preexec_fn=lambda: [signal.signal(number, signal.SIG_DFL)
                                              for number in (signal.SIGINT, signal.SIGHUP)]) as run:
        try:
            wait_for(lambda: "name=relu" in trace.read_text())
            worker, = subprocess.check_output(["pgrep", "-P", str(run.pid)]).split()
            yield run, int(worker)
        finally:
            run.kill()


@pytest.mark.parametrize("number, whole_group", [
    (signal.SIGINT, True), (signal.SIGTERM, False), (signal.SIGHUP, True), (signal.SIGKILL, False)])
def test_a_signal_keeps_finished_rows(runner, stuck, number, whole_group):
    run, worker = stuck
    (os.killpg if whole_group else os.kill)(run.pid, number)
    assert run.wait(60) == -number
    wait_for(lambda: not is_alive(worker))
    before = saved(runner)
    assert column(before, "status") == ["ok", "ok"]
    runner("suite.yaml", "-o", "out.csv", "--resume")
    assert saved(runner)[:2] == before
    assert column(saved(runner), "size") == ["1", "2", "131x157", "3"]


def test_a_killed_worker_fails_its_case_only(runner, stuck):
    run, worker = stuck
    os.kill(worker, signal.SIGKILL)
    assert run.wait(120) == 1
    assert column(saved(runner), "status") == ["ok", "ok", "crashed", "ok"]
    runner("suite.yaml", "-o", "out.csv", "--resume", expect=1)


@pytest.mark.parametrize("option", ["--force", "--resume"])
def test_two_runs_never_share_a_file(runner, stuck, option):
    assert "another run" in runner("suite.yaml", "-o", "out.csv", option, expect=2).stderr
    assert len(saved(runner)) == 2


def test_runs_at_the_same_moment_get_their_own_default_files(runner):
    suite = runner.suite(VECMUL)
    runs = [subprocess.Popen([RUNNER, suite], cwd=runner.folder, stderr=subprocess.DEVNULL)
            for _ in range(3)]
    assert [run.wait() for run in runs] == [0, 0, 0]
    assert [len(read_rows(path.read_text())) for path in runner.folder.glob("results/*")] == [1] * 3


def test_a_full_disk_leaves_whole_rows(runner):
    skipped = {**VECMUL, "sizes": {"from": "4096G", "to": "8192G", "plus": "256G"}}
    done = runner(runner.suite(skipped, VECMUL), "-o", "out.csv", expect=4,
                  prefix=["prlimit", "--fsize=2000"])
    assert "cannot write out.csv" in done.stderr
    assert saved(runner) and set(column(saved(runner), "format")) == {"2"}
    runner("suite.yaml", "-o", "out.csv", "--resume")
    assert len(saved(runner)) == 18


@pytest.mark.parametrize("keep", [0, 20, -1, -30, "label"])
def test_resume_drops_a_torn_line(runner, keep):
    suite = runner.suite(*ENTRIES, label="two\nlines")
    runner(suite, "-o", "out.csv", "--samples", "samples.csv")
    whole = (runner.folder / "out.csv").read_bytes()
    runner.write("out.csv", whole[:whole.rindex(b"lines") if keep == "label" else keep])
    runner(suite, "-o", "out.csv", "--resume")
    assert column(saved(runner), "size") == ["1", "2", "131x157", "3"]
    assert set(column(saved(runner), "format")) == {"2"}


def test_resume_tells_knobs_and_repeated_cases_apart(runner):
    suite = runner.suite({**VECMUL, "tuning": {"bypass": [0, 1]}}, VECMUL, VECMUL)
    runner(suite, "-o", "out.csv", "--resume")
    header, *lines = (runner.folder / "out.csv").read_text().splitlines(keepends=True)
    runner.write("out.csv", header + lines[1])
    assert "1 done, 3 to run" in runner(suite, "-o", "out.csv", "--resume").stderr
    assert [row["tuning"].split()[0] for row in saved(runner)] == ["bypass=1"] + ["bypass=0"] * 3


@pytest.mark.parametrize("options, env, message", [
    (["--set", "sizes=5"], None, "another suite"), (["--set", "seed=9"], None, "another suite"),
    ([], faults(name="Other GPU"), "another device")])
def test_resume_refuses_another_runs_file(runner, options, env, message):
    runner(runner.suite(VECMUL), "-o", "out.csv")
    before = (runner.folder / "out.csv").read_text() + "torn"
    runner.write("out.csv", before)
    done = runner("suite.yaml", "-o", "out.csv", "--resume", *options, env=env, expect=2)
    assert message in done.stderr and (runner.folder / "out.csv").read_text() == before


@pytest.mark.parametrize("contents", ["my notes", "a,b\n1,2\n"])
def test_resume_leaves_a_foreign_file_alone(runner, contents):
    for option, others in (("-o", []), ("--samples", ["-o", "out.csv"])):
        path = runner.write("notes.csv", contents)
        runner(runner.suite(VECMUL), option, path, *others, "--resume", expect=2)
        assert path.read_text() == contents


@pytest.mark.parametrize("option, name", [("--dump", "dump"), ("--samples", "samples.csv")])
def test_resuming_nothing_leaves_another_runs_files_alone(runner, option, name):
    runner(runner.suite(VECMUL), "-o", "first.csv", option, name)
    kept = runner.folder / ("dump/1/a.npy" if option == "--dump" else name)
    before = kept.read_bytes()
    done = runner(runner.suite(DOT), "-o", "second.csv", "--resume", option, name, expect=2)
    assert "exists" in done.stderr and kept.read_bytes() == before


def test_a_closed_stream_never_becomes_the_results_file(runner):
    runner(runner.suite(VECMUL), "-o", "out.csv", prefix=["sh", "-c", '"$0" "$@" 2>&-'])
    assert column(saved(runner), "status") == ["ok"]
    runner("suite.yaml", "-o", "-", "--samples", "samples.csv", expect=4,
           prefix=["sh", "-c", '"$0" "$@" >&-'])


@pytest.mark.parametrize("change", [{"tolerance": {"rel": 1e-3}}, {"rounds": 2}, {"clock": "host"}])
def test_resume_runs_a_case_again_whose_settings_changed(runner, change):
    runner(runner.suite(VECMUL, DOT), "-o", "out.csv")
    before = saved(runner)
    shown = runner(runner.suite({**VECMUL, **change}, DOT), "-o", "out.csv", "--resume").stderr
    assert "1 run again" in shown
    assert saved(runner)[0] == before[1] and saved(runner)[1]["digest"] != before[0]["digest"]


def test_resume_runs_a_case_again_whose_source_changed(runner):
    runner.write("own.cl", SOURCE_TEXT)
    runner(runner.suite(SCALE), "-o", "out.csv")
    assert "1 done, 0 to run" in runner("suite.yaml", "-o", "out.csv", "--resume").stderr
    runner.write("own.cl", SOURCE_TEXT.replace("if (i < len) y[i] +=", "if (i < len) y[i] -="))
    runner("suite.yaml", "-o", "out.csv", "--resume", expect=1)
    assert column(saved(runner), "status") == ["mismatch"]


def test_resume_takes_a_file_that_a_spreadsheet_saved(runner):
    runner(runner.suite(*ENTRIES), "-o", "out.csv")
    before = saved(runner)
    cells = [[cell.replace(".", ",") if name.endswith("_ms") or name.startswith(NUMBERS) else cell
              for name, cell in row.items()] for row in before[:2]]
    runner.write("out.csv", "\ufeff" + as_text([list(before[0])] + cells, delimiter=";",
                                               lineterminator="\r\n"))
    assert "2 done, 2 to run" in runner("suite.yaml", "-o", "out.csv", "--resume").stderr
    assert column(saved(runner), "size") == column(before, "size")
    assert [float(each) for each in column(saved(runner)[:2], "value")] == \
        [float(each) for each in column(before[:2], "value")]


@pytest.mark.parametrize("option, name", [("--dump", "dump"), ("--samples", "samples.csv")])
def test_a_deleted_row_never_misfiles_samples_or_dumps(runner, option, name):
    runner(runner.suite(*ENTRIES), "-o", "out.csv", option, name)
    header, _, *rest = (runner.folder / "out.csv").read_text().splitlines(keepends=True)
    runner.write("out.csv", "".join([header, *rest]))
    done = runner("suite.yaml", "-o", "out.csv", "--resume", option, name, expect=2)
    assert "rows were deleted" in done.stderr
    runner("suite.yaml", "-o", "out.csv", "--resume", option, f"new-{name}")
    assert len(saved(runner)) == 4


def test_a_deleted_last_row_loses_its_old_samples(runner):
    command = [runner.suite(*ENTRIES), "-o", "out.csv", "--samples", "s.csv"]
    runner(*command)
    *kept, _ = (runner.folder / "out.csv").read_text().splitlines(keepends=True)
    runner.write("out.csv", "".join(kept))
    runner(*command, "--resume")
    assert column(read_rows((runner.folder / "s.csv").read_text()), "row") == ["1", "2", "3", "4"]


def test_a_row_whose_samples_did_not_fit_is_run_again(runner):
    suite = runner.suite(VECMUL, iterations=9000, rounds=1, label="x" * 250)
    command = [suite, "-o", "out.csv", "--samples", "s.csv"]
    runner(*command, expect=4, prefix=["prlimit", "--fsize=3000000"])
    runner(*command, "--resume")
    assert len(saved(runner)) == 1
    assert len(read_rows((runner.folder / "s.csv").read_text())) == 9000


def test_a_dump_asked_for_on_resuming_covers_cases_with_saved_rounds(runner):
    stop = runner.before_each_worker("test -s out.csv.rounds && kill -9 $PPID")
    runner(runner.suite(VECMUL, rounds=3), "-o", "out.csv", env=stop, expect=-signal.SIGKILL)
    runner("suite.yaml", "-o", "out.csv", "--resume", "--dump", "dump")
    assert column(saved(runner), "rounds") == ["3"] and (runner.folder / "dump/1/a.npy").exists()


def test_failures_in_a_round_that_was_cut_short_are_kept(runner):
    """The device is given up after ten timeouts, in the middle of this group's first round."""
    entry = {**VECMUL, "memory": MODES[:6], "variant": ["naive", "tuned"], "rounds": 2}
    runner(runner.suite(entry, timeout="0.3s"), "-o", "out.csv", expect=1,
           env=faults(launch="hang", kernel="vecmul"))
    runner("suite.yaml", "-o", "out.csv", "--resume", expect=1)
    assert column(saved(runner), "status").count("timeout") >= 10
