"""What is particular to the transforms: rules, many passes, the check's reach, and the peers."""
import numpy as np
import pytest

from harness import BUILD, assert_ok, column, faults

PEERS = ("clfft", "vkfft")


@pytest.mark.parametrize("entry, rule", [
    ({"benchmark": "fft", "sizes": 2**30 + 1}, "at most 2^30 points"),
    ({"benchmark": "fft2d", "sizes": "64Kx32K"}, "at most 2^30 points"),
    ({"benchmark": "fft-window", "sizes": 63}, "at least the window"),
])
def test_an_illegal_size_is_a_suite_error_with_its_rule(runner, entry, rule):
    assert rule in runner("check", runner.suite(entry), expect=2).stderr


def test_three_passes_of_overlapping_frames(runner):
    assert_ok(runner.rows({"benchmark": "fft-window", "sizes": 230,
                           "params": {"window": 210, "hop": 7},
                           "tuning": {"path": ["cpu", "gpu"], "length": 8, "radix": 4}}))


def test_several_passes_along_both_axes(runner):
    assert_ok(runner.rows({"benchmark": "fft2d", "sizes": "15x12",
                           "tuning": {"length": 4, "width": 4}}))


def test_a_prime_length_is_right_in_halves_and_doubles(runner):
    """`length` keeps it from fitting one pass, so it goes through scratch buffers."""
    entry = {"benchmark": "fft", "sizes": 101, "params": {"batch": 3}}
    assert_ok(runner.rows({**entry, "precision": "fp64"},
                          {**entry, "precision": "fp16", "tuning": {"length": 16}}))


def test_lines_that_outgrow_local_memory(runner):
    """A CPU keeps each core's line in a scratch buffer, and a prime length's spectrum too."""
    assert_ok(runner.rows({"benchmark": "fft", "sizes": [81920, 40009], "params": {"batch": 9},
                           "tuning": {"path": "cpu", "length": "128K"}},
                          env={"POCL_MAX_PTHREAD_COUNT": 2}))


@pytest.mark.parametrize("size", [3 * 4099, 8198, "45x101"])
def test_a_bad_last_value_shows_at_any_length(runner, size):
    """These are checked in a single part or in two, which end within a block."""
    entry = {"benchmark": "fft2d", "sizes": f"1x{size}" if isinstance(size, int) else size,
             "variant": "naive"}
    [row] = runner.rows(entry, env=faults(output="wrong", place=0.99999), expect=1)
    assert row["status"] == "mismatch"


@pytest.mark.parametrize("output", ["wrong", "nan"])
def test_one_bad_value_shows_in_a_long_transform_of_halves(runner, output):
    """Its share of the norm is far below the bound for fp16."""
    entry = {"benchmark": "fft", "sizes": "1M", "precision": "fp16", "variant": "naive"}
    assert_ok(runner.rows(entry))
    [row] = runner.rows(entry, env=faults(output=output, place=0.37, type="fp16"), expect=1)
    assert row["status"] == "mismatch"


def test_a_pure_tone_passes(runner):
    """Its errors gather in a few values, unlike those of noise."""
    np.save(runner.folder / "tone.npy",
            np.exp(2j * np.pi * 1234.5 * np.arange(16384) / 16384).astype(np.complex64))
    assert_ok(runner.rows({"benchmark": "fft", "sizes": 16384, "inputs": {"x": "tone.npy"}}))


@pytest.mark.parametrize("peer", PEERS)
def test_without_its_plugin_a_peer_says_what_to_install(runner, tmp_path, peer):
    rows = runner.rows(*({"benchmark": name} for name in ("fft", "fft2d", "fft-window")),
                       variant=peer, env={"CLSUITE_PLUGINS": tmp_path}, expect=3)
    assert len(rows) == 3
    assert all(f"install lib{peer}-dev" in reason for reason in column(rows, "reason"))


@pytest.mark.parametrize("peer", PEERS)
def test_a_peer_passes_the_same_checks_or_skips(runner, peer):
    if not (BUILD / f"plugins/{peer}.so").exists():
        pytest.skip(f"the plugin {peer} was not built")
    *rows, halves, shared = runner.rows(
        {"benchmark": "fft", "sizes": 16, "params": {"batch": 3}, "precision": "fp64"},
        {"benchmark": "fft2d", "sizes": "4x8"},
        {"benchmark": "fft-window", "sizes": 50, "params": {"window": 8, "hop": 3}},
        {"benchmark": "fft", "precision": "fp16"}, {"benchmark": "fft", "memory": "svm"},
        variant=peer)
    assert_ok(rows)
    assert set(column(rows, "check")) == {"l2"}
    assert halves["status"] == "skipped" and "fp16" in halves["reason"]
    assert shared["status"] == "skipped" and "SVM" in shared["reason"]
