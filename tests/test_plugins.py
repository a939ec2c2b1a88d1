"""The examples and outside plugins, against an installed copy."""
import re
import subprocess

import pytest

from harness import SOURCE, assert_ok, column, environment, read_rows

GUIDE = (SOURCE / "docs" / "plugins.md").read_text(encoding="utf-8")
BUILD_LINE = re.search(r"^cc -shared .*", GUIDE, re.M)[0]
VARIANT = re.findall(r"```c\n(.*?)```", GUIDE, re.S)[-1]
PLUGIN = (SOURCE / "examples/plugin/differences.c").read_text(encoding="utf-8")
IMAGE_PLUGIN = (SOURCE / "tests/data/image_plugin.c").read_text(encoding="utf-8")


@pytest.fixture
def installed(runner, prefix):
    runner.program = prefix / "bin/runner"
    return runner


@pytest.fixture
def build(installed, prefix):
    """Builds differences.so with the guide's own line."""
    stage = next(each for each in prefix.parents if each.name.startswith("installed"))
    env = environment({"PKG_CONFIG_LIBDIR": next(stage.rglob("clsuite.pc")).parent,
                       "PKG_CONFIG_SYSROOT_DIR": stage, "PKG_CONFIG_ALLOW_SYSTEM_CFLAGS": 1})

    def compile_text(text):
        installed.write("differences.c", text)
        subprocess.run(f"{BUILD_LINE} -Wall -Wextra -Werror -Wl,--no-undefined", shell=True,
                       check=True, cwd=installed.folder, env=env)
        return ["--plugin", "differences.so"]
    return compile_text


@pytest.mark.parametrize("name, size, count", [
    ("saxpy/saxpy", 1000, 2), ("pipeline/blur", "37x70", 4), ("plugin/differences", 1000, 4)])
def test_the_examples(installed, prefix, build, name, size, count):
    folder = prefix / "share/doc/clsuite/examples"
    options = build((folder / f"{name}.c").read_text()) if name.startswith("plugin") else []
    rows = read_rows(installed(folder / f"{name}.yaml", *options, "--set", f"sizes={size}",
                               "--set", "iterations=1", "-o", "-").stdout)
    assert_ok(rows)
    assert column(rows, "check") == ["full"] * count


@pytest.mark.parametrize("name", ["image/zoom", "options/levels"])
def test_the_examples_with_an_unoptimized_reference(installed, prefix, name):
    rows = read_rows(installed(prefix / f"share/doc/clsuite/examples/{name}.yaml", "--set",
                               "sizes=37x20", "--set", "iterations=1", "-o", "-").stdout)
    assert_ok(rows)
    assert set(column(rows, "check")) == {"unoptimized"}


@pytest.mark.parametrize("limit, status", [("n", "ok"), ("n - 1", "mismatch")])
def test_a_binary_built_with_the_first_headers(runner, limit, status):
    frozen = SOURCE / "tests/data/format-1"
    text = (frozen / "differences.c").read_text().replace("if (i < n)", f"if (i < {limit})")
    subprocess.run(["cc", "-shared", "-fPIC", f"-I{frozen}/include", runner.write("old.c", text),
                    "-o", runner.folder / "old.so"], check=True)
    row, = runner.rows({"benchmark": "differences", "sizes": 1000}, expect=int(status != "ok"),
                       options=["--plugin", "./old.so"])
    assert row["status"] == status and (row["check"] == "full" or "y[999]" in row["reason"])


def test_images_samplers_bytes_and_null(installed, build):
    assert_ok(installed.rows({"benchmark": "shift", "memory": ["copy", "uma"]},
                             options=build(IMAGE_PLUGIN)))


@pytest.mark.parametrize("right, wrong, status, reason", [
    ("CLS_EDGE_REPEAT", "CLS_EDGE_CLAMP", "mismatch", "y[0, 6]"),
    (" | CLS_SAMPLER_NORMALIZED", "", "error", "argument 2 of shift is no sampler"),
    ("{0, 5}", "{0, 6}", "mismatch", "24 of 24"),
    ("CLS_IMAGE_2D", "CLS_IMAGE_3D", "error", "image x needs a kind"),
    ("CLS_R, false", "CLS_R, true", "error", "image x is normalized")])
def test_mistakes_in_those_calls(installed, build, right, wrong, status, reason):
    row, = installed.rows({"benchmark": "shift"}, expect=1,
                          options=build(IMAGE_PLUGIN.replace(right, wrong)))
    assert row["status"] == status and reason in row["reason"], row["reason"]


def test_a_plugins_verify_catches_its_kernel(installed, build):
    row, = installed.rows({"benchmark": "differences", "sizes": 1000}, expect=1,
                          options=build(PLUGIN.replace("if (i < n)", "if (i < n - 1)")))
    assert row["status"] == "mismatch" and "y[999]" in row["reason"]


@pytest.mark.parametrize("part, status, check, reason", [
    ("first, count", "ok", "full", ""), ("0, first == 0", "ok", "partial", ""),
    ("first, 0", "error", "", "never compared its output y")])
def test_check_says_how_much_a_plugin_compared(installed, build, part, status, check, reason):
    options = build(PLUGIN.replace('"y", first, count', f'"y", {part}'))
    row, = installed.rows({"benchmark": "differences", "sizes": 3000}, options=options, expect=None)
    assert (row["status"], row["check"]) == (status, check) and reason in row["reason"]


def test_a_mistyped_parameter_is_named(installed, build):
    entry = {"benchmark": "differences", "sizes": 1000}
    row, = installed.rows(entry, expect=1,
                          options=build(PLUGIN.replace('(job, "lag")', '(job, "lga")')))
    assert row["status"] == "error" and "no parameter called lga" in row["reason"]
    rule = """static const char *rule(const cls_job *job) { return cls_param(job, "lga") ? "" : 0; }
              static const cls_benchmark differences = {.broken_rule = rule,"""
    options = build(PLUGIN.replace("static const cls_benchmark differences = {", rule))
    assert "called lga" in installed("check", installed.suite(entry), *options, expect=2).stderr


def test_a_mistyped_knob_is_named(installed, build):
    options = build(PLUGIN.replace("cls_group_size(job, 256)", 'cls_knob(job, "gruop", 8)'))
    row, = installed.rows({"benchmark": "differences", "sizes": 1000}, options=options, expect=1)
    assert row["status"] == "error" and "no knob called gruop" in row["reason"]


def test_a_plugin_that_counts_no_work_gets_no_figure(installed, build):
    uncounted = PLUGIN.replace("CLS_UNIT_BYTES", "CLS_UNIT_IMAGES")
    uncounted = uncounted.replace(".operations = (double)n", ".operations = 0")
    row, = installed.rows({"benchmark": "differences", "sizes": 1000}, options=build(uncounted),
                          expect=1)
    assert row["status"] == "error" and "count of work" in row["reason"]


def test_a_knobs_unknown_word_fails_its_case_only(installed, build):
    mistake = """char *word = cls_allocate(job, 64 << 20, 1);
                 word[0] = 'x';
                 cls_knob_word(job, "path", word);
                 cls_program_text("""
    row, = installed.rows({"benchmark": "relu", "sizes": "13x17", "variant": "mine"}, expect=1,
                          options=build(VARIANT.replace("cls_program_text(", mistake)))
    assert row["status"] == "error" and "unknown path 'x'" in row["reason"]


@pytest.mark.parametrize("limit, status, reason, code", [
    ("n", "skipped", "verifying needs 1 PiB", 3), ("n - 1", "mismatch", "y[999]", 1)])
def test_a_check_that_outgrows_the_memory_skips_but_hides_no_mismatch(installed, build, limit,
                                                                      status, reason, code):
    greedy = re.sub(r"(void verify.*?)\n}", r"\1 cls_allocate(job, 1 << 30, 1 << 20); }", PLUGIN,
                    count=1, flags=re.S)
    row, = installed.rows({"benchmark": "differences", "sizes": 1000}, expect=code,
                          options=build(greedy.replace("if (i < n)", f"if (i < {limit})")))
    assert row["status"] == status and reason in row["reason"] and not row["value"]


def test_a_variant_from_the_plugin_folder(installed, build):
    entry = {"benchmark": "relu", "sizes": "13x17", "variant": "mine"}
    twice = build(VARIANT)
    assert "unknown relu variant" in installed("check", installed.suite(entry), expect=2).stderr
    assert_ok(installed.rows(entry, env={"CLSUITE_PLUGINS": installed.folder}, options=twice))


@pytest.mark.parametrize("text, message", [
    (PLUGIN.replace("{CLS_INTERFACE_VERSION,", "{99,"), "built for plugin interface 99"),
    (PLUGIN.replace('.name = "differences"', '.name = "GEMM"'), "already a benchmark called GEMM"),
    (PLUGIN.replace("cls_plugin_entry", "entry"), "does not export cls_plugin_entry"),
    (PLUGIN.replace(".verify = verify", ".verify = 1 ? NULL : verify"), "needs a name, a summary"),
    (VARIANT.replace('{"mine"', '{"naive"'), "relu already has a variant called naive"),
    (VARIANT.replace('"relu"', '"rule"'), "rule, which is no benchmark"),
    (VARIANT.replace('"relu"', '"kernel"'), "kernel takes no variants"),
], ids=lambda each: each if len(each) < 60 else "")
def test_unusable_plugins_are_named(installed, build, text, message):
    shown = installed("list", *build(text), expect=2).stderr
    assert message in shown and "differences.so" in shown
    done = installed("list", env={"CLSUITE_PLUGINS": installed.folder})
    assert message in done.stderr and "gemm" in done.stdout


def test_what_is_no_library(runner):
    runner.write("text.so", "no library")
    for name in ("text.so", "absent.so"):
        assert name in runner("list", "--plugin", name, expect=2).stderr
