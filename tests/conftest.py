"""The fixture that every test shares, and the closing count."""
import os

import pytest

from harness import BUILD, Runner

# Programs are compiled once for all tests, and the user's own caches stay untouched.
os.environ.setdefault("CLSUITE_CACHE", str(BUILD / "test-cache" / "clsuite"))
os.environ.setdefault("POCL_CACHE_DIR", str(BUILD / "test-cache" / "pocl"))


@pytest.fixture
def runner(tmp_path):
    return Runner(tmp_path)


def pytest_unconfigure(config):
    reporter = config.pluginmanager.get_plugin("terminalreporter")
    if reporter and not hasattr(config, "workerinput"):
        counts = {kind: len(reporter.stats.get(kind, [])) for kind in ("passed", "failed", "error")}
        print(f"{counts['passed']} passed, {counts['failed'] + counts['error']} failed")
