"""Devices that describe themselves as phones' GPUs do: see tests/layer/profile.c."""
import platform

import numpy as np
import pytest

from harness import IMPORT_MODES, SOURCE, USM_MODES, VECMUL, assert_ok, column, faults, read_rows

POWERVR = faults(profile="powervr")
on_x86 = pytest.mark.skipif(platform.machine() != "x86_64",
                            reason="the layer sets the rounding mode on x86 only")


@pytest.mark.parametrize("profile, name, lacking", [
    ("adreno", "Adreno", {"svm-system"}), ("mali", "Mali", {"svm-fine", "svm-system"}),
    ("powervr", "PowerVR", {"svm", "svm-fine", "svm-system"})])
def test_the_smoke_suite_skips_only_what_a_phone_lacks(runner, profile, name, lacking):
    done = runner(SOURCE / "suites/smoke.yaml", "-o", "-", "--set", "iterations=1",
                  env=faults(profile=profile), expect=None)
    rows = read_rows(done.stdout)
    lacking = {*lacking, *USM_MODES, *IMPORT_MODES}
    if profile == "powervr":  # its 4 KiB of local memory cannot hold the widest table
        wide, = (row for row in rows if row["benchmark"] == "local-bandwidth")
        assert wide["status"] == "skipped" and "local memory" in wide["reason"]
        rows.remove(wide)
    assert_ok([row for row in rows if row["memory"] not in lacking])
    assert {row["status"] for row in rows if row["memory"] in lacking} == {"skipped"}
    assert name in rows[0]["device"]


@pytest.mark.parametrize("profile, computes", [("mali", True), ("powervr", False)])
def test_fp16_is_listed_only_with_half_arithmetic(runner, profile, computes):
    listing = runner("devices", env=faults(profile=profile)).stdout
    precisions = next(line for line in listing.splitlines() if "precisions" in line).split()
    assert ("fp16" in precisions) == computes and "fp64" not in precisions
    assert ("storage only" in listing) != computes


def test_an_emulated_fma_is_never_timed(runner):
    compute = {"benchmark": "compute", "params": {"op": ["best", "fma"], "width": 4}}
    best, fma = runner.rows(compute, env=faults(profile="adreno", sources=runner.folder))
    assert best["status"] == "ok" and "op=mad" in best["tuning"]
    assert fma["status"] == "skipped" and "CL_FP_FMA" in fma["reason"]
    assert not any("-DMULTIPLY_ADD=fma" in path.read_text() for path in runner.folder.glob("*.cl"))


@on_x86
@pytest.mark.parametrize("precision", ["fp16", "fp32"])
def test_the_powervr_profile_computes_as_it_declares(runner, precision):
    assert_ok(runner.rows(VECMUL, precision=precision, env=POWERVR, options=["--dump", "dump"]))
    a, b, c = (np.load(runner.folder / f"dump/1/{name}.npy").astype(float) for name in "abc")
    assert (abs(c) <= abs(a * b)).all() and (abs(c) < abs(a * b)).any()
    tiny = (abs(a * b) < 2**-14) & (a * b != 0)
    assert tiny.any() and (c[tiny] == 0).all() == (precision == "fp16")


def test_bounds_follow_rounding_toward_zero_and_flushing(runner):
    np.save(runner.folder / "tiny.npy", np.full((1, 7), 2**-20, np.float16))
    assert_ok(runner.rows(
        {"benchmark": "gemm", "sizes": "37x71x20000", "variant": "naive",
         "precision": ["fp16", "fp32"]},
        {"benchmark": "conv2d", "sizes": 150, "params": {"k": 75}, "variant": "naive"},
        {"benchmark": "fir", "sizes": 10007, "params": {"taps": 4096}},
        {"benchmark": "softmax", "sizes": "263x271", "tuning": {"path": "cpu"}},
        {"benchmark": "dot", "sizes": "16M", "precision": "fp16"},
        {"benchmark": "relu", "sizes": "1x7", "precision": "fp16", "inputs": {"x": "tiny.npy"}},
        env=POWERVR, expect=None))


def test_only_a_device_that_declares_it_gets_a_wider_bound(runner):
    usual, mali, powervr = (float(runner.rows(VECMUL, env=env)[0]["tolerance"])
                            for env in (None, faults(profile="mali"), POWERVR))
    assert usual == mali == pytest.approx(4 * 2**-24, rel=0.01)
    assert powervr == pytest.approx(2 * usual, rel=0.01)


def test_the_wider_bounds_still_catch_a_wrong_element(runner):
    gemm = {"benchmark": "gemm", "sizes": "37x71x20000", "variant": "naive", "precision": "fp16"}
    rows = runner.rows(gemm, {**VECMUL, "precision": "fp16"}, expect=1,
                       env=faults(profile="powervr", output="wrong", type="fp16", place=0.37))
    assert column(rows, "status") == ["mismatch", "mismatch"]
