"""The two halves of a language model's work."""
import numpy as np
from scipy import special

from . import Workload


def qgemm(data, params):
    rows, blocks = data["scales"].shape
    q = data["q"].reshape(rows, blocks, -1)
    if params["bits"] == "4":
        integers = np.concatenate([q % 16, q // 16], axis=2) - 8
    else:
        integers = np.where(q < 128, q, q - 256)
    return {"y": data["x"] @ (integers * data["scales"][..., None]).reshape(rows, -1).T}


def attention(data, _):
    q, k, v = data["q"], data["k"], data["v"]
    (queries, heads, width), positions = q.shape, k.shape[1]
    k, v = (np.repeat(cache, heads // len(cache), axis=0) for cache in (k, v))
    scores = np.einsum("qhd,hld->hql", q, k) / np.sqrt(width)
    scores[:, ~np.tri(queries, positions, positions - queries, dtype=bool)] = -np.inf
    return {"y": np.einsum("hql,hld->qhd", special.softmax(scores, axis=2), v)}


WORKLOADS = [
    Workload("qgemm",
             [{"sizes": "5x71x96"},
              {"sizes": "1x3x32", "params": {"bits": 8}, "tuning": {"path": "cpu"}},
              {"sizes": "7x37x64", "tuning": {"kernel": "gemm"}}],
             qgemm, ("fp16", "fp32")),
    Workload("attention",
             [{"sizes": "2x141x24", "params": {"heads": 6, "kv_heads": 2}, "tuning": {"splits": 2}},
              {"sizes": "20x70x11", "params": {"heads": 3, "kv_heads": 1},
               "tuning": {"splits": [1, 2]}}],
             attention, ("fp16", "fp32")),
]
