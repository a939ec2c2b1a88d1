"""Filters over a signal."""
import numpy as np
import pywt

from . import FLOATS_AND_INT, Workload


def lifted(x):
    padded = np.pad(x, 4, mode="reflect")
    even = padded[2::2]
    detail = x[1::2] - (9 * (even[1:-2] + even[2:-1]) - (even[:-3] + even[3:]) + 8) // 16
    before = np.concatenate([detail[:1], detail[:-1]])
    return np.concatenate([x[::2] - (2 - before - detail) // 4, detail])


def wavelet(data, _):
    x = data["x"]
    if x.dtype.kind == "i":
        return {"y": lifted(x)}
    # PyWavelets keeps two more values at each end.
    return {"y": np.concatenate([band[2:-2] for band in pywt.dwt(x, "bior4.4", mode="reflect")])}


WORKLOADS = [
    Workload("fir",
             [{"sizes": 5209}, {"sizes": 1},
              {"sizes": [37, 1499], "params": {"taps": 150}, "tuning": {"vectors": 5}}],
             lambda data, _: {"y": np.convolve(data["x"], data["h"])}),
    Workload("wavelet", [{"sizes": 20022}, {"sizes": [6, 64]}], wavelet, FLOATS_AND_INT),
]
