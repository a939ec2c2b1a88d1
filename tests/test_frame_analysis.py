"""Paced and overlapping frames, and chains' stages, in `summary` and `diff`."""
import pytest

from harness import read_rows
from result_files import failed, frames, lines_of, save


def choice(runner, rows):
    lines = lines_of(runner("summary", save(runner, "a.csv", rows)).stdout)
    return [line for line in lines if line.startswith("chain 1024")][-1].removeprefix("chain 1024 ")


def winners(runner, rows):
    shown = runner("summary", save(runner, "a.csv", rows), "--format", "csv").stdout
    return [(line["winners"], line["note"]) for line in read_rows(shown)]


def unpaced(latency, rate, **cells):
    return frames(latency, rate="", frames_per_s=rate, **cells)


def judged(runner, base, other):
    line, = read_rows(runner("diff", save(runner, "a.csv", [base]), save(runner, "b.csv", [other]),
                             "--format", "csv").stdout)
    return line["verdict"], line["note"]


def test_a_paced_case_names_what_to_ship_with_its_p99_and_its_share_of_the_budget(runner):
    rows = [frames(12), frames(5, memory="uma"), frames(8, memory="uma", in_flight=2)]
    assert choice(runner, rows) == "25 a second uma with 1 in flight 5.00 10.0 25% 0%"
    assert choice(runner, [frames(5, p99_ms="")]).endswith("5.00 max 15.0 38% 0%")


def test_a_mode_with_late_frames_never_beats_one_without(runner):
    rows = [frames(15), frames(1, late=0.005, memory="uma")]
    assert "second copy with 1 in flight" in choice(runner, rows)
    assert winners(runner, rows) == [("copy", "")]


def test_of_those_that_tie_the_fewest_in_flight_is_shipped(runner):
    assert "copy with 1 in flight 5.05 10.1 25% 0% ties: uma (within" in choice(
        runner, [frames(5, in_flight=2, memory="uma"), frames(5.05)])


def test_when_none_keeps_up(runner):
    rows = [frames(10, late=0.5), frames(30, late=0.02, memory="uma")]
    assert "none keeps up; nearest: uma with 1 in flight 30.0 60.0 150% 2.0%" in choice(
        runner, rows)
    assert winners(runner, rows) == [("uma", "no mode keeps up")]
    assert "none keeps up" in choice(runner, [frames(900, deadline_ms=5000, frames_per_s=10)])


def test_a_pipeline_that_slowly_falls_behind_is_not_shipped(runner):
    def ships(*rates):
        deep = frames(5, in_flight=8, frames_per_s=rates[2],
                      round_frames_per_s=" ".join(map(str, rates)))
        return "with 8 in flight" in choice(runner, [deep, frames(30)])

    assert ships(25, 25, 25, 25, 20) and ships(24.5, 24.7, 24.9, 25, 25)
    assert not ships(23, 23, 23.4, 25, 25) and not ships(24.85, 24.86, 24.87, 24.88, 24.89)


def test_throughput_is_judged_on_its_own_rounds(runner):
    def overlapped(*rates, noise=0.01):
        return unpaced(9, rates[2], in_flight=2, noise=noise,
                       round_frames_per_s=" ".join(map(str, rates)))

    assert judged(runner, overlapped(150, 170, 200, 235, 260),
                  overlapped(130, 150, 175, 205, 230))[0] == "unclear"
    assert judged(runner, overlapped(199, 200, 200, 200, 201, noise=0.5),
                  overlapped(174, 175, 175, 175, 176, noise=0.5))[0] == "slower"


def test_a_model_counts_overlapping_frames_once(runner):
    rows = [unpaced(30, 100, in_flight=3, label="frame", weight=2, stage_ms="")]
    assert any(line.startswith("frame 20.0 ")
               for line in lines_of(runner("summary", save(runner, "a.csv", rows)).stdout))


def test_failed_and_unverified_modes_are_named_and_not_shipped(runner):
    broken = failed("mismatch", benchmark="chain", rate=25, memory="svm")
    rows = [frames(9), frames(1, memory="uma", status="unverified"), broken]
    assert choice(runner, rows).endswith(
        "copy with 1 in flight 9.00 18.0 45% 0% failed: svm; unverified, so left out: uma")
    assert "copy with 1" in choice(
        runner, [frames(9), broken, frames(1, memory="svm", in_flight=2)])
    assert choice(runner, [broken]) == "25 a second none passed failed: svm"


def test_frames_back_to_back_are_judged_by_their_number_a_second(runner):
    rows = [unpaced(10, 100), unpaced(15, 200, in_flight=3),
            unpaced(14, 150, in_flight=3, memory="uma")]
    assert choice(runner, rows).startswith("copy with 3 in flight 200 198 to 202 15.0")
    assert winners(runner, rows) == [("copy", "")]
    assert choice(runner, [{**row, "rounds": 1} for row in rows]).startswith("copy with 3 in")
    save(runner, "a.csv", rows[:2])
    line, = read_rows(runner("diff", "a.csv", "--by", "in_flight", "--format", "csv").stdout)
    assert (line["verdict"], line["total_speedup"]) == ("faster", "2")
    assert "in_flight=1" in runner("diff", "a.csv", "--by", "in_flight", "--baseline", 1).stdout


def test_stages_keep_their_order_and_may_repeat(runner):
    assert lines_of(runner("summary", save(runner, "a.csv", [frames(5)])).stdout)[2:5] == [
        "chain 1024 copy blur 0.600 60%", "relu 0.100 10%", "blur 0.300 30%"]


def test_a_chain_is_named_by_its_stages_unless_their_parameters_differ(runner):
    first, second = (frames(5, params=f"stages=blur+relu blur.k={k}") for k in (3, 5))
    assert choice(runner, [first]).startswith("blur+relu 25 a second copy")
    assert choice(runner, [first, second]).startswith("stages=blur+relu blur.k=5 25 a second")


@pytest.mark.parametrize("cell", ["blur", "=", "a=0", "a=-1", "a=1e999", "a=1 b", "a=1 b= c=2"])
def test_stages_that_cannot_be_read_are_left_out(runner, cell):
    assert "Stages" not in runner(
        "summary", save(runner, "a.csv", [frames(5, stage_ms=cell)])).stdout


@pytest.mark.parametrize("base, other, verdict, note", [
    (frames(5), frames(8), "slower", "p99 ms 10.0 to 16.0"),
    (frames(5), frames(4, late=0.05), "slower", "late frames 0% to 5.0%"),
    (frames(5), frames(5, late=0.015), "unclear", "late frames 0% to 1.5%"),
    (frames(5), frames(5, late=0.005), "same", "late frames 0% to 0.5%"),
    (frames(5, late=0.3), frames(5), "faster", "late frames 30% to 0%"),
    (frames(5), frames(5, late=0.5, deadline_ms=5), "same", "late frames 0% to 50%"),
    (unpaced(9, 200, in_flight=2), unpaced(9, 150, in_flight=2), "slower", "frames/s 200 to 150"),
    (frames(5), frames(6, stage_ms="blur=0.6 relu=0.1 blur=1.3"), "slower",
     "stage 3 (blur) ms 0.300 to 1.30")])
def test_diff_judges_latency_throughput_and_late_frames(runner, base, other, verdict, note):
    found = judged(runner, base, other)
    assert found[0] == verdict and note in found[1]


def test_a_paced_run_shows_its_frame_figures_and_ends_as_its_summary_does(runner):
    entry = {"benchmark": "vecmul", "sizes": 64, "rate": 200, "deadline": "10s"}
    shown = lines_of(runner(runner.suite(entry, iterations=4, rounds=1), "-o", "a.csv").stderr)
    assert shown[1].endswith("rate status value total ms p99 ms frames/s late")
    assert shown[2].startswith("vecmul 64 copy 200 ok ") and " 0%" in shown[2]
    assert shown[3:-1] == lines_of(runner("summary", "a.csv").stdout)
    assert shown[3] == "Paced frames:"
