"""Softmax, and the network that ends in it."""
import numpy as np
from scipy import special

from . import Workload
from .image import filtered, normalised, pooled


def softmax(data, params):
    return {"y": special.softmax(data["x"], axis=1 if params["axis"] == "row" else None)}


def infer(image, data):
    image = normalised(pooled(filtered(image, data["h1"]).clip(0), 2))
    image = pooled(normalised(filtered(image, data["h2"]).clip(0)), 2)
    hidden = (data["w1"] @ image.ravel()).clip(0)
    return special.softmax((data["w2"] @ hidden).clip(0))


WORKLOADS = [
    Workload("softmax",
             [{"sizes": "263x271"}, {"sizes": ["37x10", "3x1031"], "params": {"axis": "row"}},
              {"sizes": "2x4099", "params": {"axis": "row"}, "tuning": {"partitions": 2}}],
             softmax),
    Workload("cifar10", [{"sizes": 19}, {"sizes": 1}],
             lambda data, _: {"y": np.array([infer(image, data) for image in data["x"]])}),
]
