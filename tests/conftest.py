"""The fixture that every test shares, and the final count."""
import os
import subprocess

import pytest

from harness import BUILD, Runner

# PoCL's own cache serves all tests. A run's is off, as asking PoCL for a binary compiles it again.
os.environ.setdefault("CLSUITE_CACHE", "")
os.environ.setdefault("POCL_CACHE_DIR", str(BUILD / "pocl-cache"))


@pytest.fixture
def runner(tmp_path):
    return Runner(tmp_path)


@pytest.fixture(scope="session")
def prefix(tmp_path_factory):
    """Where a copy is installed."""
    stage = tmp_path_factory.mktemp("installed")
    env = {name: value for name, value in os.environ.items() if not name.startswith("MAKE")}
    subprocess.run(["make", "-s", "-C", BUILD, "install", f"DESTDIR={stage}"], check=True, env=env)
    return next(stage.rglob("bin/runner")).parent.parent


def pytest_unconfigure(config):
    reporter = config.pluginmanager.get_plugin("terminalreporter")
    if reporter and not hasattr(config, "workerinput"):
        counts = {kind: len(reporter.stats.get(kind, [])) for kind in ("passed", "failed", "error")}
        print(f"{counts['passed']} passed, {counts['failed'] + counts['error']} failed")
