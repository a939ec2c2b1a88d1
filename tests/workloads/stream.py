"""Benchmarks over flat arrays."""
import numpy as np

from . import FLOATS_AND_INT, Workload

WORKLOADS = [
    Workload("vecmul", [{"sizes": 20011}, {"sizes": [1, 17]}],
             lambda data, _: {"c": data["a"] * data["b"]}, FLOATS_AND_INT),
    Workload("dot", [{"sizes": 50021}, {"sizes": [1, 257]},
                     {"sizes": 9001, "tuning": {"group": 2, "width": 2, "unroll": 1024}}],
             lambda data, _: {"result": np.array([data["a"] @ data["b"]])}, FLOATS_AND_INT),
    Workload("relu", [{"sizes": "131x157"}, {"sizes": [1, "1x19"]}],
             lambda data, _: {"y": np.maximum(data["x"], 0)}, FLOATS_AND_INT),
    Workload("buffer-copy", [{"sizes": 70003}, {"sizes": [1, 4096]}],
             lambda data, _: {"y": data["x"]}, output_type="byte"),
]
