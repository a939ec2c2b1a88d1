"""A worker runs what the supervisor read, and whatever it sends costs at most its own row."""
import os
import subprocess

import numpy
import pytest

from harness import SOURCE, VECMUL, assert_ok, column
from own_kernels import SCALE, SOURCE_TEXT

PLUGIN = (SOURCE / "examples/plugin/differences.c").read_text(encoding="utf-8")
DIFFERENCES = {"benchmark": "differences", "sizes": 1000}


def build_plugin(runner, text):
    runner.write("plugin.c", text)
    subprocess.run(["cc", "-shared", "-fPIC", f"-I{SOURCE}/src/base/public",
                    f"-I{SOURCE}/src/plugin/public", "plugin.c", "-o", "plugin.so"],
                   cwd=runner.folder, check=True)
    return ["--plugin", "plugin.so"]


@pytest.mark.parametrize("ending", ["", "_exit(0);", "abort();"])
def test_a_corrupt_message_costs_one_row(runner, ending):
    spoilt = PLUGIN.replace("static void verify(cls_job *job) {", f"""#include <stdlib.h>
        #include <unistd.h>
        static void verify(cls_job *job) {{ write(4, source, sizeof source); {ending}""")
    rows = runner.rows(VECMUL, DIFFERENCES, VECMUL, options=build_plugin(runner, spoilt), expect=1)
    assert column(rows, "status") == ["ok", "crashed", "ok"]
    assert "damaged message" in rows[1]["reason"]


def test_files_that_change_on_disk_do_not_change_the_run(runner):
    runner.write("own.cl", '#include "body.h"\n')
    runner.write("body.h", SOURCE_TEXT)
    numpy.save(runner.folder / "x.npy", numpy.arange(1000, dtype="float32"))
    spoil = "for file in suite.yaml own.cl body.h x.npy plugin.so; do echo junk >new; " \
        "mv new $file; done"
    rows = runner.rows({**SCALE, "inputs": {"x": "x.npy"}}, DIFFERENCES, rounds=2,
                       options=build_plugin(runner, PLUGIN), env=runner.before_each_worker(spoil))
    assert_ok(rows)
    assert (runner.folder / "body.h").read_text() == "junk\n"


def test_a_worker_is_not_for_use_by_hand(runner):
    assert "not for use by hand" in runner("--worker", expect=2).stderr


def threads_processors(runner, *prefix, **env):
    """The processors that each of the driver's threads may use while a case is verified."""
    if len(os.sched_getaffinity(0)) < 2:
        pytest.skip("one processor leaves nothing to place")
    reporter = PLUGIN.replace("static void verify(cls_job *job) {", """#include <stdlib.h>
        static void verify(cls_job *job) {
          system("grep -h Cpus_allowed_list /proc/$PPID/task/*/status >allowed");""")
    # The second case is verified after the first has had its threads placed.
    suite = runner.suite({**DIFFERENCES, "sizes": [1000, 1001]})
    runner(suite, "-o", "-", *build_plugin(runner, reporter), prefix=prefix,
           env={"POCL_MAX_PTHREAD_COUNT": 2, **env})
    return [line.split()[-1] for line in (runner.folder / "allowed").read_text().splitlines()]


def test_a_cpu_drivers_threads_get_processors_of_their_own(runner):
    main, *threads = threads_processors(runner)
    assert len({main, *threads}) == 3


def test_threads_stay_where_the_user_put_them(runner):
    last = str(max(os.sched_getaffinity(0)))
    assert set(threads_processors(runner, "taskset", "-c", last)) == {last}
    assert len(set(threads_processors(runner, POCL_AFFINITY=0))) == 1
