"""The matrix product."""
from . import FLOATS_AND_INT, Workload


def gemm(data, params):
    a = data["a"].T if params["trans_a"] == "1" else data["a"]
    b = data["b"].T if params["trans_b"] == "1" else data["b"]
    return {"c": float(params["alpha"]) * (a @ b) + float(params["beta"]) * data.get("c0", 0)}


WORKLOADS = [
    Workload("gemm", [{"sizes": "37x71x19"}, {"sizes": 1},
                      {"sizes": "12x20x36",
                       "params": {"alpha": 0.5, "beta": -2, "trans_a": 1, "trans_b": 1}},
                      {"sizes": "9x20x23", "tuning": {"staged": 0, "splits": 2}},
                      {"sizes": "3x21x37"}],
             gemm, FLOATS_AND_INT),
]
