"""Work-groups follow what the device, the kernel and the driver allow."""
import pytest

from harness import SOURCE, VECMUL, assert_ok, column, faults, read_rows

FIXED_SOURCE = """
#define FIXED __attribute__((reqd_work_group_size(8, 2, 1)))
kernel FIXED void fixed(global int *y) {
  y[get_global_id(1) * get_global_size(0) + get_global_id(0)] = get_local_size(0);
}
kernel void eights(global int *y) {
  y[get_global_id(1) * get_global_size(0) + get_global_id(0)] = 8;
}
"""
FIXED = {"benchmark": "kernel", "source": "fixed.cl", "entry": "fixed", "sizes": 32,
         "global": ["n", 4], "reference": "eights",
         "args": [{"name": "y", "role": "output", "type": "int", "count": "4 * n"}]}


@pytest.mark.parametrize("device", [{}, {"profile": "adreno"}], ids=["cpu", "gpu"])
def test_the_smoke_suite_runs_in_groups_of_one_row(runner, device):
    done = runner(SOURCE / "suites/smoke.yaml", "-o", "-", "--set", "iterations=1",
                  "--filter", "memory=copy", env=faults(flat_groups=1, **device))
    assert_ok(read_rows(done.stdout))


def test_the_other_two_dimensional_launches_run_in_groups_of_one_row(runner):
    assert_ok(runner.rows(
        {"benchmark": "gemm", "sizes": "37x71x19", "variant": "naive"},
        {"benchmark": "cifar10", "sizes": 1, "variant": "naive"},
        {"benchmark": "softmax", "sizes": "37x10", "params": {"axis": "row"}},
        {"benchmark": "maxpool", "sizes": "41x70", "params": {"window": 13}},
        env=faults(flat_groups=1)))


def test_a_pinned_shape_past_one_dimensions_limit_names_it(runner):
    conv2d = {"benchmark": "conv2d", "sizes": 64, "tuning": {"group": 16, "across": 4}}
    row, = runner.rows(conv2d, env=faults(flat_groups=1), expect=3)
    assert "4 work-items in dimension 1, where the device's limit is 1" in row["reason"]


def test_a_kernels_required_group_is_used_or_the_conflict_is_named(runner):
    runner.write("fixed.cl", FIXED_SOURCE)
    rows = runner.rows(FIXED, {**FIXED, "local": [8, 2]}, {**FIXED, "local": [8, 4]},
                       {**FIXED, "sizes": 36}, expect=1)
    assert column(rows, "status") == ["ok", "ok", "error", "error"]
    assert "groups of 8x2x1, but in dimension 1 local is 4" in rows[2]["reason"]
    assert "groups of 8x2x1, but in dimension 0 global is 36" in rows[3]["reason"]


def test_a_group_refused_for_lack_of_resources_is_retried_smaller(runner):
    gpu = {"path": "gpu"}
    chosen, naive, pinned = runner.rows(
        {**VECMUL, "tuning": gpu}, {**VECMUL, "variant": "naive"},
        {**VECMUL, "tuning": {**gpu, "group": 256}},
        rounds=2, env=faults(resource_limit=100), expect=1)
    assert_ok([chosen, naive])
    assert "group=64" in chosen["tuning"]
    assert pinned["status"] == "error" and "CL_OUT_OF_RESOURCES" in pinned["reason"]
