"""Benchmarks over images."""
import numpy as np
from scipy import ndimage, signal

from . import FLOATS_AND_INT, Workload


def filtered(image, weights):
    rows, columns = image.shape
    down, across = (side // 2 for side in weights.shape)
    whole = signal.correlate2d(image, weights, mode="full")
    return whole[down:down + rows, across:across + columns]


def normalised(image, span=1):
    return image * (2 + 0.001 * filtered(image ** 2, np.ones((span, 1)))) ** -0.75


def pooled(image, window):
    down, across = (side // window for side in image.shape)
    tiles = image[:down * window, :across * window].reshape(down, window, across, window)
    return tiles.max(axis=(1, 3))


def correlation(data, _):
    return {"r": np.corrcoef(data["a"].ravel(), data["b"].ravel())[0, 1:]}


def preprocess(data, params):
    c = 1.164 * (data["luma"] - 16)
    u, v = (data["chroma"].repeat(2, 0).repeat(2, 1) - 128).transpose(2, 0, 1)
    planes = np.clip([c + 1.596 * v, c - 0.392 * u - 0.813 * v, c + 2.017 * u], 0, 255) / 255
    zoom = np.divide([int(params["rows"]), int(params["columns"])], c.shape)
    return {"y": np.dstack([ndimage.zoom(plane, zoom, order=1, mode="nearest", grid_mode=True)
                            for plane in planes])}


WORKLOADS = [
    Workload("conv2d",
             [{"sizes": "37x71"}, {"sizes": [1, "18x267"], "params": {"k": 5}},
              {"sizes": "9x21", "params": {"k": 13}},
              {"sizes": "18x267", "params": {"k": 5},
               "tuning": {"path": "gpu", "rows": 8, "width": 4}},
              {"sizes": "4x211", "tuning": {"path": "cpu", "rows": 1, "bypass": 1}}],
             lambda data, _: {"y": filtered(data["x"], data["h"])}),
    Workload("correlation2d", [{"sizes": "211x239"}, {"sizes": ["1x2", "257x1"]}], correlation),
    Workload("lrn", [{"sizes": "131x157"}, {"sizes": 1}, {"sizes": "37x72", "params": {"span": 5}}],
             lambda data, params: {"y": normalised(data["x"], int(params["span"]))}),
    Workload("maxpool",
             [{"sizes": "67x531"}, {"sizes": "7x96", "params": {"window": 3}},
              {"sizes": "8x75", "tuning": {"path": "cpu", "bypass": 1}},
              {"sizes": "41x70", "params": {"window": 13}}],
             lambda data, params: {"y": pooled(data["x"], int(params["window"]))}, FLOATS_AND_INT),
    Workload("preprocess",
             [{"sizes": "22x1000", "params": {"rows": 31, "columns": 531}},
              {"sizes": "30x6", "params": {"rows": 10, "columns": 39}, "tuning": {"unroll": 4}},
              {"sizes": "8x2", "params": {"rows": 3, "columns": 2}}],
             preprocess, ("fp16", "fp32")),
]
