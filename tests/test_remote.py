"""--on, against a stand-in for adb and a real sshd; and shards over ssh hosts."""
import os
import re
import shutil
import signal
import subprocess

import numpy
import pytest
import yaml

import rich_kernels
import targets
from harness import RUNNER, SOURCE, assert_ok, environment, read_rows, wait_for

RELU = {"benchmark": "relu", "sizes": ["8x8", "8x16", "8x24"]}
STABLE = ("benchmark variant precision size params memory scope cache label status unit check "
          "error tolerance iterations rounds seed device driver suite").split()


def stable(rows):
    return [[row[name] for name in STABLE] for row in rows]


@pytest.fixture
def phone(tmp_path_factory):
    machine = targets.phones(tmp_path_factory.mktemp("phone"))
    yield machine
    wait_for(machine.is_clean)


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    with targets.ssh_server(tmp_path_factory.mktemp("ssh")) as machine:
        yield machine


@pytest.fixture(params=["adb:R5CT1", "ssh:board"])
def either(request):
    return request.param, request.getfixturevalue("phone" if "adb" in request.param else "server")


def test_rows_samples_and_dumps_are_those_of_a_local_run(runner, either):
    name, machine = either
    hostile = "-a 'b' \"c\" $(touch x) `touch x`;\n=é"
    suite = runner.suite({**RELU, "label": hostile}, name=hostile + ".yaml", iterations=2, rounds=2)
    for place, options in (("here", ()), ("there", ("--on", name))):
        runner("-o", f"{place}.csv", f"--samples={place}.samples", "--dump", place, *options,
               "--set", 'build_options="-DA=$HOME"', "--filter", "size=8x8,8x24", "--", suite.name,
               env=machine.env)
    assert machine.is_clean()
    here, there, near, far = (read_rows((runner.folder / file).read_text()) for file in
                              ("here.csv", "there.csv", "here.samples", "there.samples"))
    assert_ok(there)
    assert stable(there) == stable(here) and {row["host"] for row in there} == {name}
    assert there[0]["build_options"] == "'-DA=$HOME"
    places = [[(row["row"], row["round"], row["iteration"]) for row in rows]
              for rows in (near, far)]
    assert places[0] == places[1] and len(far) == 8
    assert all(0 < float(row["time_s"]) < 600 and float(row["total_ms"]) > 0 for row in far)
    dumps = [{file.relative_to(root): file.read_bytes() for file in root.glob("*/*")}
             for root in (runner.folder / "here", runner.folder / "there")]
    assert dumps[0] == dumps[1] and len(dumps[0]) == 6


def test_files_arrive_wherever_they_lie(runner, phone):
    for name in ("up", "absolute", "operand", "deep/linked"):
        runner.suite({**RELU, "sizes": "8x8"}, name=f"tree/{name}.yaml")
    tree = runner.folder / "tree"
    runner.write("tree/a/main.yaml", f"include: [../up.yaml, {tree}/absolute.yaml, b/linked.yaml]")
    (tree / "a/b").symlink_to("../deep")
    done = runner("tree/a/main.yaml", tree / "operand.yaml", "--on", "adb", "-o", "-",
                  env={**phone.env, "ON_CONNECT": f"rm -r {tree}; echo a greeting"})
    assert [row["suite"] for row in read_rows(done.stdout)] == "up absolute linked operand".split()


def test_sources_arrays_and_plugins_arrive(runner, phone):
    tree = shutil.copytree(SOURCE / "examples", runner.folder / "tree")
    includes = [f"-I{folder}" for folder in SOURCE.glob("src/*/public")]
    subprocess.run(["cc", "-shared", "-fPIC", *includes, "plugin/differences.c", "-o", "own.so"],
                   cwd=tree, check=True)
    (tree / "saxpy/saxpy.cl").rename(tree / "far.cl")
    runner.write("tree/saxpy/saxpy.cl", '#include "../near.h"\n')
    runner.write("tree/near.h", f'#include "{tree}/far.cl"\n')
    values = numpy.arange(100000, dtype="float32")
    numpy.save(tree / "x.npy", values)
    entry = yaml.safe_load((tree / "saxpy/saxpy.yaml").read_text())["benchmarks"][0]
    entry.update(sizes=len(values), tuning={"group": 8}, inputs={"x": str(tree / "x.npy")})
    suite = runner.suite(entry, {"benchmark": "differences", "sizes": 99}, name="tree/saxpy/s.yaml")
    done = runner(suite, "--plugin", tree / "own.so", "--on", "adb", "-o", "-", "--dump", "dump",
                  env={**phone.env, "ON_CONNECT": f"rm -r {tree}"})
    assert [row["status"] for row in read_rows(done.stdout)] == ["ok", "ok"]
    assert numpy.array_equal(numpy.load(runner.folder / "dump/1/x.npy"), values)


def test_an_image_arrives_from_its_file(runner, phone):
    source = runner.write("tree/own.cl", rich_kernels.TEXT)
    pixels = numpy.arange(120, dtype="uint8").reshape(2, 3, 5, 4)
    numpy.save(source.parent / "x.npy", pixels)
    suite = runner.suite({**rich_kernels.SAME, "reference": None, "inputs": {"x": "x.npy"},
                          "expected": {"y": "x.npy"}}, name="tree/s.yaml")
    assert_ok(read_rows(runner(suite, "--on", "adb", "-o", "-", "--dump", "dump",
                               env={**phone.env, "ON_CONNECT": f"rm -r {source.parent}"}).stdout))
    assert numpy.array_equal(numpy.load(runner.folder / "dump/1/y.npy"), pixels)


def test_files_behind_links_and_pipes_arrive(runner, phone):
    suite = runner.suite({**RELU, "sizes": "8x8", "label": "near"})
    runner.suite({**RELU, "sizes": "8x8", "label": "far"}, name="far/suite.yaml")
    (runner.folder / "far/inner").mkdir()
    (runner.folder / "link").symlink_to("far/inner")
    done = runner("../" * 40 + str(suite), "link/../suite.yaml", "--on", "adb", "-o", "-",
                  env=phone.env, prefix=("sh", "-c", 'cat suite.yaml | "$@" /dev/stdin', "sh"))
    assert [row["label"] for row in read_rows(done.stdout)] == ["near", "far", "near"]


def test_two_phones_of_one_model_run_together_and_resume_apart(runner, phone):
    serials = ["one", "-two 'x' $y"]
    env = {**phone.env, "PHONES": "\n".join(f"{serial}\tdevice" for serial in serials)}
    options = [runner.suite(RELU), "-o", "out.csv", *(f"--on=adb:{each}" for each in serials)]
    assert re.search(r"^adb:one +relu", runner(*options, env=env).stderr, re.M)
    out = runner.folder / "out.csv"
    lines = out.read_text().splitlines(keepends=True)
    out.write_text("".join(line for line in lines if "adb:one" not in line))
    assert "3 done, 3 to run" in runner(*options, "--resume", env=env).stderr
    rows = read_rows(out.read_text())
    assert [(row["host"], row["size"]) for row in rows] == [
        (f"adb:{serial}", size) for serial in reversed(serials) for size in RELU["sizes"]]
    assert "another target" in runner(*options[:-1], "--resume", env=env, expect=2).stderr


def start_stalling_run(runner, name, env):
    """Returns once the first row is in, and the second case waits for an hour."""
    suite = runner.suite({**RELU, "sizes": "8x8"}, {**RELU, "sizes": "8x16", "cooldown": "3600s"})
    process = subprocess.Popen([RUNNER, suite, "--on", name, "-o", "out.csv"], cwd=runner.folder,
                               env=environment(env), stderr=subprocess.PIPE, text=True)
    out = runner.folder / "out.csv"
    wait_for(lambda: process.poll() is not None or out.exists() and ",ok," in out.read_text())
    return process


def test_a_lost_connection_keeps_the_rows_and_stops_the_remote_run(runner, either):
    name, machine = either
    process = start_stalling_run(runner, name, machine.env)
    assert targets.processes_under(machine.scratch)
    os.kill(int(next(machine.folder.glob("*.pid")).read_text()), signal.SIGKILL)
    assert "--resume" in process.communicate()[1] and process.returncode == 1
    wait_for(machine.is_clean)
    kept = (runner.folder / "out.csv").read_text()
    runner("suite.yaml", "--on", name, "-o", "out.csv", "--resume", "--set", "cooldown=0s",
           env=machine.env)
    whole = (runner.folder / "out.csv").read_text()
    assert whole.startswith(kept) and [row["size"] for row in read_rows(whole)] == ["8x8", "8x16"]


def test_both_ends_give_up_a_silent_connection(runner, phone):
    process = start_stalling_run(runner, "adb", {**phone.env, "CLSUITE_LINK_TIMEOUT": "3s"})
    process.send_signal(signal.SIGSTOP)
    os.kill(int((phone.folder / "R5CT1.pid").read_text()), signal.SIGSTOP)
    try:
        wait_for(phone.is_clean)
    finally:
        process.send_signal(signal.SIGCONT)
    assert "connection is lost" in process.communicate()[1] and process.returncode == 1


def test_an_interrupted_run_leaves_nothing_behind(runner, phone):
    process = start_stalling_run(runner, "adb", phone.env)
    process.terminate()
    assert "Interrupted" in process.communicate()[1] and phone.is_clean()


def test_a_failed_case_brings_its_compiler_log(runner, phone):
    suite = runner.suite({**RELU, "sizes": "8x8", "build_options": "-Dconst=no_such_name"})
    runner(suite, "--on", "adb", "-o", "out.csv", env=phone.env, expect=1)
    assert "out.csv.log" in read_rows((runner.folder / "out.csv").read_text())[0]["reason"]
    assert "no_such_name" in (runner.folder / "out.csv.log").read_text()


def test_an_android_without_head_c_gets_its_runner(runner, phone):
    phone.script("head", "exit 1")
    small = runner.write("small", RUNNER.read_bytes())
    subprocess.run(["strip", small], check=True)
    assert_ok(runner.rows(RELU, options=("--on", "adb", "--remote-binary", small), env=phone.env))


@pytest.mark.parametrize("listing, options, code, advice", [
    ("", "--on adb", 3, "turn on USB debugging"),
    ("A\tunauthorized", "--on adb", 3, "accept the prompt"),
    ("A\toffline", "--on adb:A", 3, "adb reconnect"),
    ("A\tno permissions (missing udev rules?)", "--on adb", 3, "plugdev"),
    ("A\tdevice\nB\tdevice", "--on adb", 3, "--on adb:A\n  --on adb:B"),
    ("A\tdevice", "--on adb:B", 3, "no phone 'B'; it has:\n  --on adb:A"),
    ("A\tdevice", "--on adb --on ADB:A", 2, "names adb:A twice"),
    ("A\tdevice", "--on adb --device nothing", 3, "adb:A: no device matches"),
    ("A\tdevice", "--on adb --opencl-library none.so", 3, "adb:A: no usable OpenCL library"),
    ("A\tdevice", "--on adb --remote-binary suite.yaml", 2, "is no program"),
    ("A\tdevice", "--on adb --remote-binary /bin/true", 2, "did not start as a runner"),
    ("", "--on board", 2, "adb:SERIAL or ssh:HOST"),
    ("", "--on ssh:", 2, "adb:SERIAL or ssh:HOST"),
    ("", "--remote-binary x", 2, "needs a target")])
def test_mistakes_say_what_to_do(runner, phone, listing, options, code, advice):
    done = runner(runner.suite(RELU), "-o", "out.csv", *options.split(),
                  env={**phone.env, "PHONES": listing}, expect=code)
    assert advice in done.stderr and not (runner.folder / "out.csv").exists()


def test_a_runner_of_another_version_is_refused(runner, phone):
    version = runner("--version").stdout.split()[-1].encode()
    other = runner.write("other", RUNNER.read_bytes().replace(version + b"\0",
                                                              b"X" + version[1:] + b"\0"))
    done = runner(runner.suite(RELU), "--on=adb", "--remote-binary", other, env=phone.env, expect=2)
    assert "from one version" in done.stderr


def test_a_missing_tool_is_named(runner):
    done = runner(runner.suite(RELU), "--on", "adb", env={"PATH": runner.folder}, expect=3)
    assert "cannot start adb" in done.stderr and "install it" in done.stderr


def test_the_binary_is_chosen_by_the_phones_abi(runner, phone):
    def header(bits, processor):
        return (b"\x7fELF" + bytes([bits // 32])).ljust(18, b"\0") + bytes([processor, 0]) + (
            b"/system/bin/linker".ljust(99, b"\0"))

    runner.write("old", header(32, 40))
    runner.write("new", header(64, 183))
    phone.script("uname", "echo aarch64")
    phone.script("getprop", "echo arm64-v8a")
    options = (runner.suite(RELU), "--on", "adb", "--remote-binary", "old")
    refusal = runner(*options, env=phone.env, expect=2).stderr
    assert "adb:R5CT1 is Android arm64-v8a" in refusal and "cross-build" in refusal
    assert "old is for Android armeabi-v7a" in refusal
    phone.script("getprop", "echo arm64-v8a,armeabi-v7a,armeabi")
    done = runner(*options, "--remote-binary", "new", env=phone.env, expect=2)
    assert "new, a program for Android arm64-v8a, did not start" in done.stderr


def test_a_host_that_refuses_is_named_and_never_an_option(runner, server):
    done = runner(runner.suite(RELU), "--on", "ssh:no-such-user@board", env=server.env, expect=3)
    assert "Permission denied" in done.stderr and "ssh no-such-user@board true" in done.stderr
    done = runner("suite.yaml", "--on", "ssh:-V", env=server.env, expect=None)
    assert "OpenSSH_" not in done.stderr


@pytest.mark.skipif(not shutil.which("parallel"), reason="needs GNU parallel")
def test_the_manuals_parallel_recipe_gives_the_rows_of_one_run(runner, server):
    manual = (SOURCE / "docs/android.md").read_text()
    recipe = re.search(r"```sh\n([^`]*^parallel [^`]*)```", manual, re.M).group(1)
    runner.suite({**RELU, "memory": ["copy", "uma"]}, name="nightly.yaml")
    runner.write("hosts.txt", "one\ntwo\n")
    env = {**server.env, "HOME": runner.folder, "PATH": f"{RUNNER.parent}:{server.env['PATH']}"}
    subprocess.run(["sh", "-ec", recipe], cwd=runner.folder, env=environment(env), check=True)
    merged = read_rows((runner.folder / "nightly.csv").read_text())
    assert stable(merged) == stable(read_rows(runner("nightly.yaml", "-o", "-").stdout))
    assert {row["host"] for row in merged} == {"ssh:one", "ssh:two"} and server.is_clean()
