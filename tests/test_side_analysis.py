"""Files with sides and tags, and users' kernels, in diff, merge, summary and report."""
from harness import column, read_rows
from result_files import in_rounds, ok, save
from test_diff import picked, words
from test_report import plain, section


def both_sides(slowdown=1.0, new=(), **cells):
    """The rounds vary far more than the sides, so only a paired comparison sees the change."""
    totals = [1.0, 2.0, 1.5, 3.0, 1.2]
    return [in_rounds(totals, side="old", **cells),
            in_rounds([total * slowdown for total in totals],
                      **{"side": "new", "driver": "r39", **cells, **dict(new)})]


def by_side(runner, name, *options):
    return read_rows(runner("diff", name, "--by=side", "--format=csv", *options).stdout)


def test_the_first_side_is_the_baseline(runner):
    name = save(runner, "ab.csv", both_sides(1.2, {"device": "Mali-G78 r1", "platform": "Mesa"}))
    assert picked(by_side(runner, name), "base", "other", "verdict") == [
        ("side=old", "side=new", "slower")]
    assert column(by_side(runner, name, "--baseline=new"), "verdict") == ["faster"]
    out = runner("diff", name, "--fail-on-regression", "--junit=ab.xml", expect=1).stdout
    assert "old ran on Mali-G78, driver r38" in out and "new ran on Mali-G78 r1, driver r39" in out
    assert 'failures="2"' in (runner.folder / "ab.xml").read_text()


def test_sides_meet_within_a_host_by_device_name_or_position(runner):
    rows = (both_sides(1.2, host="a") + both_sides(host="b", device="CPU")
            + both_sides(0.5, {"device": "renamed"}, host="b"))
    assert column(by_side(runner, save(runner, "ab.csv", rows)), "verdict") == [
        "slower", "same", "faster"]


def test_merged_shards_keep_their_sides(runner):
    shards = [save(runner, f"{size}.csv", both_sides(1.2, size=size, host=size, driver="r1"))
              for size in (1, 2)]
    runner("merge", *shards, shards[0], "-o", "all.csv")
    assert picked(by_side(runner, "all.csv"), "size", "base", "verdict") == [
        ("1", "side=old", "slower"), ("2", "side=old", "slower")]


def test_two_files_match_side_with_side_and_list_tags_and_the_host(runner):
    save(runner, "a.csv", [ok(100, side="old", tags="build=1", host_probe_ms=1),
                           ok(50, side="new", driver="r39")])
    save(runner, "b.csv", [ok(50, side="new"),
                           ok(100, side="old", driver="r39", tags="build=2", host_probe_ms=2)])
    lines = words(runner("diff", "a.csv", "b.csv", "--fail-on-regression").stdout)
    assert lines.count("1 same") == 2
    assert "tags build=1 build=2 1" in lines and "mean host_probe_ms 1.00 2.00 1" in lines


def test_summary_and_report_show_each_side_as_a_device(runner):
    name = save(runner, "ab.csv", both_sides(tags="build=7") + both_sides(memory="map"))
    assert column(read_rows(runner("summary", name, "--format=csv").stdout), "device") == [
        "Mali-G78 (old)", "Mali-G78 (new)"]
    devices = plain(section(runner("report", name, "-o", "-").stdout, "devices"))
    assert "Mali-G78 (new)" in devices and "Tags build=7" in devices


def test_kernels_are_named_with_their_best_knobs(runner):
    name = save(runner, "k.csv", [
        ok(value, benchmark="kernel", variant=variant, tuning=f"group={group}", unit="frames/s")
        for variant, group, value in [("blur", 64, 10), ("blur", 256, 20),
                                      ("blur:tiled", 64, 40), ("blur:tiled", 256, 30)]])
    for command in (["summary"], ["diff", "--by=variant"]):
        lines = words(runner(*command, name).stdout)
        assert "kernel 1024 blur group=256 20.0 frames/s 2.00x slower" in lines
        assert "kernel 1024 blur:tiled group=64 40.0 frames/s fastest" in lines
    charts = section(runner("report", name, "-o", "-").stdout, "throughput")
    assert "<h3>kernel blur</h3>" in charts and "<h3>kernel blur:tiled</h3>" in charts
