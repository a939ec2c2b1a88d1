"""runner merge: order, copies, conflicts and the output file."""
import pytest

from harness import read_rows
from result_files import COLUMNS, as_cells, as_text, failed, ok, save


def merge(runner, *files, expect=0):
    names = [save(runner, f"{at}.csv", rows) for at, rows in enumerate(files)]
    return runner("merge", *names, "-o", "-", expect=expect)


@pytest.mark.parametrize("shards", [1, 2, 3, 7, 9])
def test_shards_come_back_in_the_order_of_the_suites(runner, shards):
    def rows(device):
        return [ok(size=at, device=device, suite="first" if at < 8 else "second",
                   host=f"machine {at % shards}") for at in range(20)]
    files = [rows("Mali")[at::shards] + rows("Adreno")[at::shards] for at in range(shards)]
    assert merge(runner, *files).stdout == as_text(as_cells(rows("Mali") + rows("Adreno")))


def test_the_shards_of_a_real_run(runner):
    suite = runner.suite({"benchmark": "vecmul", "sizes": [1, 2, 3, 4, 5]})
    for shard in (1, 2):
        runner(suite, "--shard", f"{shard}/2", "-o", f"{shard}.csv")
    runner("merge", "1.csv", "2.csv", "-o", "all.csv")
    assert [row["size"] for row in read_rows((runner.folder / "all.csv").read_text())] == [*"12345"]
    assert "5 same" in runner("diff", "all.csv", "all.csv", "--fail-on-regression").stdout


def test_other_devices_and_suites_keep_the_order_of_the_files(runner):
    files = [[ok(size=1), ok(size=2)], [ok(size=1, device="Adreno"), ok(size=2, device="Adreno")],
             [], [ok(size=3, suite="more"), failed("skipped", size=4, suite="more")],
             [ok(size=1, host="twin"), ok(size=2, host="twin")]]
    assert merge(runner, *files).stdout == as_text(as_cells(sum(files, [])))


def test_copies_are_dropped_but_a_suites_own_repeats_stay(runner):
    rows = [ok(), ok(101), ok(tuning="tile=2")]
    done = merge(runner, rows, rows)
    assert done.stdout == as_text(as_cells(rows))
    assert "3 copies" in done.stderr


@pytest.mark.parametrize("rival", [
    ok(90, tuning="tile=2"), failed("crashed", tuning="tile=2"), failed("skipped")])
def test_conflicts_name_both_rows_and_write_nothing(runner, rival):
    done = merge(runner, [ok(tuning="tile=2")], [ok(size=7), rival], expect=2)
    assert "1.csv:3 conflicts with 0.csv:2" in done.stderr
    runner("merge", "0.csv", "1.csv", "-o", "out.csv", expect=2)
    assert not done.stdout and not (runner.folder / "out.csv").exists()


def test_an_existing_file_needs_force(runner):
    save(runner, "a.csv", [ok()])
    save(runner, "b.csv", [ok(size=2)])
    before = runner.write("out.csv", "notes")
    assert "--force" in runner("merge", "a.csv", "b.csv", "-o", "out.csv", expect=2).stderr
    assert before.read_text() == "notes"
    runner("merge", "a.csv", "b.csv", "-o", "out.csv", "--force")
    assert len(read_rows(before.read_text())) == 2


@pytest.mark.parametrize("copy_first", [False, True])
def test_a_spreadsheets_copy_gives_way_to_its_original(runner, copy_first):
    original = ok(123.4567, error=5.68006e-08, label="1.10", driver="3.20", runner_version="1.0")
    copy = {**original, "value": "123.46", "error": "5.68E-08", "label": "1.1", "driver": "3.2",
            "runner_version": "1", "timestamp": "01/01/2027 00:00"}
    files = [[copy], [original]] if copy_first else [[original], [copy]]
    assert merge(runner, *files).stdout == as_text(as_cells([original]))


def test_runs_whose_labels_are_one_number_stay_apart(runner):
    assert len(read_rows(merge(runner, [ok(label="1.1")], [ok(90, label="1.10")]).stdout)) == 2


def test_output_that_cannot_be_written(runner):
    runner("merge", save(runner, "a.csv", [ok()]), "-o", "no/folder.csv", expect=4)


def test_a_link_is_written_through(runner):
    (runner.folder / "link.csv").symlink_to("target.csv")
    runner("merge", save(runner, "a.csv", [ok()]), "-o", "link.csv")
    assert (runner.folder / "target.csv").read_text() == (runner.folder / "a.csv").read_text()


def test_added_columns_are_not_dropped_in_silence(runner):
    runner.write("a.csv", as_text(as_cells([ok(note="mine")], COLUMNS + ["note"])))
    assert "columns that were added to a.csv" in runner("merge", "a.csv").stderr
    assert "added" not in merge(runner, [ok()]).stderr
