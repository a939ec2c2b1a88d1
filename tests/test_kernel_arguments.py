"""Users' kernels with images, samplers, structs, rules, macros and further references."""
import numpy as np
import pytest
import yaml

from harness import SOURCE, assert_ok, column, faults
from rich_kernels import MOVE, POINT, SAME, SAMPLER, SUM, TEXT, X, Y, line


@pytest.fixture(autouse=True)
def source(runner):
    runner.write("own.cl", TEXT)


def dumped(runner, name):
    return np.load(next((runner.folder / "dump").rglob(f"{name}.npy")))


def test_images_cross_in_each_mode_with_padded_rows(runner):
    np.save(runner.folder / "x.npy", np.arange(120, dtype=np.uint8).reshape(2, 3, 5, 4))
    entry = {**SAME, "inputs": {"x": "x.npy"}, "expected": {"y": "x.npy"}, "reference": None,
             "work": {"frames": 1}, "memory": ["copy", "pinned", "map", "uma", "hostptr", "svm"]}
    *rows, last = runner.rows(entry, env=faults(pad_images=1))
    assert_ok(rows)
    assert (rows[0]["unit"], rows[0]["precision"]) == ("frames/s", "uint8")
    assert last["status"] == "skipped" and "cannot be in svm" in last["reason"]


def test_an_unwritten_pixel_fails_even_where_poison_is_near(runner):
    rows = runner.rows(line(-1), line(7), expect=1)
    assert column(rows, "status") == ["ok", "mismatch"] and "y[7, 0] was not" in rows[1]["reason"]


def test_a_format_that_the_device_lacks_is_named(runner):
    lacking = {**X, "channels": "bgra", "type": "uint"}
    row, = runner.rows({**SAME, "args": [lacking, SAMPLER, Y]}, expect=3)
    assert row["status"] == "skipped" and "lacks the image format 3d bgra uint" in row["reason"]


def zoom(photo, factor, weight_steps=None):
    """What examples/image computes. A GPU rounds each weight to one of 256 steps."""
    for axis, length in enumerate(photo.shape[:2]):
        place = (0.5 + ((np.arange(length) + 0.5) / length - 0.5) / factor) * length - 0.5
        first, weight = np.floor(place).astype(int), place % 1
        if weight_steps:
            weight = np.round(weight * weight_steps) / weight_steps
        weight = weight.reshape(-1, *[1] * (2 - axis))
        photo = ((1 - weight) * photo.take(first, axis, mode="clip") +
                 weight * photo.take(first + 1, axis, mode="clip"))
    return photo


@pytest.mark.parametrize("channel, dtype, one", [
    ("unorm8", np.uint8, 255), ("unorm16", np.uint16, 65535), ("float", np.float32, 1)])
def test_linear_filtering_against_numpy(runner, channel, dtype, one):
    example = SOURCE / "examples/image"
    entry = yaml.safe_load((example / "zoom.yaml").read_text())["benchmarks"][0]
    entry.update(source=str(example / "zoom.cl"), sizes="37x20", memory="copy", reference=None,
                 inputs={"photo": "photo.npy"})
    entry["args"][0]["type"] = entry["args"][2]["type"] = channel
    entry["args"][3]["value"] = 1.37
    photo = (np.random.default_rng(1).random((37, 20, 4)) * one).astype(dtype)
    np.save(runner.folder / "photo.npy", photo)
    spoilt = zoom(photo, 1.37)
    spoilt[5, 6, 2] += one * (0.02 if spoilt[5, 6, 2] < one / 2 else -0.02)
    answers = [zoom(photo, 1.37), zoom(photo, 1.37, 256), zoom(photo, 1.37, 1), spoilt]
    for at, answer in enumerate(answers):
        np.save(runner.folder / f"{at}.npy", (answer.round() if one > 1 else answer).astype(dtype))
    rows = runner.rows(*[{**entry, "expected": {"zoomed": f"{at}.npy"}} for at in range(4)],
                       expect=1)
    assert column(rows, "status") == ["ok", "ok", "mismatch", "mismatch"], column(rows, "reason")
    assert "zoomed[5, 6, 2]" in rows[3]["reason"] and ": 1 of 2960" in rows[3]["reason"]


def test_structs_are_laid_out_as_the_compiler_does(runner):
    row, = runner.rows(MOVE, options=["--dump", "dump"])
    assert (row["status"], row["check"]) == ("ok", "unoptimized"), row["reason"]
    assert dumped(runner, "y.at.expected").tolist() == [[2, 4, 6]] * 12
    assert dumped(runner, "y.inner.id.expected").tolist() == [28] * 12
    assert dumped(runner, "y.w.expected").tolist() == [[4, 5, np.inf]] * 12


def test_scratch_starts_afresh_for_repeated_launches(runner):
    assert_ok(runner.rows({**SUM, "iterations": 3, "rounds": 1}, options=["--dump", "dump"]))
    assert dumped(runner, "y")[:, :3].tolist() == [[7] * 3] * 12


def test_wrong_kinds_are_refused_by_name(runner):
    rows = runner.rows({**SAME, "entry": "named",
                        "args": [{**X, "image": "2d-array"}, SAMPLER, Y]},
                       {**SAME, "entry": "named", "args": [X, {"type": "long", "value": 1}, Y]},
                       {**MOVE, "args": [*MOVE["args"][:2], {"fields": POINT[:2]},
                                         *MOVE["args"][3:]]}, expect=1)
    for row, words in zip(rows, ["2d-array rgba uchar image x", "the long 1", "struct of 32"]):
        assert row["status"] == "error" and words in row["reason"], row["reason"]


def test_a_device_cannot_check_itself(runner):
    entry = {**SUM, "reference": {"device": "cpu"}}
    assert "cannot check itself" in runner.rows(entry, expect=1)[0]["reason"]
    row, = runner.rows(entry, env={"POCL_DEVICES": "pthread basic"})
    assert row["status"] == "ok" and row["check"].startswith("device:")
    assert row["check"][7:] not in row["device"]


def test_rules_leave_combinations_out_and_are_written_back(runner):
    suite = runner.suite({**SUM, "tuning": {"a": [2, 3, 4], "b": [0, 2]},
                          "require": ["b != 0 && a % b == 0", "(a < 3 || b > 2)"]})
    assert [case.split("[")[1] for case in runner("check", suite).stdout.splitlines()] == [
        "a=2 b=2]"]
    runner("tune", suite, "-o", "tuned.yaml", "--budget", "0.1s")
    assert runner("check", "tuned.yaml").stdout == runner("check", suite).stdout


def test_pocl_gets_no_image_or_sampler_under_a_typedef(runner):
    row, = runner.rows({**SAME, "entry": "named"}, expect=3)
    assert row["status"] == "skipped" and "write image3d_t in place of" in row["reason"]
