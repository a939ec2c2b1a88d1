"""Exported cases, built and run as a driver's vendor would."""
import os
import re
import shlex
import shutil

import pytest
import yaml

import targets
from exports import assert_passes, export, plugin, readme, repro
from harness import BUILD, CORE_MODES, DOT, RELU, SOURCE, VECMUL, faults, read_trace, wait_for

SMOKE = yaml.safe_load((SOURCE / "suites/smoke.yaml").read_text())["benchmarks"]
FFT = {"benchmark": "fft", "sizes": 512, "params": {"batch": 19}}
LARGE_GEMM = {"benchmark": "gemm", "sizes": "300x400x500"}

KERNELS = """
kernel void scale(global float *x, global float *y, float factor, long shift, local float *spare) {
  y[get_global_id(0)] = factor * x[get_global_id(0)] + shift;
  STRAY
}
kernel void plain(global float *x, global float *y, float factor, long shift) {
  y[get_global_id(0)] = factor * x[get_global_id(0)] + shift;
}
"""


def own_kernel(runner, stray="", **keys):
    runner.write("own.cl", KERNELS.replace("STRAY", stray))
    return {"benchmark": "kernel", "source": "own.cl", "entry": "scale", "sizes": 1024,
            "global": "n", "local": 64, "reference": {"entry": "plain"},
            "args": [{"name": "x", "role": "input", "type": "float", "count": "n"},
                     {"name": "y", "role": "output", "type": "float", "count": "n"},
                     {"name": "factor", "type": "float", "value": 0.1},
                     {"name": "shift", "type": "long", "value": -3},
                     {"name": "spare", "role": "local", "type": "float", "count": 64}], **keys}


def names_in(folder):
    return sorted(each.name for each in folder.iterdir())


def smoke_cases():
    for entry in (each for each in SMOKE if each["benchmark"] != "chain"):
        params = entry.get("params", {})
        varied = next((name for name in params if isinstance(params[name], list)), None)
        for change in [{varied: value} for value in params[varied]] if varied else [{}]:
            case = {**entry, "memory": "copy", "params": {**params, **change}}
            yield pytest.param(case, id="-".join([entry["benchmark"], *change.values()]))


@pytest.mark.parametrize("entry", smoke_cases())
def test_the_smoke_suite(runner, entry):
    export(runner, entry)
    assert_passes(runner)
    assert ("own output" in readme(runner)) == entry["benchmark"].startswith("fft")


@pytest.mark.parametrize("mode", CORE_MODES)
def test_each_mode_allocates_as_the_runner_does(runner, mode):
    def allocations(trace):
        buffers = {(each["bytes"], each["placement"]) for each in read_trace(trace, "buffer")
                   if int(each["bytes"]) > 4096}
        return buffers, {each["grain"] for each in read_trace(trace, "svm")}

    ours, theirs = runner.folder / "ours", runner.folder / "theirs"
    export(runner, {**DOT, "memory": mode}, env=faults(trace=ours, system_svm=1))
    assert_passes(runner, faults(trace=theirs, system_svm=1))
    assert allocations(theirs) == allocations(ours)


@pytest.mark.parametrize("entry", [
    {"benchmark": "buffer-copy", "sizes": 100003, "variant": "naive", "memory": "svm"},
    {"benchmark": "image-bandwidth", "sizes": "67x131", "memory": "hostptr"},
    {**VECMUL, "precision": "fp16", "scope": "kernel"}], ids=["copy", "image", "half"])
def test_other_commands_and_types(runner, entry):
    export(runner, entry)
    assert_passes(runner)


def test_a_plugin(runner):
    export(runner, {"benchmark": "differences", "sizes": 1000},
           *plugin(runner, "examples/plugin/differences.c"))
    assert_passes(runner)


def test_a_pipeline_needs_none_of_its_files(runner):
    shutil.copytree(SOURCE / "examples/pipeline", runner.folder / "own", copy_function=shutil.copy)
    runner("export", "own/blur.yaml", "--set", "sizes=37x70", "--set", "iterations=1", "--filter",
           "precision=fp32", "--filter", "memory=uma", "-o", "bug")
    (runner.folder / "own").rename(runner.folder / "gone")
    assert_passes(runner)
    assert "blurred[" in repro(runner, env=faults(launch="skip", kernel="rows"), expect=1)


@pytest.mark.parametrize("entry", [RELU, FFT, LARGE_GEMM], ids=lambda entry: entry["benchmark"])
def test_an_export_from_a_good_driver_fails_on_a_faulty_one(runner, entry):
    export(runner, entry)
    assert_passes(runner)
    printed = repro(runner, env=faults(launch="skip"), expect=1)
    assert re.search(r"\[0, 0\]\S* is -?nan", printed) and re.search(r": (\d+) of \1 ", printed)


@pytest.mark.parametrize("kind", ["relu", "dot", "own"])
def test_an_export_from_a_faulty_driver_shows_the_same_fault(runner, kind):
    entry = {"relu": RELU, "dot": DOT}.get(kind) or own_kernel(runner)
    faulty = faults(launch="drop_group", kernel="scale" if kind == "own" else kind)
    export(runner, entry, env=faulty)
    element, count = re.search(r"mismatch: (.*?\]) is .*(wrong in .*)", readme(runner)).groups()
    printed = repro(runner, env=faulty, expect=1)
    assert f"{element} is" in printed and count in printed
    assert ("-1, 0 or 1" in readme(runner)) == (kind == "dot")
    assert_passes(runner)


@pytest.mark.parametrize("entry", [FFT, LARGE_GEMM], ids=lambda entry: entry["benchmark"])
@pytest.mark.parametrize("fault, code", [
    ({"launch": "drop_group"}, 1), ({"compiler": "reject"}, 2)], ids=["mismatch", "reject"])
def test_an_output_that_fails_its_norm_is_never_expected(runner, entry, fault, code):
    export(runner, entry, env=faults(**fault))
    assert "own output" not in readme(runner) and "need only be finite" in readme(runner)
    repro(runner, env=faults(**fault), expect=code)
    assert "the checked part of the output is right" in repro(runner, "-n", "1")


def test_a_fault_in_every_tenth_launch(runner):
    export(runner, RELU, env=faults(spoil_argument=1))
    assert "is 1234" in repro(runner, env=faults(spoil_argument=1), expect=1)


@pytest.mark.parametrize("fault, seen, code", [
    ({"compiler": "reject"}, "error", 2), ({"launch": "watchdog"}, "error", 2),
    ({"launch": "crash"}, "crashed", -9)], ids=["reject", "watchdog", "crash"])
def test_a_case_that_gives_no_output(runner, fault, seen, code):
    export(runner, RELU, env=faults(**fault))
    assert re.search(f"Seen: +{seen}", readme(runner))
    repro(runner, env=faults(**fault), expect=code)
    assert_passes(runner)


def test_a_crash_of_a_users_kernel_and_of_its_reference(runner):
    export(runner, own_kernel(runner), env=faults(launch="crash", kernel="scale"))
    assert_passes(runner)
    export(runner, own_kernel(runner), "--force", env=faults(launch="crash"))
    assert "reference did not run" in readme(runner) and "unverified" in repro(runner)
    repro(runner, env=faults(launch="crash"), expect=-9)


def test_a_write_past_the_end(runner):
    export(runner, own_kernel(runner, stray="y[1024] = 0;"))
    assert "wrote past the end of y" in repro(runner, expect=1)


def test_an_unverified_case_is_only_timed(runner):
    export(runner, own_kernel(runner, reference="none"))
    printed = repro(runner)
    assert "unverified" in printed and "time:" in printed and "ok" not in printed.split()
    assert "only times" in readme(runner)


def test_what_cannot_be_exported_leaves_nothing(runner):
    def refusal(entry, *options, expect=2, **keys):
        suite = runner.suite(entry)
        before = names_in(runner.folder)
        done = runner("export", suite, "-o", "new/bug", *options, expect=expect, **keys)
        assert names_in(runner.folder) == before
        return done.stderr

    assert "would not see" in refusal(own_kernel(runner, stray="y[-1] = 0;"))
    assert "no reference" in refusal(own_kernel(runner, reference="none"),
                                     env=faults(launch="skip"))
    assert "skipped" in refusal({**VECMUL, "sizes": "1024G"}, expect=3)
    if (BUILD / "plugins/clblast.so").exists():
        assert "calls a library" in refusal(
            {"benchmark": "gemm", "sizes": 8, "variant": "clblast"}, "--plugin",
            BUILD / "plugins/clblast.so", env=faults(compiler="reject"))


def test_several_cases_get_a_filter_that_picks_one(runner):
    suite = runner.suite({**VECMUL, "memory": ["copy", "uma"], "label": "it's $one"},
                         {**VECMUL, "label": "two"})
    message = runner("export", suite, "-o", "bug", expect=2).stderr
    assert "there are 3" in message and "memory (copy, uma)" in message
    runner("export", suite, "-o", "bug", *shlex.split(message.split("To pick one, add")[1]))
    assert "it's $one" in readme(runner)


def test_only_an_exports_own_files_are_replaced(runner):
    export(runner, DOT)
    assert_passes(runner)
    notes = runner.write("bug/notes.data", "mine")
    assert "--force" in export(runner, VECMUL, expect=2).stderr
    export(runner, RELU, "--force")
    assert notes.read_text() == "mine"
    assert not [name for name in names_in(notes.parent) if "result" in name or name == "repro"]
    assert_passes(runner)

    theirs = runner.write("other/README", "mine")
    done = runner("export", "suite.yaml", "-o", "other", "--force", expect=2)
    assert "no export wrote it" in done.stderr
    assert names_in(theirs.parent) == ["README"] and theirs.read_text() == "mine"


def test_users_text_stays_text(runner):
    options = '-DNOTE="*/\\\\??/%s$(é)"'
    export(runner, {**VECMUL, "label": '*/ "$(shell false)" \x1b[2J', "build_options": options})
    assert_passes(runner)
    assert "\x1b" not in readme(runner)
    assert r'-DNOTE=\"*/\\\\\?\?/%s$(\303\251)\"' in (runner.folder / "bug/case.h").read_text()


def test_choosing_the_device_and_damaged_data(runner):
    export(runner, VECMUL)
    name = re.search("Device: +(.*)", readme(runner))[1]
    line = next(each for each in repro(runner, "-l").splitlines() if name in each)
    assert line in repro(runner) and line in repro(runner, *line.split(":")[0].split())
    assert "no such device" in repro(runner, "-d", "63", expect=2)
    assert "usage" in repro(runner, "-n", "many", expect=2)
    next((runner.folder / "bug").glob("*.expected")).write_bytes(b"short")
    assert "wrong length" in repro(runner, expect=2)


def test_a_phone(runner, tmp_path_factory):
    phone = targets.phones(tmp_path_factory.mktemp("phone"))
    export(runner, RELU, "--on", "adb:R5CT1", env=phone.env)
    assert_passes(runner)
    wait_for(phone.is_clean)


@pytest.mark.parametrize("env, distinct", [({}, 3), ({"POCL_AFFINITY": 0}, 1)])
def test_the_program_gives_pocls_threads_processors_of_their_own(runner, env, distinct):
    if not {0, 1} <= os.sched_getaffinity(0):
        pytest.skip("PoCL places two threads on processors 0 and 1")
    export(runner, RELU)
    source = runner.folder / "bug/repro.c"
    source.write_text(source.read_text().replace(
        "  return fine ? 0 : 1;",
        '  return system("grep -h Cpus_allowed_list /proc/$PPID/task/*/status") != 0;'))
    printed = repro(runner, env={"POCL_MAX_PTHREAD_COUNT": 2, **env})
    assert len(set(re.findall(r"Cpus_allowed_list:\s*(\S+)", printed))) == distinct
