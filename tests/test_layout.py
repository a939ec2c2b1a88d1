"""The folders under src/ depend on each other in one direction only."""
import re
import shutil
import subprocess

from harness import SOURCE

MAY_INCLUDE = {
    "base": [], "opencl": ["base"], "memory": ["opencl"], "verify": ["base"], "plugin": ["verify"],
    "custom": ["plugin"], "suite": ["custom"], "results": ["base"],
    "engine": ["custom", "memory", "results"],
    "analysis": ["results"], "remote": ["results"], "benchmarks": [], "peers": ["benchmarks"],
}


def reachable(folder):
    return {folder}.union(*(reachable(each) for each in MAY_INCLUDE[folder]))


def includes():
    for path in (SOURCE / "src").rglob("*.[ch]"):
        for mark, name in re.findall(r'^\s*#\s*include\s*(["<])(.*)[">]', path.read_text(), re.M):
            yield path, path.relative_to(SOURCE / "src").parts[0], mark, name


def test_includes_follow_the_arrows():
    checked = 0
    for path, folder, mark, name in includes():
        if folder != "cli" and mark == '"' and name != "config.h":
            assert name.split("/")[0] in reachable(folder) and ".." not in name, (path, name)
            checked += 1
    assert checked > 100


def test_libraries_stay_in_their_folders():
    for path, folder, _, name in includes():
        assert name != "yaml.h" or folder == "suite", path
        assert not name.startswith("CL/") or folder in ("opencl", "peers"), path
        if name == "clsuite.h" and folder not in ("cli", "benchmarks", "peers"):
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
