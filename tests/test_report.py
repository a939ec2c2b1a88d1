"""runner report: what each section says, and the page in a browser."""
import html
import json
import os
import re
import shutil
import subprocess

import pytest

from result_files import CASE, as_cells, as_text, failed, frames, layers, ok, save, unverified

HOSTILE = "</title></script><img src=x onerror=\"document.title='owned'\">'&amp;%s"
SIZES = [4096, 65536, 1048576, 16777216]


def report(runner, rows, *more):
    return runner("report", save(runner, "a.csv", rows), *more, "-o", "-").stdout


def section(page, name):
    found = re.search(rf'<section id="{name}">(.*?)</section>', page, re.DOTALL)
    return found.group(1) if found else ""


def plain(markup):
    return " ".join(html.unescape(re.sub("<[^>]*>", " ", markup)).split())


def answers(page):
    return plain(page[page.index('<div id="answers">'):page.index("<section")])


def position(markup, style, label, axis):
    """Where the chart puts the text `label` along x or y."""
    found = re.search(rf'class="{style}" x="([\d.]+)" y="([\d.]+)">{label}<', markup)
    return float(found.group(1)) if axis == "x" else float(found.group(2)) - 3.5


def marker(markup, tip):
    found = re.search(rf'<title>{tip}.*?"M[\d.]+ ([\d.]+)V([\d.]+).*?"M([\d.]+) ([\d.]+)', markup)
    return dict(zip(("low", "high", "x", "y"), map(float, found.groups())))


def memory_rows(**cells):
    totals = {"copy": [1, 1, 1, 1], "map": [1, 1, 1.01, 0.99], "uma": [0.5, 2, 0.8, 0.5],
              "svm": [0.5, 1, 1, 1]}
    return [ok(total=float(total), size=size, memory=mode, upload_ms=total / 4, **cells)
            for mode, each in totals.items() for size, total in zip(SIZES, each)][::-1]


def probe(benchmark, value, unit, size="", **cells):
    return ok(value, benchmark=benchmark, unit=unit, size=size, scope="kernel", **cells)


def probe_rows(**cells):
    latencies = [2, 2.1, 2, 5, 9, 9.5, 10, 40, 100, 104]
    return [probe("compute", 1000, "GFLOP/s", params="op=best", **cells),
            probe("compute", 8000, "GFLOP/s", params="op=mma", **cells),
            probe("global-bandwidth", 900, "GB/s", 4096, **cells),
            probe("global-bandwidth", 50, "GB/s", 1 << 28, **cells),
            probe("roofline", 48, "GFLOP/s", params="intensity=1", **cells),
            probe("gemm", 100, "GFLOP/s", "60x60x60", kernel_ms=2 * 60**3 / 100e6, **cells),
            *(probe("memory-latency", latency, "ns", 8192 << 2 * at, **cells)
              for at, latency in enumerate(latencies))]


def save_samples(runner, **cells):
    samples = [{**ok(value, **cells), "row": row, "time_s": 5 + at / 10} for at in range(1000)
               for row, value in [(1, 200 if at < 500 else 150), (2, 7)]]
    columns = ["row", *CASE, "device", "time_s", "value", "unit"]
    return runner.write("samples.csv", as_text(as_cells(samples, columns)))


def test_throughput_is_drawn_to_scale_with_its_interval(runner):
    rows = [ok(20, size=4096), ok(80, noise=0.25, size=1048576), ok(10, size=1048576, tuning="w=1")]
    chart = section(report(runner, rows), "throughput")
    point = marker(chart, "vecmul 1048576")
    assert point["x"] == position(chart, "tick middle", "1Mi", "x")
    for name, value in [("y", 80), ("high", 100)]:
        assert point[name] == pytest.approx(position(chart, "tick end", value, "y"), abs=0.11)
    assert "GB/s" in plain(chart) and "size (log scale)" in plain(chart)
    assert chart.count("<title>") == 2


def test_crowded_charts_are_split_and_lose_no_series(runner):
    rows = [row for precision in ("fp16", "fp32", "fp64") for variant in ("naive", "tuned")
            for row in memory_rows(precision=precision, variant=variant)]
    charts = section(report(runner, rows), "throughput").split("<figure")[1:]
    assert [chart.count("<polyline") for chart in charts] == [8, 8, 8]


def test_the_size_from_which_a_mode_pays(runner):
    charts = section(report(runner, memory_rows()), "memory")
    for finding in ["map shows no clear", "uma pays from 1Mi 2.00× at 16Mi", "svm pays only at"]:
        assert finding in plain(charts)
    widths = re.findall(r'class="phase (\w+)" x="[\d.]+" y="[\d.]+" width="([\d.]+)"', charts)
    whole = position(charts, "tick middle", 100, "x") - position(charts, "tick middle", 0, "x")
    assert [(name, float(width) / whole) for name, width in widths[:3]] == [
        (name, pytest.approx(share, abs=0.001))
        for name, share in [("upload", 0.25), ("kernel", 0.5), ("other", 0.25)]]


def test_devices_are_summarised_and_compared(runner):
    page = report(runner, [ok(), ok(size=1), ok(200, device="Adreno", temperature_c=50),
                           ok(800, size=1, device="Adreno", temperature_c=61)])
    assert "50.0 to 61.0 °C" in plain(section(page, "devices"))
    assert "Overall (2 cases) 4.00× faster" in plain(section(page, "speedups"))


def test_a_tile_is_of_one_suite_at_its_largest_size_and_avoids_warnings(runner):
    rows = [ok(900, size=1), ok(1286140, size=4096, suite="other"), ok(),
            ok(700, memory="uma", warnings="throttled: cpu0")]
    assert ("Suite tests 100 GB/s vecmul · 1Ki · copy Suite other 1,290,000 GB/s vecmul · 4Ki"
            in plain(section(report(runner, rows), "devices")))


def test_the_page_opens_with_each_devices_mode_and_which_is_faster_in_it(runner):
    rows = [ok(total=total, memory=mode, device=device, host=device) for device, mode, total in [
        ("Mali", "copy", 40.0), ("Mali", "uma", 2.0),
        ("Adreno", "copy", 25.0), ("Adreno", "uma", 50.0)]]
    page = report(runner, rows)
    for answer in ["Yes: 4 cases gave the right output", "Mali Use uma.", "Adreno Keep copy.",
                   "best memory mode Mali is 12.5× as fast as Adreno (95% interval: 12.3 to 12.7)"]:
        assert answer in answers(page)
    assert "12.5× slower" in plain(section(page, "speedups"))
    assert "uma pays at this size" in plain(section(page, "memory"))
    titles = re.findall("<h3>(.*?)</h3>", section(page, "speedups"))
    assert len(set(titles)) == len(titles) == 2


def test_right_output_with_noisy_speeds_is_no_plain_yes(runner):
    found = answers(report(runner, [ok(noise=0.4)]))
    assert "Yes" not in found and "only rough. A typical figure is known to within 40%" in found


def test_latency_is_drawn_against_the_deadline(runner):
    page = report(runner, [frames(10), frames(30, late=0.25, memory="uma"),
                           frames(5000, late=1, device="Adreno", host="other")])
    for answer in ["Ship copy with 1 in flight. No frame was late. 99% took at most 20.0 ms, "
                   "which is 50% of the 40.0 ms", "Adreno None keeps up.",
                   "Only Mali-G78 keeps up."]:
        assert answer in answers(page)
    chart = section(page, "frames")
    start, deadline = (position(chart, "tick middle", at, "x") for at in (0, 40))
    assert f'class="deadline" d="M{deadline} ' in chart and "25% late" in plain(chart)
    tail = float(re.search(r'"bar tail"[^>]* width="([\d.]+)', chart).group(1))
    assert tail == pytest.approx((deadline - start) / 2, abs=0.11)
    assert "3. blur 0.300 ms, 30%" in plain(section(page, "stages"))


def test_models_have_totals_and_shares_and_are_compared(runner):
    page = report(runner, layers() + layers(4, device="Adreno") + layers(label="prompt", parts=3))
    for answer in ["token: Mali-G78: at most 25.0 a second (95% interval: 24.8 to 25.3)",
                   "prompt: Mali-G78: no total, since only 2 of its 3 cases ran", "upper bound",
                   "token Mali-G78 is 4.00× as fast as Adreno"]:
        assert answer in answers(page)
    assert "30× softmax · 1Ki 75%" in plain(section(page, "models"))


def test_sides_are_compared_case_by_case(runner):
    rows = [ok(size=size, side="old") for size in (1, 2, 3)]
    rows += [ok(size=1, side="new"), ok(50, size=2, side="new"),
             failed("crashed", size=3, side="new")]
    page = report(runner, rows)
    assert "2 cases got worse. The verdicts are 1 same, 1 slower, 1 broken." in answers(page)
    assert re.search("broken vecmul · 3 crashed.* vecmul · 2 2.00× slower .* the same",
                     plain(section(page, "speedups")))


def test_a_step_in_the_history_is_among_the_answers(runner):
    rows = [ok(100 if day < 7 else 50, timestamp=f"2027-01-{day:02}T00:00:00Z")
            for day in range(1, 13)]
    assert re.search("1 case is slower or broken.* 2.00× slower since 2027-01-07",
                     answers(report(runner, rows)))


def test_failed_and_warned_rows_are_marked_wherever_they_belong(runner):
    page = report(runner, [ok(), ok(memory="map", warnings="drift: time -30%"),
                           failed("mismatch", memory="uma")])
    for name in ("memory", "throughput"):
        assert "failed Not drawn: uma (wrong output) warning The speed may be off: map" in plain(
            section(page, name))
    assert "1 case failed (1 wrong output)" in answers(page) and "Yes" not in answers(page)
    assert "sped up while it was measured" in answers(page)
    assert re.findall('class="chip (\\w+)', section(page, "results")) == ["ok", "warning", "failed"]


def test_two_runs_of_one_device_are_compared_but_shards_are_not(runner):
    rerun = report(runner, [ok()], save(runner, "b.csv", [ok(50)]))
    assert "Mali-G78 (b.csv) against Mali-G78 (a.csv)" in plain(section(rerun, "speedups"))
    assert not section(report(runner, [ok()], save(runner, "b.csv", [ok(size=1)])), "speedups")


def test_roofline(runner):
    chart = section(report(runner, probe_rows()), "roofline")
    assert "Roofs at 50.0 GB/s and 1000 GFLOP/s; dashed, matrix units at 8000" in plain(chart)
    assert "at 10.0 operations a byte, 20% of the roof" in plain(chart)
    assert marker(chart, "gemm")["x"] == position(chart, "tick middle", 10, "x")


def test_workloads_that_count_no_operations_meet_the_memory_roof(runner):
    rows = [*probe_rows(), ok(40, benchmark="softmax", size="64x64"),
            ok(20, benchmark="softmax", size="512x512")]
    assert "softmax 512x512 40%" in plain(section(report(runner, rows), "roofline"))


def test_cache_levels(runner):
    assert ("Level 1 up to 128 KiB 2.00 ns Level 2 up to 32 MiB 9.50 ns Level 3 or memory from "
            "512 MiB 102 ns") in plain(section(report(runner, probe_rows()), "caches"))


def test_samples_are_drawn_over_time_with_or_without_results(runner):
    samples = save_samples(runner)
    for page in [report(runner, [ok()], samples), runner("report", samples, "-o", "-").stdout]:
        charts = plain(section(page, "time"))
        assert "First tenth 200 , last tenth 150 GB/s -25.0%" in charts
        assert "First tenth 7.00 , last tenth 7.00" in charts


def test_the_files_of_a_real_run(runner):
    suite = runner.suite({"benchmark": "vecmul", "sizes": [64, 4096], "memory": ["copy", "map"]},
                         iterations=30)
    runner(suite, "-o", "run.csv", "--samples", "samples.csv")
    page = runner("report", "run.csv", "samples.csv", "-o", "-").stdout
    assert section(page, "throughput").count("<polyline") == 2
    assert section(page, "memory").count('<rect class="phase kernel"') == 4
    assert section(page, "time").count("First tenth") == 4


def test_failures_come_before_warnings_and_skips(runner):
    rows = [ok(warnings="throttled"), failed("skipped", "no SVM", size=1),
            failed("skipped", "no SVM", size=2), failed("timeout", "it hung", size=3), ok(size=4)]
    page = report(runner, rows)
    assert re.search("1 timed out it hung.* 1 with a warning .* throttled.* 2 skipped no SVM",
                     plain(section(page, "problems")))
    assert "2 of 5 cases verified · 1 failed" in plain(page)


def test_unverified_rows_keep_their_figures_and_are_marked(runner):
    page = report(runner, [ok(), unverified(9000, size=2), unverified(7, benchmark="kernel")])
    assert "1 of 3 cases verified · 2 unverified" in plain(page) and "failed" not in plain(
        page[page.index("<header>"):page.index("</header>")])
    tiles = plain(section(page, "devices"))
    assert "100 GB/s vecmul" in tiles and "7.00 GB/s kernel tuned · 1Ki (unverified)" in tiles
    charts = [plain(chart) for chart in section(page, "throughput").split("<figure")[1:]]
    assert ["unverified" in chart for chart in charts] == [False, True, True]
    assert "2 unverified" in plain(section(page, "problems"))


@pytest.mark.parametrize("rows", [
    [], [failed("error")], [failed("ok")], [ok(0, 0.0)], [ok(size=""), ok(size="odd")],
    [ok(1e-300, size=1), ok(1e300, size=2, value_low=-1)], [ok(size="2x8"), ok(size="4x4")],
    [frames(0), frames(1e300, p99_ms="", max_ms="", memory="uma")], layers(1e-300, weight=1e-300),
    [frames(5, late="", deadline_ms="", frames_per_s="", iterations=1, device=name)
     for name in "ab"]])
def test_odd_figures_give_finite_drawings(runner, rows):
    page = report(runner, rows)
    assert page.endswith("</html>\n")
    assert not re.search(r"(?<![a-z])(nan|inf)(?![a-z])", page[page.index("<main>"):])


def test_a_section_says_what_it_leaves_out(runner):
    page = report(runner, [ok(benchmark=f"b{at}") for at in range(100)])
    assert "4 more are not drawn" in section(page, "throughput")
    assert section(page, "results").count("<tr>") == 101


def test_only_a_report_is_replaced_without_force(runner):
    save(runner, "a.csv", [ok()])
    for _ in range(2):
        runner("report", "a.csv", "-o", "out.html")
    assert "--force" in runner("report", "a.csv", "-o", save(runner, "b.csv", []), expect=2).stderr
    runner.write("cut.csv", (runner.folder / "a.csv").read_text()[:-20])
    assert "cut.csv:2" in runner("report", "a.csv", "cut.csv", "-o", "new.html", expect=2).stderr
    assert not (runner.folder / "new.html").exists()


INSPECTION = """
function inspect(frame) {
  const page = frame.contentDocument, all = (selector) => [...page.querySelectorAll(selector)];
  const heading = (name) => all('th').find((each) => each.textContent === name);
  const column = (name) => all('tbody tr:not([hidden])').map(
      (row) => row.cells[heading(name).cellIndex].textContent);
  const spills = (text) => {
    const inner = text.getBoundingClientRect();
    const card = text.closest('.card').getBoundingClientRect();
    return inner.left < card.left || inner.right > card.right;
  };
  const found = {
    overflow: page.documentElement.scrollWidth - page.documentElement.clientWidth,
    spilled: all('svg text').filter(spills).map((text) => text.textContent),
    foreign: all('img, [src], [onerror], link, [href]:not([href^="#"])').length,
    sections: all('section').map((each) => each.id),
    unlabelled: all('svg.chart').filter((chart) => !chart.querySelector('.axis-title')).length,
    title: page.title,
    labels: column('label'),
  };
  heading('value').click();
  found.rising = column('value');
  heading('size').click();
  heading('size').click();
  found.falling = column('size');
  const filter = page.getElementById('filter');
  found.filtered = ['GEMM adreno 60³', 'adreno 60^3', 'adreno 60x60x60'].map((query) => {
    filter.value = query;
    filter.dispatchEvent(new Event('input'));
    return column('benchmark');
  });
  filter.value = 'mismatch'; // as a browser restores it after Back, with no input event
  frame.contentWindow.dispatchEvent(new Event('pageshow'));
  found.count = page.getElementById('count').value;
  const scroller = page.querySelector('.scroll');
  scroller.scrollLeft = 500;
  found.hidden_name = scroller.getBoundingClientRect().left -
      page.querySelector('tbody tr:not([hidden]) td').getBoundingClientRect().left;
  return found;
}
onload = () => {
  document.body.textContent = JSON.stringify([...document.querySelectorAll('iframe')].map(inspect));
};
"""


def inspect_in_browser(runner, page, widths):
    """Frames stand in for screens, since Chromium's window cannot be as narrow as a phone."""
    frames = "".join(f'<iframe width="{width}" height="800" srcdoc="{html.escape(page)}"></iframe>'
                     for width in widths)
    outer = runner.write("outer.html", f'<!DOCTYPE html><meta charset="utf-8">'
                         f"<script>{INSPECTION}</script><body>{frames}</body>")
    flags = ("--headless --disable-gpu --disable-quic --no-first-run --disable-sync --dump-dom "
             "--disable-background-networking --disable-component-update").split()
    flags += ["--no-sandbox"] if os.geteuid() == 0 else []
    done = subprocess.run(["chromium", *flags, f"--user-data-dir={runner.folder / 'profile'}",
                           outer.as_uri()], capture_output=True, encoding="utf-8", timeout=120,
                          check=True)
    return json.loads(html.unescape(re.search("(?s)<body>(.*)</body>", done.stdout).group(1)))


@pytest.mark.skipif(not shutil.which("chromium"), reason="needs chromium on PATH")
def test_in_a_browser(runner):
    texts = {name: HOSTILE for name in ("label", "suite", "driver", "warnings", "variant")}
    rows = [row for device in (HOSTILE, "Adreno") for make in (memory_rows, probe_rows)
            for row in make(device=device, **texts)] + [failed("mismatch", HOSTILE, **texts)]
    rows += [frames(5, stage_ms="<img/src>=1", **texts), *layers(**texts)]
    page = report(runner, rows, save_samples(runner, label=HOSTILE))
    for found in inspect_in_browser(runner, page, [360, 1280]):
        assert found["sections"] == ["frames", "stages", "models", "memory", "speedups", "devices",
                                     "throughput", "roofline", "caches", "time", "problems",
                                     "results"]
        assert [found[name] for name in ("overflow", "foreign", "unlabelled")] == [0, 0, 0]
        assert found["spilled"] == []
        assert found["title"].startswith(HOSTILE) and set(found["labels"]) == {HOSTILE}
        values = [float(value) for value in found["rising"][:-1]]
        assert values == sorted(values) and len(values) == len(rows) - 1
        assert found["falling"][0] == "2Gi" and found["falling"][-1] == ""
        assert found["filtered"] == [["gemm"]] * 3
        assert found["count"] == f"1 of {len(rows)} rows" and found["hidden_name"] == 0
