"""Runs each cmocka test under tests/unit as a test of its own."""
import subprocess

import pytest

from harness import BUILD

UNITS = BUILD / "tests" / "unit" / "units"


def unit_names():
    assert UNITS.exists(), "the unit tests need cmocka: install libcmocka-dev and configure again"
    return subprocess.check_output([UNITS, "--list"], text=True).split()


@pytest.mark.parametrize("name", unit_names())
def test_unit(name, tmp_path):
    done = subprocess.run([UNITS, name], cwd=tmp_path, capture_output=True, text=True, check=False)
    assert done.returncode == 0, done.stdout + done.stderr
    assert "1 test(s) run" in done.stdout
