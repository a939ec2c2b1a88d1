"""The convolution layer."""
import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from . import Workload


def conv_layer(data, params):
    side, stride = int(params["k"]), int(params["stride"])
    padded = np.pad(data["x"], [(0, 0), (side // 2,) * 2, (side // 2,) * 2, (0, 0)])
    windows = sliding_window_view(padded, (side, side), axis=(1, 2))[:, ::stride, ::stride]
    formula = "nyxcij,ijc->nyxc" if params["depthwise"] == "1" else "nyxcij,fijc->nyxf"
    return {"y": np.maximum(0, np.einsum(formula, windows, data["w"]) + data["bias"])}


WORKLOADS = [
    Workload("conv-layer",
             [{"sizes": "11x13",
               "params": {"channels": 12, "filters": 22, "stride": 2, "batch": 2}},
              {"sizes": "5x7", "params": {"channels": 35, "filters": 12, "k": 1},
               "tuning": {"staged": 1, "tile_k": 16, "splits": 2}},
              {"sizes": "7x19", "params": {"channels": 12, "depthwise": 1, "batch": 2}},
              {"sizes": "9x27", "params": {"channels": 3, "filters": 20, "k": 5, "stride": 2}}],
             conv_layer, ("fp16", "fp32")),
]
