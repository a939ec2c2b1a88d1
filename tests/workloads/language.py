"""The two halves of a language model's work."""
import numpy as np

from . import Workload


def qgemm(data, params):
    rows, blocks = data["scales"].shape
    q = data["q"].reshape(rows, blocks, -1)
    if params["bits"] == "4":
        integers = np.concatenate([q % 16, q // 16], axis=2) - 8
    else:
        integers = np.where(q < 128, q, q - 256)
    return {"y": data["x"] @ (integers * data["scales"][..., None]).reshape(rows, -1).T}


WORKLOADS = [
    Workload("qgemm",
             [{"sizes": "5x71x160"}, {"sizes": "1x3x32", "params": {"bits": 8}},
              {"sizes": "13x37x96", "tuning": {"kernel": "gemm"}}],
             qgemm, ("fp16", "fp32")),
]
