"""The modes that import memory, on mocks of the vendors' drivers and of the system's allocators."""
import os

import pytest

from harness import BUILD, IMPORT_MODES, VECMUL, assert_ok, column, faults, read_trace

ALLOCATED = ["dma-buf", "hardware-buffer"]
MODES_OF = {"arm": IMPORT_MODES, "arm-1.1": IMPORT_MODES, "qualcomm": ALLOCATED,
            "qualcomm-ion": ALLOCATED, "khronos": ALLOCATED}
TRANSFER = {"benchmark": "transfer", "sizes": 70001,
            "params": {"direction": ["to-device", "from-device"], "blocking": [0, 1]}}
COPY = {"benchmark": "buffer-copy", "sizes": 100003, "variant": "naive"}


def run(runner, driver, *entries, expect=0, defaults=(), **settings):
    """Runs the entries in each of the driver's modes, and checks that no worker leaks."""
    trace = runner.folder / "trace"
    rows = runner.rows(*entries, env=runner.importing(driver, trace=trace, **settings),
                       expect=expect, **{"memory": MODES_OF[driver], "iterations": 3, "rounds": 1,
                                         **dict(defaults)})
    workers = read_trace(trace, "imports")
    assert any(int(each["allocations"]) for each in workers) or settings["refuse"] == "allocate"
    for each in workers:
        assert {each[name] for name in ("descriptors", "mappings", "hardware_buffers",
                                        "objects")} == {"0"}, each
    return rows


@pytest.mark.parametrize("driver", MODES_OF)
def test_each_driver_imports_and_gives_all_back(runner, driver):
    rows = run(runner, driver, VECMUL, {**VECMUL, "scope": "kernel"}, TRANSFER, interrupt=1)
    assert_ok(rows)
    assert set(column(rows, "memory")) == set(MODES_OF[driver])
    policies = set(column(read_trace(runner.folder / "trace", "qualcomm"), "policy"))
    assert policies == {"qualcomm": {"io-coherent"},
                        "qualcomm-ion": {"write-back"}}.get(driver, set())


HOST_ACCESS = ["begin-read", "begin-write", "end-read", "end-write"]


@pytest.mark.parametrize("driver, call, modes", [
    *(("arm", call, ALLOCATED) for call in HOST_ACCESS), ("arm", "finish", IMPORT_MODES),
    # Qualcomm's map locks a hardware buffer itself, and waits for the queue.
    *(("qualcomm", call, ["dma-buf"]) for call in HOST_ACCESS),
    *((driver, call, ALLOCATED) for driver in ("qualcomm", "qualcomm-ion")
      for call in ("map", "unmap")),
    *(("khronos", call, ALLOCATED) for call in [*HOST_ACCESS, "acquire", "release", "finish"])])
def test_leaving_out_one_synchronization_is_a_mismatch(runner, driver, call, modes):
    rows = run(runner, driver, {**VECMUL, "memory": modes}, omit=call, expect=1)
    assert column(rows, "status") == ["mismatch"] * len(modes), rows


@pytest.mark.parametrize("driver, call, named", [
    ("arm", "allocate", ["DMA_HEAP_IOCTL_ALLOC", "AHardwareBuffer_allocate"]),
    ("arm", "mmap", ["cannot map"]),
    ("arm", "import", ["clImportMemoryARM"] * 3),
    ("qualcomm", "import", ["clCreateBuffer"] * 2),
    ("qualcomm", "map", ["clEnqueueMapBuffer"] * 2),
    ("qualcomm", "unmap", ["clEnqueueUnmapMemObject"] * 2),
    ("qualcomm", "begin", ["DMA_BUF_IOCTL_SYNC"]),
    ("qualcomm", "end", ["DMA_BUF_IOCTL_SYNC"]),
    ("khronos", "import", ["clCreateBufferWithProperties"] * 2),
    ("khronos", "acquire", ["clEnqueueAcquireExternalMemObjectsKHR"] * 2),
    ("khronos", "release", ["clEnqueueReleaseExternalMemObjectsKHR"] * 2),
    ("khronos", "begin", ["DMA_BUF_IOCTL_SYNC", "AHardwareBuffer_lock"]),
    ("khronos", "end", ["DMA_BUF_IOCTL_SYNC", "AHardwareBuffer_unlock"])])
def test_a_failed_call_is_named_and_leaks_nothing(runner, driver, call, named):
    modes = [*ALLOCATED, "import"][:len(named)]
    rows = run(runner, driver, {**VECMUL, "memory": modes}, refuse=call, after=1, expect=1)
    assert column(rows, "status") == ["error"] * len(named)
    assert all(name in row["reason"] for name, row in zip(named, rows)), rows


def test_cache_maintenance_is_timed_as_the_hand_over(runner):
    rows = run(runner, "khronos", VECMUL, maintenance=0.01, defaults={"iterations": 1})
    for row in rows:  # two inputs and one output, each with a begin and an end
        assert float(row["upload_ms"]) >= 40 and float(row["download_ms"]) >= 20


@pytest.mark.parametrize("driver", ["arm-1.1", "qualcomm", "khronos"])
def test_the_drivers_own_copy(runner, driver):
    assert_ok(run(runner, driver, COPY))


def test_what_imports_cannot_serve_is_skipped(runner):
    rows = runner.rows(COPY, {"benchmark": "image-bandwidth", "sizes": "67x131"},
                       memory=IMPORT_MODES, env=runner.importing("arm"), expect=3)
    assert len(rows) == 6
    assert all("cl_arm_import_memory 1.1.0" in row["reason"] for row in rows[:3])
    assert all("no images" in row["reason"] for row in rows[3:])


@pytest.mark.skipif(not (BUILD / "plugins/clblast.so").exists(), reason="CLBlast is not installed")
def test_a_library_needs_more_than_kernels(runner):
    row, = runner.rows({"benchmark": "gemm", "sizes": 16, "variant": "clblast", "memory": "import"},
                       env=runner.importing("arm"), expect=3)
    assert "cl_arm_import_memory 1.1.0" in row["reason"]


def test_a_skipped_row_names_the_extensions(runner):
    host, dma_buf, hardware_buffer = column(
        runner.rows(VECMUL, memory=IMPORT_MODES, env=faults(profile="mali"), expect=3), "reason")
    assert "cl_arm_import_memory_host" in host
    for part in ("cl_arm_import_memory_dma_buf", "cl_qcom_dmabuf", "external_memory_dma_buf"):
        assert part in dma_buf
    for part in ("cl_arm_import_memory_android", "cl_qcom_android", "external_memory_android"):
        assert part in hardware_buffer


def test_a_skipped_row_names_what_the_system_lacks(runner):
    dma_buf, hardware_buffer = runner.rows(VECMUL, memory=ALLOCATED, env=faults(imports="khronos"),
                                           expect=None)
    assert hardware_buffer["status"] == "skipped"
    assert "libnativewindow.so" in hardware_buffer["reason"]
    if not os.access("/dev/dma_heap/system", os.R_OK):
        assert dma_buf["status"] == "skipped" and "heap /dev/dma_heap/system" in dma_buf["reason"]


@pytest.mark.parametrize("driver", ["arm", "khronos"])
def test_devices_lists_the_imports(runner, driver):
    listed = runner("devices", env=runner.importing(driver)).stdout.split()
    assert [mode for mode in IMPORT_MODES if mode in listed] == MODES_OF[driver]


def test_export_refuses_an_import(runner):
    done = runner("export", runner.suite({**VECMUL, "memory": "dma-buf"}), "-o", "bug",
                  env=runner.importing("khronos"), expect=None)
    assert done.returncode and "imports memory, as dma-buf does" in done.stderr
    assert not (runner.folder / "bug/Makefile").exists()


@pytest.mark.parametrize("driver", ["arm", "qualcomm-ion", "khronos"])
def test_frames_in_flight(runner, driver):
    assert_ok(run(runner, driver, {**VECMUL, "in_flight": 3, "iterations": 12}, strict=1))
