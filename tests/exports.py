"""Exports a case, and builds and runs it as a driver's vendor would."""
import re
import subprocess

from harness import SOURCE, environment


def export(runner, entry, *options, **keys):
    return runner("export", runner.suite(entry), "-o", "bug", *options, **keys)


def repro(runner, *options, env=None, expect=0):
    """Builds the export, and returns all that it prints."""
    subprocess.run(["make", "-s", "CFLAGS=-Wall -Wextra -Werror"], cwd=runner.folder / "bug",
                   check=True, env=environment({"MAKEFLAGS": ""}))
    done = subprocess.run(["bug/repro", *options], cwd=runner.folder, env=environment(env),
                          stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True, timeout=300,
                          check=False)
    assert done.returncode == expect, done.stdout
    return done.stdout


def assert_passes(runner, env=None):
    printed = repro(runner, "-n", "2", env=env)
    assert "ok: the output is right" in printed and re.search(r"time: [\d.e-]+ ms", printed)


def readme(runner):
    return (runner.folder / "bug/README").read_text()


def plugin(runner, source):
    """Builds a plugin of the source tree, and returns the options that load it."""
    includes = [f"-I{folder}" for folder in SOURCE.glob("src/*/public")]
    subprocess.run(["cc", "-shared", "-fPIC", "-o", runner.folder / "own.so", *includes,
                    SOURCE / source], check=True)
    return "--plugin", "./own.so"
