"""Picking a shape by timing, on a GPU of an unmeasured family."""
import signal

import targets
from harness import assert_ok, column, faults, read_rows
from test_chain_suites import chain
from test_shapes import knobs_of

# The layer's delays show only on the host's clock. The second case is too small to be timed itself.
FILTER = {"benchmark": "conv2d", "sizes": 512, "clock": "host"}
TINY = {**FILTER, "sizes": 16}


def gpu(**settings):
    return faults(profile="unknown", kernel="stencil", **settings)


# Of conv2d's candidates, only small-image is built with READS_IMAGE.
IMAGES_WIN = gpu(delay=0.05, without="READS_IMAGE")
ONLY_IMAGES_RUN = gpu(launch="crash", without="READS_IMAGE")


def shapes(rows):
    assert_ok(rows)
    return [knobs_of(row)["shape"] for row in rows]


def saved(runner):
    return read_rows((runner.folder / "out.csv").read_text())


def test_one_timing_serves_all_modes_rounds_and_like_cases(runner):
    """Any worker after the one that timed would crash on another shape."""
    later = ONLY_IMAGES_RUN["FAULTS"]
    trap = runner.before_each_worker(f"test -s out.csv.rounds && FAULTS={later}")
    suite = runner.suite({**FILTER, "memory": ["copy", "map", "svm"], "rounds": 2}, TINY)
    runner(suite, "-o", "out.csv", env={**IMAGES_WIN, **trap})
    assert shapes(saved(runner)) == ["small-image"] * 4
    assert not any("shape" in each for each in column(saved(runner), "warnings"))


def test_a_pinned_shape_and_a_cpu_are_not_timed(runner):
    pinned = {**FILTER, "tuning": {"shape": "small-image"}}
    row, = runner.rows(pinned, env=ONLY_IMAGES_RUN)
    assert "shape" not in row["warnings"]
    row, = runner.rows({**FILTER, "tuning": {"path": "gpu"}},
                       env=faults(launch="crash", built_with="READS_IMAGE"))
    assert shapes([row]) == ["usual"] and "shape" not in row["warnings"]


def test_a_faster_shape_with_wrong_output_gives_way(runner):
    row, = runner.rows(FILTER, env=gpu(launch="skip", built_with="READS_IMAGE"))
    assert shapes([row]) != ["small-image"]
    assert "shape=small-image was faster, but gave wrong output" in row["warnings"]


def test_output_that_is_wrong_in_every_shape_is_a_mismatch(runner):
    row, = runner.rows(FILTER, env=gpu(output="wrong"), expect=1)
    assert row["status"] == "mismatch" and knobs_of(row)["shape"] == "usual"


def test_a_candidate_that_crashes_the_driver_ends_the_timing(runner):
    rows = runner.rows(FILTER, {**FILTER, "seed": 2},
                       env=gpu(launch="crash", built_with="READS_IMAGE"))
    assert shapes(rows) == ["usual"] * 2
    assert "times no more shapes" in rows[0]["warnings"] and "signal 9" in rows[0]["warnings"]


def test_a_resumed_mode_takes_the_pick_of_a_finished_one(runner):
    runner(runner.suite(FILTER), "-o", "out.csv", env=IMAGES_WIN)
    runner(runner.suite({**FILTER, "memory": ["copy", "map"]}), "-o", "out.csv", "--resume",
           env=ONLY_IMAGES_RUN)
    assert shapes(saved(runner)) == ["small-image"] * 2


def test_saved_rounds_keep_the_timings_for_later_cases(runner):
    stop = runner.before_each_worker("test -s out.csv.rounds && kill -9 $PPID")
    runner(runner.suite({**FILTER, "rounds": 2}), "-o", "out.csv", env={**IMAGES_WIN, **stop},
           expect=-signal.SIGKILL)
    runner(runner.suite({**FILTER, "rounds": 2}, TINY), "-o", "out.csv", "--resume",
           env=ONLY_IMAGES_RUN)
    assert shapes(saved(runner)) == ["small-image"] * 2


def test_a_target_picks_too(runner, tmp_path_factory):
    phone = targets.phones(tmp_path_factory.mktemp("phone"))
    rows = runner.rows(FILTER, TINY, options=["--on", "adb:R5CT1"], env={**phone.env, **IMAGES_WIN})
    assert shapes(rows) == ["small-image"] * 2


def test_a_chains_stage_picks_too(runner):
    row, = runner.rows(chain({"benchmark": "conv2d", "sizes": 512}, "relu", clock="host"),
                       env=IMAGES_WIN)
    assert "shape=small-image" in row["tuning"]
