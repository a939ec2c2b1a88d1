"""Sensors and cooldown, on a made-up /sys."""
import subprocess
import threading
import time

import pytest

from harness import SOURCE, VECMUL, faults, read_rows


@pytest.fixture
def system(runner):
    def write(files):
        for name, contents in files.items():
            path = runner.folder / "root/sys" / name
            path.parent.mkdir(parents=True, exist_ok=True)
            runner.write("new", f"{contents}\n").replace(path)  # never seen half written
        return {"CLSUITE_SYSTEM_ROOT": runner.folder / "root"}
    return write


def zone(number, kind, millidegrees):
    return {f"class/thermal/thermal_zone{number}/type": kind,
            f"class/thermal/thermal_zone{number}/temp": millidegrees}


def test_what_is_unreadable_stays_empty(runner, system):
    row, = runner.rows(VECMUL, env=system(zone(0, "cpu", "broken")))
    assert not any(row[name] for name in ("temperature_c", "gpu_mhz", "energy_j", "governors"))


def test_readings_reach_the_row(runner, system):
    env = system({**zone(0, "battery", 80000), **zone(1, "cpu-0", 41500),
                  **zone(2, "cpu-1", 999000),
                  "class/devfreq/ff9a0000.gpu/cur_freq": 600000000,
                  "class/devfreq/ff9a0000.gpu/governor": "simple_ondemand",
                  "class/devfreq/dmc/cur_freq": 928000000,
                  "class/devfreq/dmc/governor": "powersave",
                  "class/thermal/cooling_device0/type": "pwm-fan",
                  "class/thermal/cooling_device0/cur_state": 3,
                  "class/thermal/cooling_device1/type": "devfreq-gpu",
                  "class/thermal/cooling_device1/cur_state": 1})
    row, = runner.rows(VECMUL, env=env)
    assert (row["temperature_c"], row["gpu_mhz"]) == ("41.5", "600")
    assert row["governors"] == "dmc=powersave ff9a0000.gpu=simple_ondemand"
    assert row["warnings"] == "throttled: devfreq-gpu"


@pytest.mark.parametrize("kind", ["TCC Offset", "PCIe_Port_Link_Speed_0000:00:01.0", "wifi"])
def test_a_cooling_device_that_slows_no_processor_is_no_throttling(runner, system, kind):
    env = system({"class/thermal/cooling_device0/type": kind,
                  "class/thermal/cooling_device0/cur_state": 2})
    assert runner.rows(VECMUL, env=env)[0]["warnings"] == ""


def test_a_clock_in_kilohertz_is_read_as_such(runner, system):
    row, = runner.rows(VECMUL, env=system({"class/devfreq/22200000.sgpu/cur_freq": 1306000}))
    assert row["gpu_mhz"] == "1306"


@pytest.fixture(scope="module")
def nvidia(tmp_path_factory):
    """The environment of a device that calls itself NVIDIA's, with a mock of its library."""
    folder = tmp_path_factory.mktemp("nvml")
    subprocess.run(["cc", "-shared", "-fPIC", SOURCE / "tests/data/nvml.c", "-o",
                    folder / "libnvidia-ml.so.1"], check=True)
    return lambda **more: {"LD_LIBRARY_PATH": folder,
                           **faults(extension="cl_nv_device_attribute_query", **more)}


@pytest.mark.parametrize("reasons, warning", [
    (0x1, ""), (0x4, "throttled: power limit"), (0x40, "throttled: thermal limit")])
def test_nvml_readings_reach_the_row(runner, nvidia, reasons, warning):
    row, = runner.rows(VECMUL, env={**nvidia(), "NVML_REASONS": reasons})
    assert (row["temperature_c"], row["gpu_mhz"], row["warnings"]) == ("63", "1755", warning)


def test_nvml_energy_is_for_one_iteration(runner, nvidia):
    counter = runner.write("energy", "0")
    env = {**nvidia(delay=0.3, energy=counter), "NVML_MICROJOULES": counter}
    row, = runner.rows(VECMUL, iterations=6, rounds=1, env=env)
    assert float(row["energy_j"]) == pytest.approx(1)


def test_reading_sensors_is_not_charged_to_frames(runner, nvidia):
    row, = runner.rows(VECMUL, rate=10, iterations=5, rounds=1,
                       env={**nvidia(), "NVML_COST_MS": 100})
    assert float(row["host_cpu_ms"]) < 10


def test_nvml_does_not_guess_among_several_cards(runner, nvidia, system):
    row, = runner.rows(VECMUL, env={**nvidia(), **system({}), "NVML_CARDS": 2})
    assert row["temperature_c"] == row["gpu_mhz"] == ""


def test_energy_is_for_one_iteration_across_a_wrap(runner, system):
    env = system({"class/powercap/rapl:0/max_energy_range_uj": 10**7,
                  "class/powercap/rapl:0/energy_uj": 1})
    layer = faults(delay=0.06, energy=runner.folder / "root/sys/class/powercap/rapl:0/energy_uj")
    long, short = runner.rows({**VECMUL, "iterations": 30}, VECMUL, env={**env, **layer})
    assert float(long["energy_j"]) == pytest.approx(1)
    assert short["energy_j"] == ""


def test_cooldown_waits_for_a_time(runner):
    runner.rows(VECMUL, VECMUL, cooldown="400ms", options=["--samples", "samples.csv"])
    first, second = read_rows((runner.folder / "samples.csv").read_text())
    assert float(second["time_s"]) - float(first["time_s"]) >= 0.4


def test_cooldown_waits_for_a_temperature_within_the_timeout(runner, system):
    runner.rows(VECMUL)
    env = system(zone(0, "soc", 70000))
    start = time.monotonic()
    hot, = runner.rows(VECMUL, cooldown="45C", timeout="6s", env=env)
    assert "still 70C" in hot["warnings"] and time.monotonic() - start >= 6
    threading.Timer(1, system, [zone(0, "soc", 40000)]).start()
    cooled, = runner.rows(VECMUL, cooldown="45C", env=env)
    assert cooled["warnings"] == "" and cooled["temperature_c"] == "40"


def test_cooldown_without_a_sensor_says_so(runner, system):
    assert "no temperature" in runner.rows(VECMUL, cooldown="45C", env=system({}))[0]["warnings"]
