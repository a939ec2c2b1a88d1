"""runner summary: each case's winning memory mode, in every format and in the report."""
import re

import pytest

from harness import read_rows
from result_files import CASE, failed, in_rounds, lines_of, ok, save, save_format_1, unverified


def modes(noise=0.01, cells=None, **totals):
    """A row for each mode, with the same kernel time in all."""
    return [ok(total=float(total), noise=noise, memory=mode, kernel_ms=0.1, **(cells or {}))
            for mode, total in totals.items()]


def table(runner, rows):
    shown = runner("summary", save(runner, "a.csv", rows)).stdout
    return lines_of(shown.split("What to do")[0])[2:]


def advice(runner, rows):
    shown = runner("summary", save(runner, "a.csv", rows)).stdout
    return lines_of(shown.split("What to do")[1])[1:]


def as_csv(runner, rows, saver=save):
    return read_rows(runner("summary", saver(runner, "a.csv", rows), "--format", "csv").stdout)


def memory_section(runner, rows):
    page = runner("report", save(runner, "a.csv", rows), "-o", "-").stdout
    section = re.search('(?s)<section id="memory">.*?<div(.*?)</section>', page).group(1)
    return " ".join(re.sub("<[^>]*>", " ", section).split())


def test_a_plain_winner_in_every_format(runner):
    rows = modes(copy=4, map=2, uma=1) + [failed("skipped", memory="svm")]
    assert table(runner, rows) == ["vecmul 1024 uma 1.00 4.00 4.00x"]
    assert "| vecmul 1024 | uma | 1.00 | 4.00 | 4.00x |" in runner(
        "summary", "a.csv", "--format", "markdown").stdout
    line, = as_csv(runner, rows)
    assert list(line) == [name for name in CASE if name != "memory"] + [
        "device", "winners", "over_copy", "over_copy_low", "over_copy_high", "note"]
    assert (line["device"], line["winners"], line["over_copy"]) == ("Mali-G78", "uma", "4")
    assert 2 < float(line["over_copy_low"]) < 4 < float(line["over_copy_high"]) < 8
    assert "Fastest at 1Ki: uma" in memory_section(runner, rows)


def test_a_tie_has_its_bound(runner):
    rows = modes(0.002, copy=4, map=1.01, uma=1)
    bound = re.search(r"tie: uma, map \(within (\d+)%\) 1.00 4.00 4.00x", table(runner, rows)[0])
    assert 1 <= int(bound.group(1)) <= 25
    assert as_csv(runner, rows)[0]["winners"] == "uma map"


def test_a_noisy_group_is_unclear(runner):
    rows = modes(0.6, copy=1.2, uma=1)
    assert re.search(r"tie: uma, copy \(within \d{2,}%\) .* unclear$", table(runner, rows)[0])
    assert "uma shows no clear gain" in memory_section(runner, rows)


def test_no_gain_over_copy(runner):
    assert table(runner, modes(0.6, copy=1, map=1.2))[0].endswith("unclear")
    assert table(runner, modes(copy=1, map=3)) == ["vecmul 1024 copy 1.00 1.00 no gain"]


def test_rounds_of_one_batch_are_compared_in_pairs(runner):
    load = [1, 3, 1.5, 6, 2, 4, 1.2, 5]
    copy = in_rounds([1.5 * each for each in load])
    paired, = as_csv(runner, [copy, in_rounds(load, memory="uma")])
    assert paired["winners"] == "uma" and float(paired["over_copy_low"]) > 1.2
    apart, = as_csv(runner, [copy, in_rounds(load, "b2", memory="uma")])
    assert apart["winners"] == "uma copy" and float(apart["over_copy_low"]) < 1


def test_a_lead_in_kernel_time_is_pointed_out(runner):
    lines = table(runner, [ok(total=4.0, kernel_ms=3.5), ok(total=1.0, memory="uma")])
    assert lines[0].endswith("mostly kernel time") and "the same kernels ran faster" in lines[1]


@pytest.mark.parametrize("saver", [save, save_format_1])
def test_one_process_gives_no_winner_from_a_small_lead(runner, saver):
    single = {"rounds": 1}
    assert as_csv(runner, modes(0.001, single, copy=1.12, uma=1), saver)[0]["winners"] == "uma copy"
    assert as_csv(runner, modes(0.001, single, copy=10, uma=1), saver)[0]["winners"] == "uma"


def test_one_sample_gives_no_winner_and_no_interval(runner):
    rows = modes(0, {"rounds": 1, "iterations": 1}, copy=10, uma=1)
    assert "tie: uma, copy (too few samples)" in table(runner, rows)[0]
    line, = as_csv(runner, rows)
    assert line["over_copy_low"] == line["over_copy_high"] == ""


def test_an_unverified_row_never_wins_over_a_verified_one(runner):
    rows = modes(copy=4, map=2) + [unverified(total=0.1, memory="uma"),
                                   unverified(9000, 0.1, memory="copy", tuning="w=2")]
    assert table(runner, rows)[0].endswith("map 2.00 4.00 2.00x uma is unverified")
    assert "uma pays" not in memory_section(runner, rows)


def test_a_group_that_is_all_unverified_is_ranked_and_marked(runner):
    rows = modes(cells={"check": "none"}, copy=4, uma=1)
    line, = as_csv(runner, rows, save_format_1)
    assert (line["winners"], line["note"]) == ("uma", "unverified")
    assert table(runner, rows)[0].endswith("unverified")
    assert "uma (unverified) pays" in memory_section(runner, rows)


@pytest.mark.parametrize("loops", [50, 85])
def test_modes_that_calibrated_differently_share_one_line_and_have_no_winner(runner, loops):
    probe = {"benchmark": "global-bandwidth", "noise": 0.001}
    rows = [ok(total=2.0, tuning="loops=100", **probe),
            ok(total=loops / 50, tuning=f"loops={loops}", memory="uma", **probe)]
    line, = as_csv(runner, rows, save_format_1)
    assert line["winners"] == line["over_copy"] == ""
    assert "the modes did different work" in table(runner, rows)[0]
    section = memory_section(runner, rows)
    assert "the modes did different work" in section and "pays" not in section


def test_the_report_does_not_mix_cases_that_the_summary_keeps_apart(runner):
    rows = modes(copy=4, uma=4) + modes(cells={"build_options": "-O3"}, uma=1)
    assert as_csv(runner, rows)[0]["winners"] == "copy uma"
    assert "pays" not in memory_section(runner, rows)


def test_the_stages_of_a_program_are_added_up(runner):
    rows = modes(copy=1, uma=2) + modes(cells={"benchmark": "dot"}, copy=11, uma=1)
    assert table(runner, rows)[-1] == "sum of the 2 uma 3.00 12.0 4.00x"


def test_a_file_with_one_mode_has_no_winner(runner):
    assert "no winner" in runner("summary", save(runner, "a.csv", [ok()])).stderr


def test_one_mode_is_advised_with_its_exceptions(runner):
    rows = [row for size in (1, 2, 3) for row in modes(cells={"size": size}, copy=4, uma=1)]
    rows += modes(copy=1, uma=4) + [failed("skipped", memory=mode) for mode in ("svm", "svm-fine")]
    use, *remarks = advice(runner, rows)
    assert use.startswith("Use uma. It is fastest, or tied for fastest, in 3 of 4 cases. End to "
                          "end, it is 2.00x as fast as copy on average (95% interval: ")
    assert remarks == ["Exceptions: copy is 4.00x as fast for vecmul 1024.",
                       "Not available here: svm, svm-fine."]


def test_copy_is_kept_while_no_case_shows_that_it_loses(runner):
    assert advice(runner, modes(0.6, copy=1.2, uma=1))[0].startswith(
        "Keep copy. It is tied for fastest in the one case. The next best, uma, is 1.20x")


def test_copy_gives_way_where_only_the_mean_shows_that_it_loses(runner):
    rows = [row for size in range(1, 9) for row in modes(0.3, {"size": size}, copy=1.4, uma=1)]
    assert advice(runner, rows[:2])[0].startswith("Keep copy. It is tied")
    assert advice(runner, rows)[0].startswith("Use uma.")


def test_a_mode_that_gave_wrong_output_in_any_case_is_not_advised(runner):
    rows = modes(copy=4, map=2, uma=1) + modes(cells={"size": 8}, copy=4, map=2)
    lines = advice(runner, rows + [failed("mismatch", memory="uma", size=8)])
    assert lines[0].startswith("Use map.")
    assert lines[-1] == "Beware: uma failed in 1 case (vecmul 8: wrong output)."
