"""A run's options, files and exit codes."""
import datetime
import json
import re

import jsonschema
import numpy as np
import pytest

from harness import (DOT, RELU, SOURCE, VECMUL, assert_ok, column, faults, read_rows)

HEADER = ("benchmark,variant,precision,size,params,memory,scope,cache,label,in_flight,rate,"
          "status,value,unit,value_low,value_high,wait_ms,"
          "fill_ms,upload_ms,kernel_ms,download_ms,read_ms,"
          "total_ms,total_low_ms,total_high_ms,min_ms,p95_ms,p99_ms,max_ms,deadline_ms,late,"
          "frames_per_s,host_cpu_ms,weight,work,iterations,rounds,batch,clock,"
          "check,error,tolerance,reason,warnings,tuning,build_options,seed,digest,"
          "side,tags,temperature_c,gpu_mhz,"
          "energy_j,governors,device,device_version,platform,driver,host,suite,timestamp,"
          "runner_version,build_ms,round_values,round_total_ms,round_frames_per_s,"
          "host_probe_ms,value_on_host,stage_ms,parts,format\n")


def test_the_smoke_suite_runs_and_fits_the_schema(runner):
    done = runner(SOURCE / "suites/smoke.yaml")
    path, = (runner.folder / "results").iterdir()
    assert re.fullmatch(r"smoke-[a-z0-9-]+-\d{8}-\d{6}\.csv", path.name)
    assert done.stdout == "" and f"results/{path.name}" in done.stderr
    assert "\033" not in done.stderr and "\r" not in done.stderr
    assert path.read_bytes().startswith(HEADER.encode())
    rows = read_rows(path.read_text())
    schema = json.loads((SOURCE / "schemas/results.schema.json").read_text())
    for row in rows:
        jsonschema.validate(row, schema)
        assert row["status"] == "ok" or row["status"] == "skipped" and row["reason"]
        datetime.datetime.strptime(row["timestamp"], "%Y-%m-%dT%H:%M:%SZ")
    listed = {line.split()[0] for line in runner("list").stdout.splitlines()}
    assert {row["benchmark"] for row in rows if row["status"] == "ok"} == listed - {"kernel"}


def test_rows_follow_the_suites_order(runner):
    first, second = runner.suite(RELU, VECMUL, name="a.yaml"), runner.suite(DOT, name="b.yaml")
    rows = read_rows(runner(first, second, "-o", "-").stdout)
    assert column(rows, "benchmark") == ["relu", "vecmul", "dot"]
    assert column(rows, "suite") == ["a", "a", "b"]


def test_nothing_runs_unless_every_suite_is_right(runner):
    wrong = runner.write("wrong.yaml", "benchmarks:\n  - benchmark: rleu\n")
    assert "wrong.yaml:2:16" in runner(runner.suite(VECMUL), wrong, expect=2).stderr
    assert not (runner.folder / "results").exists()


def test_set_and_filter(runner):
    options = ["--set", "memory=[copy, UMA, map]", "--filter", "memory=uma,map", "--filter",
               "benchmark=relu"]
    rows = runner.rows(VECMUL, RELU, options=options)
    assert [(row["benchmark"], row["memory"]) for row in rows] == [("relu", "uma"), ("relu", "map")]


@pytest.mark.parametrize("option", ["-o", "--samples"])
def test_an_existing_file_is_replaced_only_with_force(runner, option):
    suite, precious = runner.suite(VECMUL), runner.write("old.csv", "precious")
    assert "--force" in runner(suite, option, precious, expect=2).stderr
    runner(suite, option, precious, "--force", "--device", "no such device", expect=3)
    assert precious.read_text() == "precious" and not list(runner.folder.glob("results/*"))
    runner(suite, option, precious, "--force")
    assert column(read_rows(precious.read_text()), "benchmark") == ["vecmul"]


def test_results_and_samples_cannot_share_a_file(runner):
    precious = runner.write("old.csv", "precious")
    runner(runner.suite(VECMUL), "-o", precious, "--samples", "./old.csv", "--force", expect=2)
    assert precious.read_text() == "precious"


@pytest.mark.parametrize("options, code, message", [
    (["--devcie", "gpu"], 2, "did you mean 'device'"), (["-o"], 2, "needs a value"),
    (["--resume"], 2, "-o FILE"), (["--shard", "3/2"], 2, "I/N"), (["--shard", "0/2"], 2, "I/N"),
    (["--device", "no such device"], 3, "The devices are"), (["--device", "99"], 3, "no device"),
    (["--opencl-library", "./absent.so"], 3, "absent.so"),
    (["--opencl-library", "libm.so.6"], 3, "has no cl"),
    (["--set", "sizes=4096G"], 3, "every case was skipped"),
    (["-o", "absent/out.csv"], 4, "absent/out.csv"), (["-o", "/dev/full"], 4, "No space"),
    (["--dump", "/dev/null/dump"], 4, "/dev/null/dump"),
])
def test_exit_codes(runner, options, code, message):
    assert message in runner(runner.suite(VECMUL), *options, expect=code).stderr


def test_no_platform_is_exit_3_but_check_needs_none(runner):
    (runner.folder / "empty").mkdir()
    env = {"OCL_ICD_VENDORS": runner.folder / "empty"}
    assert "lists no platform" in runner(runner.suite(VECMUL), env=env, expect=3).stderr
    runner("check", runner.suite(VECMUL), env=env)


def test_help_and_version(runner):
    assert re.fullmatch(r"runner \(clsuite\) \d+\.\d+\.\d+\n", runner("--version").stdout)
    assert "--opencl-library" in runner("--help").stdout
    assert "runner devices" in runner("devices", "-h").stdout
    assert "Usage" in runner(expect=2).stderr
    assert "did you mean 'devices'" in runner("devcies", expect=2).stderr


def test_devices_are_picked_by_kind_index_or_name(runner):
    listing = runner("devices").stdout
    name = re.match(r"--device 0 +(.*)", listing).group(1)
    assert re.search(r"memory +copy pinned map uma hostptr", listing)
    for selector in ("0", name[1:-1].upper()):
        assert runner.rows(VECMUL, options=["--device", selector])[0]["device"] == name
    rows = runner.rows(VECMUL, options=["--device", "all", "--device", "0"])
    assert len(rows) == listing.count("--device")


def test_the_option_overrides_the_suites_device(runner):
    suite = runner.write("s.yaml", "device: absent\n" + runner.suite(VECMUL).read_text())
    runner(suite, "-o", "-", expect=3)
    runner(suite, "-o", "-", "--device", "0")


def test_dump_counts_rows_and_follows_the_seed(runner):
    entries = [{**VECMUL, "sizes": "4096G"}, RELU, {**RELU, "memory": "uma"}, {**RELU, "seed": 7}]
    runner.rows(*entries, options=["--dump", "dump"])
    assert sorted(path.name for path in (runner.folder / "dump").iterdir()) == ["2", "3", "4"]
    x = [np.load(runner.folder / f"dump/{number}/x.npy") for number in (2, 3, 4)]
    assert x[0].shape == (131, 157) and x[0].dtype == np.float32
    assert x[0].min() < -0.9 and x[0].max() > 0.9
    assert (x[0] == x[1]).all() and (x[0] != x[2]).any()
    assert "--force" in runner(runner.suite(*entries), "--dump", "dump", "-o", "-", expect=2).stderr


def test_a_forced_dump_leaves_no_array_of_the_earlier_run(runner):
    dump = runner.folder / "dump"
    runner.rows(VECMUL, VECMUL, options=["--dump", "dump"])
    runner.write("dump/1/notes.txt", "kept")
    runner.rows(RELU, {**VECMUL, "sizes": "4096G"}, options=["--dump", "dump", "--force"])
    assert sorted(str(path.relative_to(dump)) for path in dump.glob("*/*")) == [
        "1/notes.txt", "1/x.npy", "1/y.expected.npy", "1/y.npy"]


def test_a_dump_never_replaces_the_suites_own_inputs(runner):
    runner.rows(RELU, options=["--dump", "dump"])
    before = (runner.folder / "dump/1/x.npy").read_bytes()
    suite = runner.suite({**RELU, "seed": 7}, {**RELU, "inputs": "dump/1"})
    done = runner(suite, "--dump", "./dump/", "--force", "-o", "-", expect=2)
    assert "x.npy, which the suite reads" in done.stderr
    assert (runner.folder / "dump/1/x.npy").read_bytes() == before


def test_shards_merge_into_the_whole(runner):
    suite = runner.suite({**VECMUL, "sizes": [1, 2, 3, 4, 5]})
    for share in (1, 2):
        runner(suite, "--shard", f"{share}/2", "-o", f"{share}.csv")
    merged = read_rows(runner("merge", "1.csv", "2.csv", "-o", "-").stdout)
    assert column(merged, "size") == ["1", "2", "3", "4", "5"]
    assert read_rows(runner(suite, "--shard", "9/9", "-o", "-").stdout) == []


@pytest.mark.parametrize("text", ["=1+1", "+x", "-x", "@x", "'=x", 'a"b;c\nd', "\033[2Jé日本"])
def test_users_text_stays_text(runner, text):
    suite = runner.suite({**VECMUL, "label": text}, VECMUL)
    done = runner(suite, "-o", "out.csv", env=faults(name=text))
    assert "\033" not in done.stderr
    with open(runner.folder / "out.csv", newline="", encoding="utf-8") as file:
        row = read_rows(file.read())[0]
    guarded = "'" + text if text.lstrip("'")[0] in "=+-@" else text
    assert row["label"] == row["device"] == guarded
    again = runner(suite, "-o", "out.csv", "--resume", env=faults(name=text))
    assert "2 done, 0 to run" in again.stderr


def test_build_options_reach_the_compiler(runner):
    row, = runner.rows(VECMUL, build_options="-DPRECISION_FP32 -Dvecmul=renamed", expect=1)
    assert "no kernel called vecmul" in row["reason"]
    assert_ok(runner.rows(VECMUL, build_options="-cl-fast-relaxed-math"))


def test_a_knob_without_effect_is_named(runner):
    row, = runner.rows({**VECMUL, "variant": "naive", "tuning": {"unroll": 2}})
    assert "unroll" in row["warnings"] and row["tuning"] == "unroll=2"


def test_a_drivers_stray_bytes_leave_the_csv_valid(runner):
    runner(runner.suite(VECMUL), "-o", "out.csv", env=faults(name="Mali\udcae G78"))
    assert read_rows((runner.folder / "out.csv").read_text("utf-8"))[0]["device"] == "Mali? G78"


def test_a_librarys_plugin_is_loaded_only_for_its_own_cases(runner):
    runner.write("plugins/clblast.so", "no library")
    suite = runner.suite(VECMUL, {"benchmark": "gemm", "sizes": 8, "variant": "clblast"})
    env = {"CLSUITE_PLUGINS": runner.folder / "plugins"}
    assert "clblast.so" not in runner("check", suite, env=env).stderr
    rows = read_rows(runner(suite, "-o", "-", env=env).stdout)
    assert column(rows, "status") == ["ok", "skipped"] and "clblast.so" in rows[1]["reason"]
