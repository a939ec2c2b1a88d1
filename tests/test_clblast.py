"""CLBlast as a variant of gemm and conv-layer."""
import pytest

from harness import BUILD, assert_ok

ENTRY = {"benchmark": "gemm", "variant": "clblast", "sizes": "37x71x19"}

needs_plugin = pytest.mark.skipif(not (BUILD / "plugins/clblast.so").exists(),
                                  reason="CLBlast's plugin was not built")


def test_without_the_plugin_the_row_says_what_to_install(runner, tmp_path):
    [row] = runner.rows(ENTRY, env={"CLSUITE_PLUGINS": tmp_path}, expect=3)
    assert row["status"] == "skipped" and "install libclblast-dev" in row["reason"]


@needs_plugin
def test_passes_the_same_checks(runner):
    [row] = runner.rows({**ENTRY, "params": {"alpha": 0.5, "beta": -2, "trans_a": 1}},
                        timeout="10min")
    assert_ok([row])
    assert row["check"] == "full+exact" and float(row["value"]) > 0


@needs_plugin
def test_its_convolution_passes_the_layer_s_checks(runner):
    params = {"channels": 5, "filters": 7, "stride": 2, "batch": 2, "depthwise": [0, 1]}
    assert_ok(runner.rows({**ENTRY, "benchmark": "conv-layer", "sizes": "9x12", "params": params},
                          timeout="10min"))


@needs_plugin
def test_skips_what_the_library_cannot_take(runner):
    rows = runner.rows({**ENTRY, "precision": ["fp16", "int32"]}, {**ENTRY, "memory": "svm"},
                       expect=3)
    assert [row["status"] for row in rows] == ["skipped"] * 3
    for row, word in zip(rows, ("fp16", "integers", "SVM")):
        assert word in row["reason"]
