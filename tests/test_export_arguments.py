"""Exports of kernels with images, samplers, structs, repeats and further references."""
import numpy as np
import pytest

from exports import assert_passes, export, plugin, readme, repro
from harness import SOURCE, faults
from rich_kernels import MOVE, SAME, SAMPLER, SUM, TEXT, X, Y, line


@pytest.fixture(autouse=True)
def source(runner):
    runner.write("own.cl", TEXT)


def exported(runner, pattern, dtype=np.float64):
    return np.fromfile(next((runner.folder / "bug").glob(pattern)), dtype)


@pytest.mark.parametrize("mode", ["copy", "pinned", "map", "uma", "hostptr"])
def test_images_in_each_mode_with_padded_rows(runner, mode):
    export(runner, {**SAME, "memory": mode})
    assert_passes(runner, faults(pad_images=1))
    assert "y[1, 0, 0, 0] is" in repro(runner, env=faults(launch="drop_group"), expect=1)


def test_a_scratch_image_beside_shared_memory(runner):
    args = [{**X, "role": "scratch", "fill": 3}, SAMPLER, {**Y, "role": "scratch"}]
    export(runner, {**SUM, "memory": "svm", "launches": [
        {"entry": "same", "args": [args[0], SAMPLER, {**args[2], "name": "z"}],
         "global": [5, 3, 2]}, *SUM["launches"]]})
    assert_passes(runner)


@pytest.mark.parametrize("mode", ["copy", "hostptr"])
def test_an_unwritten_pixel_shows_whatever_the_bound(runner, mode):
    export(runner, {**line(-1), "memory": mode})
    assert_passes(runner)
    assert set(exported(runner, "*.bounds")) == {255}
    export(runner, {**line(7), "memory": mode}, "--force")
    assert "y[7, 0] is" in repro(runner, "-n", "1", expect=1)


def test_the_bound_of_linear_filtering(runner):
    runner("export", SOURCE / "examples/image/zoom.yaml", "--set", "sizes=37x20", "--set",
           "iterations=1", "--filter", "memory=uma", "-o", "bug")
    assert_passes(runner)
    assert exported(runner, "*.bounds") == pytest.approx(
        1 + exported(runner, "*.expected").max() / 128)
    assert "zoomed[" in repro(runner, env=faults(launch="drop_group"), expect=1)


@pytest.mark.parametrize("mode", ["copy", "svm"])
def test_structs_are_checked_field_by_field(runner, mode):
    export(runner, {**MOVE, "memory": mode})
    assert_passes(runner)
    assert "-cl-opt-disable" in readme(runner) and not (runner.folder / "bug/images.h").exists()
    program = runner.folder / "bug/program-0.cl"
    program.write_text(program.read_text().replace("p.w[k];", "p.w[k] + (i == 5 && k == 1);"))
    printed = repro(runner, expect=1)
    assert "y.w[5, 1] is 6; expected 5," in printed and printed.count("wrong in") == 1


def test_repeats_and_filled_scratch_with_a_reference_on_another_device(runner):
    export(runner, {**SUM, "reference": {"device": "cpu"}}, env={"POCL_DEVICES": "pthread basic"})
    assert_passes(runner)
    assert "The reference ran on" in readme(runner) and set(exported(runner, "*.expected")) == {7}
    assert (runner.folder / "bug/case.h").read_text().count('"add"') == 1
    assert "y[0, 0] is 1;" in repro(runner, env=faults(launch="skip", kernel="add"), expect=1)


def test_filled_scratch_of_a_case_that_crashes(runner):
    export(runner, SUM, env=faults(launch="crash"))
    assert set(exported(runner, "*-t.data", np.float32)) == {1}


def test_a_kernel_that_is_its_own_reference_stays_unverified(runner):
    export(runner, {**SUM, "build_options": "-cl-opt-disable"})
    assert "unverified" in repro(runner) and "kernel itself" in readme(runner)


def test_a_plugin_with_images(runner):
    export(runner, {"benchmark": "shift"}, *plugin(runner, "tests/data/image_plugin.c"))
    assert_passes(runner)
