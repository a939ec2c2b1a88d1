"""The folders under src/ depend on each other in one direction only, and so do the files."""
import graphlib
import re
import shutil
import subprocess

from harness import SOURCE

MAY_INCLUDE = {
    "base": [], "opencl": ["base"], "memory": ["opencl"], "verify": ["base"], "plugin": ["verify"],
    "custom": ["plugin"], "chain": ["custom"], "suite": ["chain"],
    "results": ["base"], "benchmarks": [],
    "peers": ["benchmarks"], "execute": ["memory", "plugin"], "process": ["suite", "results"],
    "sensors": ["opencl", "process"], "repro": ["execute"], "worker": ["repro", "sensors"],
    "remote": ["process"],
    "analysis": ["results", "suite", "benchmarks"], "run": ["analysis", "remote"], "tune": ["run"],
    "export": ["run"], "init": ["run"], "cli": ["tune", "export", "init"],
}

# main.c starts a worker's loop. Nothing else that the supervisor runs can reach OpenCL.
EXCEPTIONS = {("cli/main.c", "worker/worker.h")}


def reachable(folder):
    return {folder}.union(*(reachable(each) for each in MAY_INCLUDE[folder]))


def includes():
    for path in (SOURCE / "src").rglob("*.[ch]"):
        for mark, name in re.findall(r'^\s*#\s*include\s*(["<])(.*)[">]', path.read_text(), re.M):
            yield path.relative_to(SOURCE / "src"), mark, name


def own_includes():
    found = [(path, name) for path, mark, name in includes() if mark == '"' and name != "config.h"]
    assert len(found) > 100
    return found


def test_includes_follow_the_arrows():
    for path, name in own_includes():
        if (str(path), name) not in EXCEPTIONS:
            assert name.split("/")[0] in reachable(path.parts[0]) and ".." not in name, (path, name)


def test_no_file_depends_on_itself_through_others():
    graph = graphlib.TopologicalSorter()
    for path, name in own_includes():
        user, used = str(path.with_suffix("")), name.removesuffix(".h")  # x.c and x.h are one
        graph.add(user, *{used} - {user})
    graph.prepare()  # raises CycleError, with the circle


def test_libraries_stay_in_their_folders():
    for path, _, name in includes():
        folder = path.parts[0]
        assert name != "yaml.h" or path.parts[:2] == ("suite", "yaml"), path
        assert not name.startswith("CL/") or folder in ("opencl", "peers"), path
        if name == "clsuite.h" and folder not in ("benchmarks", "peers"):
            assert "plugin" in reachable(folder), path


def test_the_lists_of_sources_are_current(tmp_path):
    for folder in ("build-aux", "docs", "examples", "kernels", "schemas", "src", "suites", "tests"):
        shutil.copytree(SOURCE / folder, tmp_path / folder,
                        ignore=shutil.ignore_patterns("*.o", "*.so", "units", "sources.am"))
    subprocess.run(["chmod", "-R", "u+w", tmp_path], check=True)
    subprocess.run([tmp_path / "build-aux/list-sources"], check=True)
    for listing in tmp_path.glob("*/sources.am"):
        kept = SOURCE / listing.relative_to(tmp_path)
        assert listing.read_text() == kept.read_text(), "run build-aux/list-sources"
