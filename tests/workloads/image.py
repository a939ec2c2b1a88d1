"""Benchmarks over images."""
from scipy import signal

from . import Workload


def conv2d(data, _):
    rows, columns = data["x"].shape
    reach = len(data["h"]) // 2
    whole = signal.correlate2d(data["x"], data["h"], mode="full")
    return {"y": whole[reach:reach + rows, reach:reach + columns]}


WORKLOADS = [
    Workload("conv2d", [{"sizes": "37x71"}, {"sizes": [1, "2x3"], "params": {"k": 7}}], conv2d,
             variants=("naive",), has_paths=False),
]
