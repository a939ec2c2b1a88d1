"""The three Fourier transforms."""
import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from . import Workload


def frames(data, params):
    windows = sliding_window_view(data["x"], int(params["window"]))
    return {"y": np.fft.fft(windows[::int(params["hop"])])}


# The first pass takes stacks of 8 rows, which go through local memory in two slices.
SLICED_STACK = {"path": "gpu", "group": 16, "radix": 8, "lines": 8, "slices": 2}

WORKLOADS = [
    Workload("fft", [{"sizes": 360, "params": {"batch": 19}}, {"sizes": [1, 16384]},
                     {"sizes": [13, 67], "params": {"batch": 35}}],
             lambda data, _: {"y": np.fft.fft(data["x"])}),
    Workload("fft2d", [{"sizes": "64x128"}, {"sizes": ["8x1", "1024x2", "37x21"]},
                       {"sizes": "128x32", "tuning": SLICED_STACK}],
             lambda data, _: {"y": np.fft.fft2(data["x"])}),
    Workload("fft-window", [{"sizes": 500, "params": {"window": 32, "hop": 3}},
                            {"sizes": [2, 19], "params": {"window": 2, "hop": 5}}], frames),
]
