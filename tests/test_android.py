"""Finding and using the OpenCL libraries that phones have, and needing nothing else."""
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from harness import CORE_MODES, RUNNER, SOURCE, assert_ok, read_rows

RELU = {"benchmark": "relu", "sizes": "8x8"}
INCLUDES = [f"-I{SOURCE}/src", f"-I{SOURCE}/src/base/public", "-D_GNU_SOURCE"]
FIND_LOADER = "import ctypes; ctypes.CDLL('libOpenCL.so.1'); print(open('/proc/self/maps').read())"


@pytest.fixture
def library(runner):
    maps = subprocess.check_output([sys.executable, "-c", FIND_LOADER], text=True)
    real = next(word for word in maps.split() if "/libOpenCL.so" in word)

    def build(name, *flags):
        subprocess.run(["cc", "-shared", "-fPIC", *INCLUDES, f'-DREAL_LIBRARY="{real}"', *flags,
                        SOURCE / "tests/data/android/library.c", "-o", runner.folder / name,
                        "-ldl"], check=True)
        return runner.folder / name
    return build


def test_the_search_passes_over_empty_libraries_to_the_pixel_shim(runner, library):
    env = {"LD_LIBRARY_PATH": runner.folder}
    shutil.copy(library("libOpenCL.so.1", "-DNO_PLATFORMS"), runner.folder / "libOpenCL.so")
    refusal = runner("devices", env=env, expect=3).stderr
    assert "libOpenCL.so: lists no platform" in refusal and "libOpenCL-pixel.so: " in refusal
    library("libOpenCL-pixel.so", "-DPIXEL", "-DVERSION=120")
    rows = runner.rows(RELU, env=env)
    assert_ok(rows)
    assert rows[0]["device_version"] == "OpenCL 1.2 mock"
    # A library that the user names is never replaced by another.
    runner("devices", "--opencl-library", "./libOpenCL.so", env=env, expect=3)


def test_a_library_that_is_not_opencl_is_named(runner):
    done = runner("devices", "--opencl-library=libm.so.6", expect=3)
    assert "libm.so.6: has no cl" in done.stderr


@pytest.mark.parametrize("version, lacking", [(120, set()), (110, {"fp64"})])
def test_old_libraries_skip_only_what_they_lack(runner, library, version, lacking):
    rows = runner.rows({**RELU, "memory": "all"},
                       {"benchmark": "vecmul", "sizes": 9, "precision": "fp64"},
                       options=("--opencl-library", library("old.so", f"-DVERSION={version}")))
    for row in rows:
        is_lacking = row["memory"] not in CORE_MODES[:5] or row["precision"] in lacking
        assert row["status"] == ("skipped" if is_lacking else "ok"), row


def test_android_tries_the_vendors_folders_in_order(runner):
    main = runner.write("main.c", """
        #include "opencl/api.h"
        #include <stdio.h>
        void *__wrap_dlopen(const char *path, int flags) { puts(path); return NULL; }
        const char *__wrap_dlerror(void) { return "absent"; }
        int main(void) { return opencl_load(NULL, &(failure){0}); }""")
    parts = [SOURCE / f"src/{name}.c" for name in
             ("opencl/loader", "base/text", "base/heap", "base/failure")]
    subprocess.run(["cc", "-D__ANDROID__", *INCLUDES, main, *parts, "-o", runner.folder / "search",
                    "-Wl,--wrap=dlopen,--wrap=dlerror", "-ldl", "-lm"], check=True)
    folder = "lib64" if sys.maxsize > 2**32 else "lib"
    assert subprocess.check_output([runner.folder / "search"], text=True).split() == [
        "libOpenCL.so", "libOpenCL-pixel.so",
        *(f"{root}/{folder}/{name}" for root in ("/vendor", "/system/vendor", "/system")
          for name in ("libOpenCL.so", "egl/libGLES_mali.so", "libPVROCL.so"))]


def test_the_program_runs_alone_without_a_home(runner):
    alone = Path(shutil.copy(RUNNER, runner.folder))
    drivers = {name: value for name, value in os.environ.items()
               if name.startswith(("POCL_", "OCL_")) or name.endswith("SAN_OPTIONS")}
    done = subprocess.run([alone, runner.suite(RELU), "-o", "-"], cwd=runner.folder, text=True,
                          env={**drivers, "PATH": os.defpath, "TMPDIR": "/nonexistent"},
                          stdout=subprocess.PIPE, check=True)
    assert_ok(read_rows(done.stdout))
    assert sorted(os.listdir(runner.folder)) == ["runner", "suite.yaml"]


@pytest.mark.parametrize("arguments, advice", [
    ("ndk arm64-v8a", "usage"), ("ndk mips yaml", "arm64-v8a or armeabi-v7a"),
    ("elsewhere arm64-v8a yaml", "is no NDK"), ("ndk armeabi-v7a yaml", "source of libyaml")])
def test_the_cross_build_names_a_wrong_argument(runner, arguments, advice):
    runner.write("ndk/toolchains/llvm/prebuilt/any/bin/armv7a-linux-androideabi24-clang",
                 "").chmod(0o755)
    done = subprocess.run([SOURCE / "build-aux/cross-build", *arguments.split()], cwd=runner.folder,
                          capture_output=True, text=True, check=False)
    assert done.returncode == 2 and advice in done.stderr
