"""Runs the program as users do, and reads what it wrote."""
import csv
import io
import os
import subprocess
import time
from pathlib import Path

import yaml

SOURCE = Path(__file__).resolve().parent.parent
BUILD = Path(os.environ.get("CLSUITE_BUILD", SOURCE / "build"))
RUNNER = BUILD / "runner"

# Settings that make a case as short as it can be.
QUICK = {"iterations": 1, "warmup": 0}

CORE_MODES = ["copy", "pinned", "map", "uma", "hostptr", "svm", "svm-fine", "svm-system"]
USM_MODES = ["usm-host", "usm-shared", "usm-device"]
IMPORT_MODES = ["import", "dma-buf", "hardware-buffer"]
MODES = CORE_MODES + USM_MODES + IMPORT_MODES

# For tests of the runner itself: they share these, and so their compiled programs.
VECMUL = {"benchmark": "vecmul", "sizes": 20011}
RELU = {"benchmark": "relu", "sizes": "131x157"}
DOT = {"benchmark": "dot", "sizes": 50021}


def read_rows(text):
    return list(csv.DictReader(io.StringIO(text, newline="")))


def environment(extra=None):
    return {**os.environ, **{name: str(value) for name, value in (extra or {}).items()}}


def faults(**settings):
    """The environment that puts the layer under tests/layer between the runner and the driver."""
    return {"OPENCL_LAYERS": BUILD / "tests" / "layer" / "faults.so",
            "FAULTS": ",".join(f"{name}={value}" for name, value in settings.items())}


def read_trace(path, kind):
    """The layer's lines of one kind, each as a mapping."""
    lines = [line.split() for line in path.read_text().splitlines()]
    return [dict(pair.split("=") for pair in line[1:]) for line in lines if line[0] == kind]


def wait_for(condition):
    deadline = time.monotonic() + 120
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.02)


def column(rows, name):
    return [row[name] for row in rows]


class Runner:
    """Calls the program inside a folder of its own."""

    def __init__(self, folder):
        self.folder = folder
        self.program = RUNNER

    def __call__(self, *arguments, env=None, expect=0, prefix=()):
        """Returns the finished process. `expect` is its exit code, or None for any."""
        done = subprocess.run([*prefix, self.program, *map(str, arguments)], cwd=self.folder,
                              env=environment(env), capture_output=True, encoding="utf-8",
                              errors="replace", timeout=600, check=False)
        assert expect in (None, done.returncode), f"exit {done.returncode}\n{done.stderr}"
        assert "Sanitizer" not in done.stderr and "runtime error" not in done.stderr, done.stderr
        return done

    def write(self, name, contents):
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(contents if isinstance(contents, bytes) else contents.encode())
        return path

    def before_each_worker(self, command):
        """The environment in which this shell command runs whenever a worker starts."""
        wrapper = self.write("wrapper", f'#!/bin/sh\n{command}\nexec "$@"\n')
        wrapper.chmod(0o755)
        return {"CLSUITE_WORKER_WRAPPER": wrapper}

    def importing(self, driver, **settings):
        """Like `faults`, with a driver that imports memory, a DMA heap and hardware buffers."""
        env = faults(imports=driver, **settings)
        library = self.folder / "libnativewindow.so"
        if not library.exists():
            library.symlink_to(env["OPENCL_LAYERS"])
        return {**env, "LD_PRELOAD": env["OPENCL_LAYERS"],
                "LD_LIBRARY_PATH": f"{self.folder}:{os.environ.get('LD_LIBRARY_PATH', '')}",
                "ASAN_OPTIONS": f"verify_asan_link_order=0:{os.environ.get('ASAN_OPTIONS', '')}"}

    def suite(self, *entries, name="suite.yaml", **defaults):
        document = {"defaults": {**QUICK, **defaults}, "benchmarks": list(entries)}
        return self.write(name, yaml.safe_dump(document, allow_unicode=True))

    def rows(self, *entries, options=(), env=None, expect=0, **defaults):
        """Runs the entries, and returns the CSV's rows."""
        suite = self.suite(*entries, **defaults)
        return read_rows(self(suite, "-o", "-", *options, env=env, expect=expect).stdout)


def assert_ok(rows):
    failed = [" ".join(row[name] for name in ("benchmark", "variant", "precision", "size", "params",
                                              "memory", "tuning", "status", "reason"))
              for row in rows if row["status"] != "ok"]
    assert rows and not failed, "\n".join(failed)
