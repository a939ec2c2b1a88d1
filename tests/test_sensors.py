"""Sensors and cooldown, on a made-up /sys."""
import threading
import time

import pytest

from harness import VECMUL, faults, read_rows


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


def test_energy_is_for_one_iteration_across_a_wrap(runner, system):
    env = system({"class/powercap/rapl:0/max_energy_range_uj": 10**7,
                  "class/powercap/rapl:0/energy_uj": 1})
    meter = faults(delay=0.06, meter=runner.folder / "root/sys/class/powercap/rapl:0/energy_uj")
    long, short = runner.rows({**VECMUL, "iterations": 30}, VECMUL, env={**env, **meter})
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
