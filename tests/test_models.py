"""Models: the totals of weighted rows, in a run, `summary` and `diff`."""
import pytest

from result_files import as_cells, as_text, failed, layers, lines_of, save

WHOLE = "token 40.0 39.6 to 40.4 25.0 24.8 to 25.3"


def summary(runner, rows):
    return lines_of(runner("summary", save(runner, "a.csv", rows)).stdout)


def totals(runner, rows):
    lines = summary(runner, rows)
    return lines[lines.index("Models:") + 2:-1]


def change(runner, base, other):
    shown = runner("diff", save(runner, "a.csv", base), save(runner, "b.csv", other)).stdout
    return [line for line in lines_of(shown) if line.startswith("token ")][-1]


def test_a_total_has_its_interval_its_rate_and_its_shares(runner):
    lines = summary(runner, layers() + layers(weight="", size=8))
    assert lines[2:4] == ["token softmax 1024 30 30.0 75%", "gemm 1024 2 10.0 25%"]
    assert lines[-2] == WHOLE and "upper bound" in lines[-1] and "leaves out" in lines[-1]


def test_end_to_end_rows_count_with_their_transfers(runner):
    assert totals(runner, layers(scope="end-to-end", total=2.0))[0].startswith("token 64.0 ")


@pytest.mark.parametrize("column, value", [("precision", "fp16"), ("variant", "naive"),
                                           ("memory", "uma"), ("device", "Adreno"), ("side", "b")])
def test_each_way_to_run_a_model_has_its_own_total(runner, column, value):
    first, second = totals(runner, layers() + layers(2, **{column: value}))
    assert " 40.0 " in first and " 80.0 " in second and value in second


def test_parts_may_differ_repeat_and_sweep_knobs(runner):
    gemm, softmax = layers()
    assert totals(runner, [gemm, {**softmax, "precision": "fp16", "cache": "cold"}]) == [WHOLE]
    assert totals(runner, [gemm, gemm, softmax])[0].startswith("token 50.0 ")
    assert totals(runner, [layers(3, tuning="w=1")[0], gemm, softmax]) == [WHOLE]
    own = [{**row, "benchmark": "kernel", "variant": row["benchmark"]} for row in layers(weight=1)]
    assert totals(runner, own)[0].startswith("token 6.00 ")


@pytest.mark.parametrize("rows, why", [
    (layers() + [failed("mismatch", "at 3", label="token", weight=1)],
     "vecmul 1024: wrong output (at 3)"),
    (layers() + [failed("skipped", "no fp64", label="token", weight=1)],
     "vecmul 1024: skipped (no fp64)"),
    (layers(parts=3), "only 2 of its 3 cases ran"),
    (layers(parts=2) * 2, "4 rows for its 2 cases: several runs or suites are mixed")])
def test_a_model_that_is_not_whole_has_no_total(runner, rows, why):
    assert totals(runner, rows) == [f"token no total: {why}"]
    assert change(runner, layers(), rows) == f"token 40.0 25.0 not compared: {why}"


def test_a_variant_that_lacks_a_part_has_no_total(runner):
    assert totals(runner, layers() + layers(variant="half")[:1])[1] == (
        "token half no total: only 1 of its 2 cases ran")


def test_one_unverified_part_marks_the_total(runner):
    rows = [layers()[0], layers(status="unverified", check="none")[1]]
    assert totals(runner, rows) == [f"{WHOLE} unverified"]
    assert change(runner, layers(2), rows).endswith("not compared: one side is unverified")


def test_diff_compares_totals_only_of_the_same_parts(runner):
    assert change(runner, layers(), layers(2)) == (
        "token 40.0 25.0 80.0 12.5 0.500 0.493 to 0.507 slower")
    assert change(runner, layers(), layers()[:1]).startswith("token 40.0 25.0 not compared: a case")
    assert "another weight" in change(runner, layers(), layers(weight=1))
    runner.write("c.csv", as_text(as_cells(layers(2, variant="naive") + layers())))
    assert "token 80.0 12.5 40.0 25.0 2.00 1.97 to 2.03 faster" in lines_of(
        runner("diff", "c.csv", "--by", "variant").stdout)


def test_a_run_ends_with_the_total_unless_a_part_was_left_out(runner):
    runner.write("model.yaml", """
description: Leaves out the sampler.
defaults: {label: token, scope: kernel, iterations: 2, rounds: 1}
benchmarks:
  - {benchmark: vecmul, sizes: 64, weight: 3}
  - {benchmark: vecmul, sizes: 128, weight: 0.5}
""")
    whole = lines_of(runner("model.yaml", "-o", "whole.csv").stderr)
    assert whole[-2] == "Leaves out the sampler." and "no total" not in whole[-4]
    assert lines_of(runner("summary", "whole.csv").stdout)[-2:] == whole[-4:-2]
    for at, option in enumerate([("--filter", "size=64"), ("--shard", "2/2")]):
        for shown in (runner("model.yaml", *option, "-o", f"{at}.csv").stderr,
                      runner("summary", f"{at}.csv").stdout):
            assert "token no total: only 1 of its 2 cases ran" in lines_of(shown)
